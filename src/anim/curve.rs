use std::f32::consts::{PI, TAU};

use glam::{Affine2, Mat2, Vec2, Vec4};

use super::cursor::Cursor;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum CurveKind {
    Rotation,
    Position,
    Scalar,
    Vector2,
    Vector4,
    /// The columns of a 2 x 3 matrix.
    UvMatrix,
    /// Angle, scale u, scale v, skew, move u, move v.
    UvParameters,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Interpolation {
    Linear,
    Spherical,
    /// With a tangent per key, not scaled by the interval.
    Hermite(Vec<Vec4>),
}

/// One value over time, with its keys as stored. It holds its first and last key outside their range.
#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    pub kind: CurveKind,
    pub interpolation: Interpolation,
    /// Never falling. Two equal times make a jump.
    pub times: Vec<f32>,
    /// A row per key; two for the UV kinds.
    pub values: Vec<Vec4>,
    /// The number by which a rig refers to it.
    pub segment: Option<usize>,
}

impl CurveKind {
    pub fn components(self) -> &'static [&'static str] {
        match self {
            Self::Rotation | Self::Vector4 => &["x", "y", "z", "w"],
            Self::Position => &["x", "y", "z"],
            Self::Vector2 => &["x", "y"],
            Self::Scalar => &["value"],
            Self::UvMatrix => &["right u", "right v", "up u", "up v", "move u", "move v"],
            Self::UvParameters => &["angle", "scale u", "scale v", "skew", "move u", "move v"],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rotation => "rotation",
            Self::Position => "position",
            Self::Scalar => "scalar",
            Self::Vector2 | Self::Vector4 => "vector",
            Self::UvMatrix | Self::UvParameters => "uv",
        }
    }

    pub fn is_uv(self) -> bool {
        matches!(self, Self::UvMatrix | Self::UvParameters)
    }
}

impl Curve {
    pub fn new(kind: CurveKind, times: Vec<f32>, values: Vec<Vec4>) -> Self {
        let interpolation = if kind == CurveKind::Rotation {
            Interpolation::Spherical
        } else {
            Interpolation::Linear
        };
        Self {
            kind,
            interpolation,
            times,
            values,
            segment: None,
        }
    }

    /// The components of each key.
    pub fn keys(&self) -> impl Iterator<Item = &[f32]> {
        let (stride, width) = (
            if self.kind.is_uv() { 8 } else { 4 },
            self.kind.components().len(),
        );
        bytemuck::cast_slice::<Vec4, f32>(&self.values)
            .chunks_exact(stride)
            .filter_map(move |key| key.get(..width))
    }

    pub fn is_constant(&self) -> bool {
        self.values.array_windows().all(|[a, b]| a == b)
            && !matches!(self.interpolation, Interpolation::Hermite(_))
    }

    pub fn sample(&self, time: f32) -> Vec4 {
        Cursor::default().sample(self, time)
    }

    /// The components at `time`, for a curve of any kind.
    pub fn components_at(&self, time: f32) -> [f32; 6] {
        if !self.kind.is_uv() {
            let [x, y, z, w] = self.sample(time).to_array();
            return [x, y, z, w, 0.0, 0.0];
        }
        let key = self.key_at(time);
        let fraction = match self.times.get(key..) {
            Some([from, to, ..]) if (*from..*to).contains(&time) => (time - from) / (to - from),
            _ => 0.0,
        };
        let (from, mut to) = match self.values.get(2 * key..) {
            Some([a, b, c, d, ..]) => ([*a, *b], [*c, *d]),
            Some([a, b]) => ([*a, *b], [*a, *b]),
            _ => return [0.0; 6],
        };
        // The angle goes the short way; like the engine, correct it once only.
        let turn = to[0].x - from[0].x;
        if self.kind == CurveKind::UvParameters && turn.abs() > PI {
            to[0].x -= TAU.copysign(turn);
        }
        let (front, back) = (from[0].lerp(to[0], fraction), from[1].lerp(to[1], fraction));
        [front.x, front.y, front.z, front.w, back.x, back.y]
    }

    /// What a UV curve does to a texture coordinate.
    pub fn uv_matrix(&self, time: f32) -> Affine2 {
        let values = self.components_at(time);
        if self.kind == CurveKind::UvMatrix {
            return Affine2::from_cols_array(&values);
        }
        let [angle, scale_u, scale_v, skew, move_u, move_v] = values;
        let (turn, centre) = (Mat2::from_angle(angle), Vec2::splat(0.5));
        Affine2::from_mat2_translation(turn, centre - turn * centre)
            * Affine2::from_cols_array(&[scale_u, skew, 0.0, scale_v, move_u, move_v])
    }

    /// The last key at or before `time`, else the first.
    pub(super) fn key_at(&self, time: f32) -> usize {
        self.times
            .partition_point(|key| *key <= time)
            .saturating_sub(1)
    }
}
