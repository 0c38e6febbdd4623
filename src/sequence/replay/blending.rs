//! Gives blend spaces the values of a sequence's parameters.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::anim::blend_space::{BlendSpace, Dimension, Quantity};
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

    /// A sentence for each parameter that keeps `space` from playing as it is meant to: one that
    /// it needs and that is not set, or one that lies outside its range.
    pub fn remarks_on(&self, space: &BlendSpace) -> Vec<String> {
        let mut remarks = Vec::new();
        for (dimension, usual) in space.dimensions.iter().zip(space.default_values()) {
            let name = &dimension.parameter;
            match self.0.get(&name.to_ascii_lowercase()) {
                None if usual != 0.0 => remarks.push(format!(
                    "{name} is not set when it starts, so {}.",
                    effect_of(0.0, dimension)
                )),
                Some(&value) if is_out_of_range(value, dimension) => remarks.push(format!(
                    "{name} is outside the range of its blend space, so {}.",
                    effect_of(value, dimension)
                )),
                _ => {}
            }
        }
        remarks
    }
}

/// An angle may wrap around into the range.
fn is_out_of_range(value: f32, dimension: &Dimension) -> bool {
    !dimension.quantity.is_angle() && !(dimension.min..=dimension.max).contains(&value)
}

fn effect_of(value: f32, dimension: &Dimension) -> String {
    let held = value.max(dimension.min).min(dimension.max);
    match dimension.quantity {
        Quantity::Speed if held == dimension.min => {
            format!("it moves at its slowest, {held:.2} m/s")
        }
        Quantity::Speed => format!("it moves at {held:.2} m/s"),
        Quantity::TurnAngle | Quantity::TurnSpeed if held == 0.0 => "it does not turn".into(),
        _ if held == 0.0 => "it plays as at 0".into(),
        _ => "it plays as at the nearest end of its range".into(),
    }
}
