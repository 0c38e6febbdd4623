//! Boxes along the axes.

use glam::{BVec3, Vec3};

/// Bounds count as at least this large, so that their size can be divided by.
const SMALLEST_SIZE: f32 = 1e-3;

/// A box whose sides lie along the axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// A person standing at the origin. It stands in where there is nothing to measure.
    pub const HUMAN: Self = Self {
        min: Vec3::new(-0.4, 0.0, -0.4),
        max: Vec3::new(0.4, 1.8, 0.4),
    };

    /// The box round those of `points` that are finite, if any is.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points
            .into_iter()
            .filter(|point| point.is_finite())
            .map(|point| Self {
                min: point,
                max: point,
            })
            .reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn shifted(self, by: Vec3) -> Self {
        Self {
            min: self.min + by,
            max: self.max + by,
        }
    }

    /// The box with `margin` added on every side.
    pub fn grown(self, margin: f32) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// The length of its diagonal, which is never zero.
    pub fn size(self) -> f32 {
        (self.max - self.min).length().max(SMALLEST_SIZE)
    }

    /// The middle of each side.
    pub fn face_centres(self) -> impl Iterator<Item = Vec3> {
        let half = (self.max - self.min) / 2.0;
        let directions = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        directions.map(move |direction| self.centre() + direction * half)
    }

    /// The middle part of the box that is at most `ratio` times as long as it is thick.
    pub fn no_longer_than(self, ratio: f32) -> Self {
        let size = self.max - self.min;
        let thickness = size.element_sum() - size.max_element() - size.min_element();
        if thickness < SMALLEST_SIZE {
            return self;
        }
        let half = size.min(Vec3::splat(thickness * ratio)) / 2.0;
        Self {
            min: self.centre() - half,
            max: self.centre() + half,
        }
    }

    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|corner| {
            let is_low = BVec3::new(corner & 1 == 0, corner & 2 == 0, corner & 4 == 0);
            Vec3::select(is_low, self.min, self.max)
        })
    }
}
