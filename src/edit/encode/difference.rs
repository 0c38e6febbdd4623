//! How far apart two values are.

use glam::{Quat, Vec4};

use crate::anim::Transform;

/// A distance in metres and an angle in degrees.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Difference {
    pub distance: f32,
    pub angle: f32,
}

impl Difference {
    pub fn between(a: Transform, b: Transform) -> Self {
        Self {
            distance: a.translation.distance(b.translation),
            angle: degrees_between(a.rotation, b.rotation),
        }
    }

    /// The larger of its two parts, each as a share of that of `limit`.
    pub fn share_of(self, limit: Self) -> f32 {
        (self.distance / limit.distance).max(self.angle / limit.angle)
    }

    pub fn exceeds(self, limit: Self) -> bool {
        self.distance > limit.distance || self.angle > limit.angle
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self {
            distance: self.distance * factor,
            angle: self.angle * factor,
        }
    }
}

/// The angle between two rotations.
///
/// It is taken from the chord, since in 32 bits the dot product is 1 for anything under 0.04
/// degrees.
pub fn degrees_between(a: Quat, b: Quat) -> f32 {
    let a = Vec4::from(a);
    let b = Vec4::from(b);
    let chord = if a.dot(b) < 0.0 { a + b } else { a - b };
    4.0 * (chord.length() / 2.0).min(1.0).asin().to_degrees()
}
