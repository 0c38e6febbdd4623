//! One value over time, with its keys as stored.

use glam::Vec4;

/// What the value of a curve is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum CurveKind {
    Rotation,
    Position,
    /// One factor for all three axes.
    Scale,
    Scalar,
    Vector2,
    Vector4,
    /// The columns of a 2 x 3 matrix.
    UvMatrix,
    /// Angle, scale u, scale v, skew, move u, move v.
    UvParameters,
}

/// How a curve goes from one key to the next.
#[derive(Debug, Clone, PartialEq)]
pub enum Interpolation {
    Linear,
    Spherical,
    /// A rotation goes the short way along the chord, and is then given unit length.
    Normalised,
    /// It holds a tangent for each key, not scaled by the interval.
    Hermite(Vec<Vec4>),
}

/// One value over time. Before its first key and after its last, it holds that key.
#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    pub kind: CurveKind,
    pub interpolation: Interpolation,
    /// The times never fall. Two equal times make a jump.
    pub times: Vec<f32>,
    /// Each key has one row, or two for the UV kinds.
    pub values: Vec<Vec4>,
    /// The number by which a rig refers to the curve.
    pub segment: Option<usize>,
}

impl CurveKind {
    /// The names of the numbers in one key.
    pub fn components(self) -> &'static [&'static str] {
        match self {
            Self::Rotation | Self::Vector4 => &["x", "y", "z", "w"],
            Self::Position => &["x", "y", "z"],
            Self::Vector2 => &["x", "y"],
            Self::Scale | Self::Scalar => &["value"],
            Self::UvMatrix => &["right u", "right v", "up u", "up v", "move u", "move v"],
            Self::UvParameters => &["angle", "scale u", "scale v", "skew", "move u", "move v"],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rotation => "rotation",
            Self::Position => "position",
            Self::Scale => "scale",
            Self::Scalar => "scalar",
            Self::Vector2 | Self::Vector4 => "vector",
            Self::UvMatrix | Self::UvParameters => "uv",
        }
    }

    pub fn is_uv(self) -> bool {
        matches!(self, Self::UvMatrix | Self::UvParameters)
    }

    fn rows_per_key(self) -> usize {
        if self.is_uv() { 2 } else { 1 }
    }
}

impl Curve {
    /// A curve with the usual interpolation for its kind.
    pub fn new(kind: CurveKind, times: Vec<f32>, values: Vec<Vec4>) -> Self {
        let interpolation = match kind {
            CurveKind::Rotation => Interpolation::Spherical,
            _ => Interpolation::Linear,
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
        let width = self.kind.components().len();
        self.values
            .chunks_exact(self.kind.rows_per_key())
            .map(move |rows| &bytemuck::cast_slice::<Vec4, f32>(rows)[..width])
    }

    pub fn is_constant(&self) -> bool {
        self.values.array_windows().all(|[a, b]| a == b)
            && !matches!(self.interpolation, Interpolation::Hermite(_))
    }

    /// The last key at or before `time`, or else the first.
    pub(super) fn key_at(&self, time: f32) -> usize {
        self.times
            .partition_point(|key| *key <= time)
            .saturating_sub(1)
    }
}
