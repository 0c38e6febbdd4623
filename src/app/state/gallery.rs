//! The gallery: which clips are in sight, their tiles, and the clock that moves them.

use std::collections::HashMap;
use std::sync::Arc;

use super::playback::LONGEST_STEP;
use crate::app::tile::Tile;
use crate::catalog::ClipId;
use crate::render::Camera;
use crate::scene::ActorTime;

/// What the panel has laid out. Only the clips named here cost anything.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sight {
    pub visible: Vec<ClipId>,
    /// The clips just above and below, which are made ready for when the user scrolls.
    pub nearby: Vec<ClipId>,
    pub hovered: Option<ClipId>,
    pub columns: usize,
    /// The size of a tile's picture, in pixels.
    pub picture_size: [u32; 2],
}

/// A clip's place in the gallery.
struct Slot {
    /// It is empty until the first build has ended, and if the clip cannot be read.
    tile: Option<Arc<Tile>>,
    /// The recipe of the latest build that was started.
    recipe: Recipe,
    is_unreadable: bool,
}

/// What a tile depends on besides its clip. When this changes, the tile is built again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Recipe {
    pub library_revision: u64,
    pub wants_all_models: bool,
}

/// The state of the gallery that is not kept in the settings.
#[derive(Default)]
pub struct Gallery {
    sight: Sight,
    slots: HashMap<ClipId, Slot>,
    /// The direction that all tiles are seen from.
    pub camera: Camera,
    /// Whether every tile moves, and not only the one that plays and the one under the pointer.
    pub moves_all: bool,
    /// The seconds for which the gallery has played.
    clock: f64,
    /// What the clock read when the pointer came to the tile that it is on.
    hovered_since: f64,
}

impl Sight {
    /// The visible clips, and then those nearby.
    pub fn clips(&self) -> impl Iterator<Item = ClipId> {
        self.visible.iter().chain(&self.nearby).copied()
    }
}

impl Gallery {
    pub fn sight(&self) -> &Sight {
        &self.sight
    }

    pub fn set_sight(&mut self, sight: Sight) {
        if sight.hovered != self.sight.hovered {
            self.hovered_since = self.clock;
        }
        self.sight = sight;
    }

    /// The tile of a clip. While it is built again, this is the one from before.
    pub fn tile(&self, clip: ClipId) -> Option<&Arc<Tile>> {
        self.slots.get(&clip)?.tile.as_ref()
    }

    pub fn tiles(&self) -> impl Iterator<Item = &Arc<Tile>> {
        self.slots.values().filter_map(|slot| slot.tile.as_ref())
    }

    pub fn is_unreadable(&self, clip: ClipId) -> bool {
        self.slots.get(&clip).is_some_and(|slot| slot.is_unreadable)
    }

    /// The clips in sight for which no build of this `recipe` has started. Those that were never
    /// built come first, or they would wait for as long as a scan keeps changing the recipe.
    pub fn missing(&self, recipe: Recipe) -> impl Iterator<Item = ClipId> {
        let mut unbuilt = Vec::new();
        let mut outdated = Vec::new();
        for clip in self.sight.clips() {
            match self.slots.get(&clip) {
                None => unbuilt.push(clip),
                Some(slot) if slot.recipe != recipe => outdated.push(clip),
                Some(_) => {}
            }
        }
        unbuilt.into_iter().chain(outdated)
    }

    /// Notes that a clip's tile is being built, so that even a build that fails is not repeated.
    pub fn start_build(&mut self, clip: ClipId, recipe: Recipe) {
        let slot = Slot {
            tile: self.tile(clip).cloned(),
            recipe,
            is_unreadable: self.is_unreadable(clip),
        };
        self.slots.insert(clip, slot);
    }

    /// Takes in what a build gave, which is nothing if the clip cannot be read.
    pub fn finish_build(&mut self, clip: ClipId, tile: Option<Arc<Tile>>) {
        if let Some(slot) = self.slots.get_mut(&clip) {
            slot.is_unreadable = tile.is_none();
            slot.tile = tile;
        }
    }

    pub fn forget_tiles_out_of_sight(&mut self) {
        let sight = &self.sight;
        self.slots
            .retain(|clip, _| sight.clips().any(|seen| seen == *clip));
    }

    /// Frees every tile, for while the gallery is hidden.
    pub fn clear(&mut self) {
        self.set_sight(Sight::default());
        self.slots.clear();
    }

    /// Lets `seconds` of real time pass, at the playback's `speed`.
    pub fn advance(&mut self, seconds: f32, speed: f32) {
        self.clock += f64::from(seconds.min(LONGEST_STEP) * speed);
    }

    /// Whether any visible tile changes as the gallery's clock runs.
    pub fn has_moving_tile(&self) -> bool {
        self.sight.visible.iter().any(|clip| {
            let can_move = self
                .tile(*clip)
                .is_some_and(|tile| !tile.thumbnail.timing().is_pose());
            can_move && self.moves(*clip)
        })
    }

    pub fn moves(&self, clip: ClipId) -> bool {
        self.moves_all || self.sight.hovered == Some(clip)
    }

    /// The moment that a tile shows, unless its clip is the one that plays.
    pub fn moment(&self, clip: ClipId, tile: &Tile) -> ActorTime {
        let seconds = if self.moves_all {
            self.clock
        } else if self.moves(clip) {
            self.clock - self.hovered_since
        } else {
            0.0
        };
        tile.thumbnail.time_after(seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::demo_library;

    #[test]
    fn a_clip_with_no_tile_is_built_before_an_outdated_one() {
        let clips: Vec<ClipId> = demo_library().clips().map(|entry| entry.id).collect();
        let recipe = |library_revision| Recipe {
            library_revision,
            wants_all_models: false,
        };
        let mut gallery = Gallery::default();
        gallery.set_sight(Sight {
            visible: clips[..3].to_vec(),
            ..Sight::default()
        });
        gallery.start_build(clips[0], recipe(1));
        gallery.start_build(clips[1], recipe(2));
        let missing: Vec<ClipId> = gallery.missing(recipe(2)).collect();
        assert_eq!(missing, [clips[2], clips[0]]);
    }
}
