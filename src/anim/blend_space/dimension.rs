//! What a blend space is steered by.

use std::f32::consts::TAU;

/// What a dimension stands for. Angles are in radians, and positive to the left or upwards.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    Speed,
    /// The direction of travel, as seen from the figure.
    TravelAngle,
    TurnAngle,
    TurnSpeed,
    Distance,
    Slope,
    /// Something that the root's track does not tell.
    Other,
}

impl Quantity {
    pub fn is_angle(self) -> bool {
        matches!(self, Self::TravelAngle | Self::TurnAngle | Self::Slope)
    }
}

/// One parameter of a blend space.
#[derive(Debug, Clone, PartialEq)]
pub struct Dimension {
    pub name: String,
    /// The name of the sequence's parameter that sets it.
    pub parameter: String,
    pub quantity: Quantity,
    /// The range in which its value makes a difference. `min` is never above `max`.
    pub min: f32,
    pub max: f32,
    /// Whether a new value has to wait until the phase wraps.
    pub is_locked: bool,
    /// The factor for its value, before the grids see it.
    pub scale: f32,
    /// Whether its value picks one of several grids.
    pub chooses_grid: bool,
}

impl Dimension {
    /// A value at which there is movement to see. A dimension that `is_alone` has to provide that.
    pub(super) fn showing_value(&self, is_alone: bool) -> f32 {
        let farthest = if -self.min > self.max {
            self.min
        } else {
            self.max
        };
        let value = match self.quantity {
            Quantity::Speed | Quantity::Distance | Quantity::Other => self.min.midpoint(self.max),
            // A turn of nothing is standing still.
            Quantity::TurnAngle => farthest / 2.0,
            Quantity::TurnSpeed if is_alone => farthest / 2.0,
            Quantity::TurnSpeed | Quantity::TravelAngle | Quantity::Slope => 0.0,
        };
        value.clamp(self.min, self.max)
    }

    /// How far `value` lies outside the range from `min` to `max`. An angle goes the short way.
    pub(super) fn distance_outside(&self, value: f32, min: f32, max: f32) -> f32 {
        let outside = |value: f32| (min - value).max(value - max).max(0.0);
        if !self.quantity.is_angle() || outside(value) == 0.0 {
            return outside(value);
        }
        let above = min + (value - min).rem_euclid(TAU);
        // A range that holds the angle as it is given goes before one that holds it wrapped.
        outside(above).min(outside(above - TAU)) + f32::EPSILON
    }
}
