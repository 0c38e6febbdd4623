//! Keeps count of the work of a replay. That work is requests times what each of them meets, so
//! small files could ask for any amount of it.

use std::cell::Cell;

use crate::anim::blend_space::BlendSpace;
use crate::formats::mannequin::database::Layers;
use crate::formats::{Result, limits};

/// A name of this many bytes takes as much time and memory as another clip.
const NAME_BYTES_PER_CLIP: usize = 200;

/// The work that a replay has done so far. Lookups that change nothing else add to it too.
#[derive(Debug, Default)]
pub struct Effort {
    clips: Cell<usize>,
    comparisons: Cell<usize>,
}

impl Effort {
    /// Counts the clips of a fragment or a transition that is about to play. Each layer after the
    /// first counts as a clip too.
    pub fn add_clips(&self, layers: &Layers) {
        let layer_count = layers.animated.len() + layers.procedural.len();
        let mut clips = layer_count.saturating_sub(1);
        for slot in layers.animated.iter().flatten() {
            clips += 1;
            if let Some(animation) = &slot.animation {
                clips += animation.name.len() / NAME_BYTES_PER_CLIP;
            }
        }
        for slot in layers.procedural.iter().flatten() {
            clips += 1 + slot.kind.len() / NAME_BYTES_PER_CLIP;
        }
        self.clips.set(self.clips.get() + clips);
    }

    /// Counts the work of finding the weights of `space` once, and the room that they take.
    pub fn add_weighting(&self, space: &BlendSpace) {
        self.clips.set(self.clips.get() + 1);
        self.add_comparisons(space.cost());
    }

    /// Counts the tags, keys or transitions that a lookup goes through.
    pub fn add_comparisons(&self, count: usize) {
        self.comparisons.set(self.comparisons.get() + count);
    }

    /// Fails once the replay has passed a limit.
    pub fn check(&self) -> Result<()> {
        limits::SEQUENCE_CLIPS.check(self.clips.get())?;
        limits::SEQUENCE_COMPARISONS.check(self.comparisons.get())?;
        Ok(())
    }
}
