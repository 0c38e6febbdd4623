//! Euler angles without jumps, for plots and for formats that store angles.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec3, EulerRot, Quat};

/// Turns one rotation after another into Euler angles.
///
/// Among equivalent angles it chooses those nearest the last.
#[derive(Debug, Clone)]
pub struct ContinuousEuler {
    order: EulerRot,
    previous: DVec3,
}

impl ContinuousEuler {
    pub fn new(order: EulerRot) -> Self {
        Self {
            order,
            previous: DVec3::ZERO,
        }
    }

    /// The angles in radians, in the order of their axes.
    pub fn angles(&mut self, rotation: Quat) -> DVec3 {
        // Doubles keep the accuracy near gimbal lock.
        let (first, second, third) = DQuat::normalize(rotation.as_dquat()).to_euler(self.order);
        let plain = self.unwrapped(DVec3::new(first, second, third));
        let flipped = self.unwrapped(DVec3::new(first + PI, PI - second, third + PI));
        let is_flipped_nearer = flipped.distance(self.previous) < plain.distance(self.previous);
        self.previous = if is_flipped_nearer { flipped } else { plain };
        self.previous
    }

    /// Adds the whole turns that bring `angles` nearest to the last ones.
    fn unwrapped(&self, angles: DVec3) -> DVec3 {
        angles + ((self.previous - angles) / TAU).round() * TAU
    }
}
