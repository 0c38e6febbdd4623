//! What the library hands out for playing.

use std::sync::Arc;

use crate::anim::blend_space::Weighting;
use crate::anim::{BoundClip, Clip, Timing};
use crate::catalog::ClipId;
use crate::families::{Binding, Character};

/// A clip with the character that it plays on, ready to be posed.
///
/// Its messages are those of [`Binding`].
#[derive(Debug, Clone)]
pub struct ResolvedClip {
    pub bound: Arc<BoundClip>,
    pub character: Arc<Character>,
    /// What the clip was baked from, if it stands for a blend space.
    pub weighting: Option<Arc<Weighting>>,
    /// The clip that it plays over, if it is additive.
    pub base: Option<ClipId>,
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
            weighting: None,
            base: None,
            need: binding.need,
            mismatch: binding.mismatch,
            hint: binding.hint,
        }
    }

    /// Makes it play one round of `weighting`, on the same character and over the same base.
    pub(super) fn play_weighting(&mut self, weighting: Weighting) {
        let figure = &self.character.figure;
        let mut bound = BoundClip::new(Arc::new(weighting.bake(Some(figure))), figure.clone());
        bound.base = self.bound.base.clone();
        self.bound = Arc::new(bound);
        self.weighting = Some(Arc::new(weighting));
    }

    /// Makes it play over `base`, unless that moves nothing of its figure.
    pub(super) fn play_over(&mut self, id: ClipId, base: Arc<Clip>) {
        let figure = &self.character.figure;
        let base = BoundClip::new(base, figure.clone());
        if base.driven_bones().next().is_some() {
            Arc::make_mut(&mut self.bound).base = Some(Arc::new(base));
            self.base = Some(id);
        }
    }

    /// The same blend space at other values, if it is one that has that many dimensions.
    pub fn steered(&self, values: Vec<f32>) -> Option<Self> {
        let space = &self.weighting.as_ref()?.space;
        if values.len() != space.dimensions.len() {
            return None;
        }
        let mut steered = self.clone();
        steered.play_weighting(Weighting::new(space.clone(), values));
        Some(steered)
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
