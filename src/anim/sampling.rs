//! The value of a curve at one time, for callers that keep no cursor.

use std::f32::consts::{PI, TAU};

use glam::{Affine2, Mat2, Vec2, Vec4};

use super::cursor::Cursor;
use super::curve::{Curve, CurveKind};

/// The point that a texture turns about.
const TEXTURE_CENTRE: Vec2 = Vec2::splat(0.5);

impl Curve {
    /// The value at `time`, for any kind but the UV ones.
    pub fn sample(&self, time: f32) -> Vec4 {
        Cursor::default().sample(self, time)
    }

    /// The components at `time`, for a curve of any kind. Those that it lacks are of no meaning.
    pub fn components_at(&self, time: f32) -> [f32; 6] {
        if self.kind.is_uv() {
            return self.uv_components_at(time);
        }
        let [x, y, z, w] = self.sample(time).to_array();
        [x, y, z, w, 0.0, 0.0]
    }

    /// What a UV curve does to a texture coordinate at `time`.
    pub fn uv_matrix(&self, time: f32) -> Affine2 {
        let components = self.components_at(time);
        if self.kind == CurveKind::UvMatrix {
            return Affine2::from_cols_array(&components);
        }
        let [angle, scale_u, scale_v, skew, move_u, move_v] = components;
        let turn = Mat2::from_angle(angle);
        Affine2::from_mat2_translation(turn, TEXTURE_CENTRE - turn * TEXTURE_CENTRE)
            * Affine2::from_cols_array(&[scale_u, skew, 0.0, scale_v, move_u, move_v])
    }

    fn uv_components_at(&self, time: f32) -> [f32; 6] {
        let (keys, _) = self.values.as_chunks::<2>();
        let key = self.key_at(time);
        let Some(&from) = keys.get(key) else {
            return [0.0; 6];
        };
        let mut to = keys.get(key + 1).copied().unwrap_or(from);
        // The angle goes the short way. It is corrected only once, so a key can still ask for a
        // spin.
        let turn = to[0].x - from[0].x;
        if self.kind == CurveKind::UvParameters && turn.abs() > PI {
            to[0].x -= TAU.copysign(turn);
        }
        let fraction = match self.times[key..] {
            [start, end, ..] if (start..end).contains(&time) => (time - start) / (end - start),
            _ => 0.0,
        };
        let front = from[0].lerp(to[0], fraction);
        let back = from[1].lerp(to[1], fraction);
        [front.x, front.y, front.z, front.w, back.x, back.y]
    }
}
