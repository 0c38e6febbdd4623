//! From the engine's space, z up and y forward, to ours, y up and z forward.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Affine3A, Quat, Vec4};

use crate::anim::Transform;

/// It takes (x, y, z) to (-x, z, y), and is its own inverse.
pub const TO_Y_UP: Transform = Transform::new(
    Quat::from_xyzw(0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0),
    glam::Vec3A::ZERO,
);

/// Restates a key of the root, whether a position or a rotation, along our axes.
pub fn key_in_y_up(key: Vec4) -> Vec4 {
    Vec4::new(-key.x, key.z, key.y, key.w)
}

/// Returns the rotation and the translation of `matrix`.
pub fn rigid_part(matrix: Affine3A) -> Transform {
    let (_, rotation, translation) = matrix.to_scale_rotation_translation();
    let rotation = Vec4::from(rotation).normalize_or(Vec4::W);
    Transform::new(Quat::from_vec4(rotation), translation.into())
}
