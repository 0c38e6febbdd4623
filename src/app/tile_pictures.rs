//! Keeps the pictures of the gallery's tiles up to date, within a budget for each frame.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::state::State;
use super::tile::Tile;
use crate::cache::key_of;
use crate::catalog::ClipId;
use crate::render::{Camera, Palette, Renderer, Thumbnail, TileKey};
use crate::scene::ActorTime;

/// The time of one frame that may go on moving tiles. If they need more, they take turns.
const BUDGET: Duration = Duration::from_millis(8);
/// A tile that has no picture yet is worth a slower frame.
const BUDGET_FOR_BLANKS: Duration = Duration::from_millis(24);

/// One tile plays, and another may be under the pointer.
const MOST_WATCHED: usize = 2;

/// What the renderer keeps of the gallery.
#[derive(Default)]
pub struct TilePictures {
    drawn: HashMap<ClipId, Drawn>,
    /// The number of pictures that have been drawn.
    count: u64,
}

struct Drawn {
    picture: Picture,
    /// The higher it is, the more recently the picture was drawn.
    serial: u64,
}

/// All that decides how a tile looks.
struct Picture {
    tile: Weak<Tile>,
    moment: ActorTime,
    camera: Camera,
    size: [u32; 2],
    palette: Palette,
}

/// A tile whose picture is out of date.
struct Due {
    clip: ClipId,
    tile: Arc<Tile>,
    picture: Picture,
    urgency: Urgency,
}

/// The order in which tiles are drawn, from the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    /// The tile plays or is under the pointer, so it must move smoothly.
    Watched,
    Blank,
    /// The tile has the picture of this serial number.
    Stale(u64),
    /// The tile has no picture, and is just out of view.
    Nearby,
}

/// The key under which the renderer keeps a clip's picture.
pub fn tile_key(clip: ClipId) -> TileKey {
    TileKey(key_of(clip))
}

impl TilePictures {
    /// Draws the pictures that are out of date. Returns whether any had to wait for the next frame.
    pub fn refresh(
        &mut self,
        state: &State,
        renderer: &mut Renderer,
        pixels_per_point: f32,
    ) -> bool {
        self.drawn.retain(|clip, _| {
            let is_kept = state.gallery.tile(*clip).is_some();
            if !is_kept {
                renderer.forget_tile(tile_key(*clip));
            }
            is_kept
        });

        let start = Instant::now();
        for (position, due) in self.due(state).into_iter().enumerate() {
            let is_over_budget = match due.urgency {
                Urgency::Watched => false,
                Urgency::Blank => start.elapsed() > BUDGET_FOR_BLANKS,
                Urgency::Stale(_) | Urgency::Nearby => start.elapsed() > BUDGET,
            };
            // However slow the watched tiles are, one of the others gets its turn.
            if is_over_budget && position > MOST_WATCHED {
                return true;
            }
            self.draw(due, renderer, pixels_per_point);
        }
        false
    }

    /// Lists the tiles whose pictures are out of date, the most urgent first.
    fn due(&self, state: &State) -> Vec<Due> {
        let gallery = &state.gallery;
        let sight = gallery.sight();
        let mut list = Vec::new();
        for (position, clip) in sight.clips().enumerate() {
            let Some(tile) = gallery.tile(clip) else {
                continue;
            };
            let picture = Picture::of(state, clip, tile);
            let is_visible = position < sight.visible.len();
            let is_watched =
                sight.hovered == Some(clip) || state.viewer.current_clip() == Some(clip);
            let urgency = match self.drawn.get(&clip) {
                Some(drawn) if !is_visible || drawn.picture.is_same(&picture) => continue,
                None if !is_visible => Urgency::Nearby,
                _ if is_watched => Urgency::Watched,
                None => Urgency::Blank,
                Some(drawn) => Urgency::Stale(drawn.serial),
            };
            list.push(Due {
                clip,
                tile: tile.clone(),
                picture,
                urgency,
            });
        }
        list.sort_by_key(|due| due.urgency);
        list
    }

    fn draw(&mut self, due: Due, renderer: &mut Renderer, pixels_per_point: f32) {
        let picture = due.picture;
        let thumbnail = &due.tile.thumbnail;
        let (list, camera) = thumbnail.draw_list(picture.moment, picture.camera, picture.palette);
        let mark_scale = pixels_per_point * Thumbnail::MARK_SCALE;
        renderer.draw_tile(tile_key(due.clip), &list, &camera, picture.size, mark_scale);
        self.count += 1;
        let serial = self.count;
        self.drawn.insert(due.clip, Drawn { picture, serial });
    }
}

impl Picture {
    fn of(state: &State, clip: ClipId, tile: &Arc<Tile>) -> Self {
        let size = state.gallery.sight().picture_size;
        let [width, height] = size;
        Self {
            tile: Arc::downgrade(tile),
            moment: state.moment_of_tile(clip, tile),
            camera: Camera {
                aspect: width as f32 / height as f32,
                ..state.gallery.camera
            },
            size,
            palette: state.settings.palette(),
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        self.tile.ptr_eq(&other.tile)
            && self.moment == other.moment
            && self.camera == other.camera
            && self.size == other.size
            && self.palette == other.palette
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::action::Action;
    use crate::app::commands::Command;
    use crate::app::settings::Settings;
    use crate::app::state::gallery::Sight;
    use crate::app::update;
    use crate::render::headless;

    fn settle(state: &mut State) {
        while !state.tasks.running.is_empty() {
            update::receive(state);
        }
    }

    /// A window whose gallery shows the six clips of the demo.
    fn demo_gallery() -> State {
        let mut state = update::start(Settings::default(), Vec::new(), || ());
        settle(&mut state);
        update::apply(&mut state, Action::Run(Command::ShowGallery));
        let sight = Sight {
            visible: state.browser.shown.clips().collect(),
            picture_size: [48, 48],
            ..Sight::default()
        };
        update::apply(&mut state, Action::GalleryLaidOut(sight));
        settle(&mut state);
        state
    }

    #[test]
    fn a_still_is_drawn_once_and_a_hidden_gallery_keeps_nothing() {
        let mut state = demo_gallery();
        let mut pictures = TilePictures::default();
        let counts = headless::with_renderer(|renderer| {
            let mut newly_drawn = |state: &State| {
                let before = pictures.count;
                while pictures.refresh(state, renderer, 1.0) {}
                pictures.count - before
            };
            let at_first = newly_drawn(&state);
            state.gallery.advance(0.1, 1.0);
            let later = newly_drawn(&state);
            state.gallery.moves_all = true;
            let moving = newly_drawn(&state);
            update::apply(&mut state, Action::Run(Command::ShowViewport));
            [at_first, later, moving, newly_drawn(&state)]
        });
        // The clip that plays keeps to the timeline, whose clock has not run.
        assert_eq!(counts.unwrap(), [6, 0, 5, 0]);
        assert!(pictures.drawn.is_empty());
    }
}
