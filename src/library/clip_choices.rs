//! What the user has chosen for single clips. It lasts until they are closed.

use std::collections::HashMap;

use super::base_clips::BaseChoice;
use crate::anim::blend_space::BlendSpace;
use crate::catalog::ClipId;

/// How the clips play that need more than a character: additive clips and blend spaces.
#[derive(Debug, Clone, Default)]
pub struct ClipChoices {
    bases: HashMap<ClipId, BaseChoice>,
    blend_values: HashMap<ClipId, Vec<f32>>,
}

impl ClipChoices {
    pub fn base(&self, additive: ClipId) -> BaseChoice {
        self.bases.get(&additive).copied().unwrap_or_default()
    }

    pub fn set_base(&mut self, additive: ClipId, choice: BaseChoice) {
        self.bases.insert(additive, choice);
    }

    /// The values that were chosen for `space`, unless its file has changed too much since.
    pub fn blend_values(&self, id: ClipId, space: &BlendSpace) -> Vec<f32> {
        match self.blend_values.get(&id) {
            Some(values) if values.len() == space.dimensions.len() => values.clone(),
            _ => space.default_values(),
        }
    }

    pub fn set_blend_values(&mut self, id: ClipId, values: Vec<f32>) {
        self.blend_values.insert(id, values);
    }
}
