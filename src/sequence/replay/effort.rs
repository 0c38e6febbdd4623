//! Keeps count of the work of a replay. That work is requests times what each of them meets, so small files could ask
//! for any amount of it.

use std::cell::Cell;

use crate::formats::mannequin::database::Layers;
use crate::formats::{Result, limits};

/// A name of this many bytes takes as much time and memory as another clip.
const NAME_BYTES_PER_CLIP: usize = 200;

#[derive(Debug, Default)]
pub struct Effort {
    clips: Cell<usize>,
    comparisons: Cell<usize>,
}

impl Effort {
    /// Counts the clips of a fragment or a transition that is about to play.
    pub fn add_clips(&self, layers: &Layers) {
        let animations = layers
            .animated
            .iter()
            .flatten()
            .map(|slot| slot.animation.as_ref());
        let animation_names =
            animations.map(|animation| animation.map_or(0, |animation| animation.name.len()));
        let procedural_names = layers
            .procedural
            .iter()
            .flatten()
            .map(|(_, name)| name.len());
        let clips: usize = animation_names
            .chain(procedural_names)
            .map(|bytes| 1 + bytes / NAME_BYTES_PER_CLIP)
            .sum();
        let extra_layers = (layers.animated.len() + layers.procedural.len()).saturating_sub(1);
        self.clips.set(self.clips.get() + clips + extra_layers);
    }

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
