//! The lane and the time of an item that is added with neither.

use crate::catalog::ClipEntry;
use crate::library::Library;
use crate::sequence::document::{Compiled, Sequence};

/// A request whose clips are missing has no length. The next one comes this many seconds later.
const ROOM_FOR_EMPTY_REQUEST: f64 = 1.0;

/// The reasons to give a clip to a character that it suits. They compare from the top.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    is_shown: bool,
    has_clip_in_table: bool,
    moved_bones: usize,
    is_main: bool,
}

/// The lowest lane of a character.
struct Candidate {
    lane: usize,
    claim: Claim,
}

impl Compiled {
    /// The lowest lane of the character that `clip` suits best. Of those that it suits about as
    /// well, one that is not among the `hidden` comes first.
    pub fn lane_for(&self, clip: &ClipEntry, hidden: &[usize], library: &Library) -> usize {
        let schedule = &self.schedule;
        let mut candidates = Vec::new();
        for (position, lane) in schedule.lanes.iter().enumerate() {
            if lane.is_lowest
                && let Some(character) = schedule.bindings.character_at(lane.context, schedule.end)
            {
                let in_table = self.clip_finder.in_table(character, &library.name(clip));
                let claim = Claim {
                    is_shown: !hidden.contains(&character),
                    has_clip_in_table: in_table.is_some(),
                    moved_bones: self.moved_bones(character, clip, library),
                    is_main: character == schedule.main_character,
                };
                candidates.push(Candidate {
                    lane: position,
                    claim,
                });
            }
        }
        let bone_counts = candidates.iter().map(|each| each.claim.moved_bones);
        let most = bone_counts.max().unwrap_or(0);
        if most > 0 {
            // Unrelated skeletons still share a few names, such as that of the root.
            candidates.retain(|each| 2 * each.claim.moved_bones > most);
        } else {
            candidates.retain(|each| each.claim.is_main);
        }
        // Of equal claims the last is taken, and the first lane is wanted.
        match candidates.iter().rev().max_by_key(|each| each.claim) {
            Some(best) => best.lane,
            None => self.base_lane(),
        }
    }

    /// The first lane that moves a whole body, or else the first of all.
    pub fn base_lane(&self) -> usize {
        let mut lanes = self.schedule.lanes.iter();
        lanes.position(|lane| lane.is_base).unwrap_or(0)
    }

    /// How many bones of the character's own model the clip moves.
    fn moved_bones(&self, character: usize, entry: &ClipEntry, library: &Library) -> usize {
        if let Some(model) = self.clip_finder.model_of(character)
            && let Ok(clip) = library.clip(entry)
        {
            let resolved = library.on_bare_model(clip, model);
            return resolved.bound.driven_bones().count();
        }
        0
    }
}

impl Sequence {
    /// When the lane has played all that it holds. A last loop lasts to the end of a sequence that
    /// was built here; the end of any other may be far off.
    pub fn end_of_lane(&self, lane: usize, compiled: &Compiled) -> f64 {
        let was_built_here = self.was_built_here();
        let bars = compiled.schedule.bars.iter();
        let mut end: f64 = 0.0;
        for bar in bars.filter(|bar| bar.scope == lane) {
            let own_end = if was_built_here {
                bar.moves_until()
            } else {
                bar.natural_end()
            };
            if bar.natural_end() > bar.start {
                end = end.max(own_end);
            } else {
                end = end.max(bar.start + ROOM_FOR_EMPTY_REQUEST);
            }
        }
        end
    }
}
