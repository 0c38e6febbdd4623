//! Gives blend spaces the values of a sequence's parameters.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::anim::blend_space::BlendSpace;
use crate::formats::mannequin::history::ParameterValue;

/// A function that gives the blend space at a position in `ClipFinder::entries`, if that is one.
pub type FindBlendSpace<'a> = &'a dyn Fn(usize) -> Option<Arc<BlendSpace>>;

/// The number that each parameter was last set to, by its name in lower case.
#[derive(Debug, Default)]
pub struct MotionParameters(BTreeMap<String, f32>);

impl MotionParameters {
    /// Mannequin stores a number as the x of a rotation.
    pub fn set(&mut self, name: &str, value: ParameterValue) {
        let [_, _, _, number, ..] = value;
        self.0.insert(name.to_ascii_lowercase(), number);
    }

    /// The value of each dimension of `space`. A parameter that has not been set is 0.
    pub fn values_for(&self, space: &BlendSpace) -> Vec<f32> {
        let mut values = Vec::new();
        for dimension in &space.dimensions {
            let value = self.0.get(&dimension.parameter.to_ascii_lowercase());
            values.push(value.copied().unwrap_or(0.0));
        }
        values
    }
}
