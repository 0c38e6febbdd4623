use std::ops::Mul;

use glam::{Mat4, Quat, Vec3A, Vec4, Vec4Swizzles};

/// A rotation, then a translation.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Transform {
    pub rotation: Quat,
    pub translation: Vec3A,
}

impl Transform {
    pub const IDENTITY: Self = Self::new(Quat::IDENTITY, Vec3A::ZERO);

    #[inline]
    pub const fn new(rotation: Quat, translation: Vec3A) -> Self {
        Self {
            rotation,
            translation,
        }
    }

    pub fn at(translation: impl Into<Vec3A>) -> Self {
        Self::new(Quat::IDENTITY, translation.into())
    }

    #[inline]
    pub fn point(self, point: Vec3A) -> Vec3A {
        self.translation + rotate(self.rotation, point)
    }

    #[inline]
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self::new(rotation, rotate(rotation, -self.translation))
    }

    /// This transform as seen from `parent`.
    #[inline]
    pub fn relative_to(self, parent: Self) -> Self {
        let rotation = parent.rotation.conjugate();
        Self::new(
            rotation * self.rotation,
            rotate(rotation, self.translation - parent.translation),
        )
    }

    pub fn blend(self, other: Self, amount: f32) -> Self {
        Self::new(
            self.rotation.lerp(other.rotation, amount),
            self.translation.lerp(other.translation, amount),
        )
    }

    pub fn normalised(self) -> Self {
        Self::new(self.rotation.normalize(), self.translation)
    }

    /// Reflected across x = 0.
    pub fn mirrored(self) -> Self {
        let rotation = Quat::from_vec4(Vec4::from(self.rotation) * Vec4::new(1.0, -1.0, -1.0, 1.0));
        Self::new(rotation, self.translation * Vec3A::new(-1.0, 1.0, 1.0))
    }

    /// Applied `times` times over, in as many steps as that number has bits.
    pub fn repeated(self, times: u32) -> Self {
        (0..u32::BITS - times.leading_zeros())
            .rev()
            .fold(Self::IDENTITY, |power, bit| {
                let squared = (power * power).normalised();
                if times >> bit & 1 == 1 {
                    squared * self
                } else {
                    squared
                }
            })
    }

    pub fn matrix(self) -> Mat4 {
        Mat4::from_rotation_translation(self.rotation, self.translation.into())
    }
}

impl Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self::new(
            self.rotation * child.rotation,
            self.point(child.translation),
        )
    }
}

/// For unit quaternions. Two cross products are quicker than glam's general form, and this is the solver's inner loop.
#[inline]
pub fn rotate(rotation: Quat, vector: Vec3A) -> Vec3A {
    let parts = Vec4::from(rotation);
    let axis = Vec3A::from_vec4(parts);
    let twice = axis.cross(vector + vector);
    vector + twice * Vec3A::from_vec4(parts.wwww()) + axis.cross(twice)
}
