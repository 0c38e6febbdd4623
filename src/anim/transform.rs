//! Where a bone is, how it is turned and how large it is.

use std::ops::Mul;

use glam::{Mat4, Quat, Vec3, Vec3A, Vec4, Vec4Swizzles};

/// A scale, then a rotation, then a translation.
///
/// The scale is the same along every axis, so products and inverses are exact and never shear.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform {
    pub rotation: Quat,
    pub translation: Vec3A,
    pub scale: f32,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    pub const IDENTITY: Self = Self::new(Quat::IDENTITY, Vec3A::ZERO);

    /// A rigid transform: its scale is 1.
    #[inline]
    pub const fn new(rotation: Quat, translation: Vec3A) -> Self {
        Self {
            rotation,
            translation,
            scale: 1.0,
        }
    }

    /// A translation alone.
    pub fn at(translation: impl Into<Vec3A>) -> Self {
        Self::new(Quat::IDENTITY, translation.into())
    }

    /// A rotation alone.
    pub fn turned(rotation: Quat) -> Self {
        Self::new(rotation, Vec3A::ZERO)
    }

    /// Where this transform takes `point`.
    #[inline]
    pub fn point(self, point: Vec3A) -> Vec3A {
        self.translation + rotate(self.rotation, point * self.scale)
    }

    #[inline]
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        let scale = self.scale.recip();
        Self {
            rotation,
            translation: rotate(rotation, -self.translation) * scale,
            scale,
        }
    }

    /// This transform as seen from `parent`.
    #[inline]
    pub fn relative_to(self, parent: Self) -> Self {
        let unturn = parent.rotation.conjugate();
        let unscale = parent.scale.recip();
        Self {
            rotation: unturn * self.rotation,
            translation: rotate(unturn, self.translation - parent.translation) * unscale,
            scale: self.scale * unscale,
        }
    }

    /// The transform that is `amount` of the way to `other`, from 0 to 1.
    pub fn blend(self, other: Self, amount: f32) -> Self {
        Self {
            rotation: self.rotation.lerp(other.rotation, amount),
            translation: self.translation.lerp(other.translation, amount),
            scale: self.scale + (other.scale - self.scale) * amount,
        }
    }

    /// The same transform, less the error that a rotation gathers over many products.
    pub fn normalised(self) -> Self {
        Self {
            rotation: self.rotation.normalize(),
            ..self
        }
    }

    /// The reflection of this transform across x = 0.
    pub fn mirrored(self) -> Self {
        Self {
            rotation: mirror_rotation(self.rotation),
            translation: mirror_vector(self.translation),
            scale: self.scale,
        }
    }

    /// This transform applied `times` times over, in as many steps as that number has bits.
    pub fn repeated(self, times: u32) -> Self {
        let bit_count = u32::BITS - times.leading_zeros();
        let mut power = Self::IDENTITY;
        for bit in (0..bit_count).rev() {
            power = (power * power).normalised();
            if times & (1 << bit) != 0 {
                power = power * self;
            }
        }
        power
    }

    pub fn matrix(self) -> Mat4 {
        let scale = Vec3::splat(self.scale);
        Mat4::from_scale_rotation_translation(scale, self.rotation, self.translation.into())
    }
}

impl Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self {
            rotation: self.rotation * child.rotation,
            translation: self.point(child.translation),
            scale: self.scale * child.scale,
        }
    }
}

/// Turns `vector` by a unit quaternion.
///
/// Two cross products are quicker than glam's general form, and this is the solver's inner loop.
#[inline]
pub fn rotate(rotation: Quat, vector: Vec3A) -> Vec3A {
    let parts = Vec4::from(rotation);
    let axis = Vec3A::from_vec4(parts);
    let twice = axis.cross(vector + vector);
    vector + twice * Vec3A::from_vec4(parts.wwww()) + axis.cross(twice)
}

/// Reflects `rotation` across x = 0.
pub fn mirror_rotation(rotation: Quat) -> Quat {
    Quat::from_vec4(Vec4::from(rotation) * Vec4::new(1.0, -1.0, -1.0, 1.0))
}

/// Reflects `vector` across x = 0.
pub fn mirror_vector(vector: Vec3A) -> Vec3A {
    vector * Vec3A::new(-1.0, 1.0, 1.0)
}
