//! What the library hands out for playing.

use std::sync::Arc;

use crate::anim::{BoundClip, Clip, Timing};
use crate::families::{Binding, Character};

/// A clip with the character that it plays on, ready to be posed.
///
/// Its messages are those of [`Binding`].
#[derive(Debug, Clone)]
pub struct ResolvedClip {
    pub bound: Arc<BoundClip>,
    pub character: Arc<Character>,
    /// What is missing and what to drop, if the clip has nothing to play on.
    pub need: Option<String>,
    /// Why the clip is unlikely to be made for the model that it was given.
    pub mismatch: Option<String>,
    /// What would show the clip better, although nothing is wrong.
    pub hint: Option<String>,
}

impl ResolvedClip {
    pub(super) fn new(clip: Arc<Clip>, binding: Binding) -> Self {
        Self {
            bound: Arc::new(BoundClip::new(clip, binding.character.figure.clone())),
            character: binding.character,
            need: binding.need,
            mismatch: binding.mismatch,
            hint: binding.hint,
        }
    }

    /// Makes a clip that shows nothing for a length of time.
    pub fn blank(timing: Timing) -> Self {
        let clip = Clip {
            timing,
            ..Clip::default()
        };
        Self::new(
            Arc::new(clip),
            Binding::to(Arc::new(Character::empty(None))),
        )
    }

    /// Tells whether both are shown with the same meshes.
    ///
    /// A UV animation changes them: it brings test patterns for missing images, or a square.
    pub fn has_same_meshes(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.character, &other.character)
            && self.bound.clip.uv_binding() == other.bound.clip.uv_binding()
    }

    /// Lists what the user should know about the clip on this figure.
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.mismatch.iter().chain(&self.character.warnings)
    }
}
