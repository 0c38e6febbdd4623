//! Two-bone inverse kinematics, with no stretch, and with the joint on the side of the pole.

use glam::{Quat, Vec3A, Vec4};

use super::transform::rotate;

/// Distances under this count as zero.
const TINY: f32 = 1e-6;
/// A unit vector that strays less than this from an axis gives no direction away from it.
const ALONG_AXIS: f32 = 1e-4;

/// The measures of two bones that bend at a hinge.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limb {
    upper: LimbBone,
    lower: LimbBone,
    hinge: Vec3A,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct LimbBone {
    length: f32,
    /// The rotation from its direction at rest and the hinge to the x and y axes.
    to_axes: Quat,
}

/// The rotations of a limb's two bones, in root space.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LimbRotations {
    pub upper: Quat,
    pub lower: Quat,
}

impl LimbBone {
    fn new(at_rest: Vec3A, hinge: Vec3A) -> Option<Self> {
        let length = at_rest.length();
        if length.is_nan() || length <= TINY {
            return None;
        }
        let along = at_rest.normalize();
        let hinge = square_to(along, hinge).unwrap_or_else(|| along.any_orthonormal_vector());
        Some(Self {
            length,
            to_axes: frame(along, hinge).normalize().conjugate(),
        })
    }
}

impl Limb {
    /// Measures two bones, each given from its start to its end at rest.
    ///
    /// With a bone of no length there is nothing to solve.
    pub fn new(upper: Vec3A, lower: Vec3A, hinge: Vec3A) -> Option<Self> {
        Some(Self {
            upper: LimbBone::new(upper, hinge)?,
            lower: LimbBone::new(lower, hinge)?,
            hinge,
        })
    }

    /// Its length when straight.
    pub fn reach(&self) -> f32 {
        self.upper.length + self.lower.length
    }

    /// The axis that its upper bone bends about, at rest and at right angles to that bone.
    pub fn upper_hinge(&self) -> Vec3A {
        rotate(self.upper.to_axes.conjugate(), Vec3A::Y)
    }

    /// How far the joint is from the line to a target at `distance`.
    pub fn joint_offset(&self, distance: f32) -> f32 {
        let along = self.joint_along(distance.max(TINY));
        (self.upper.length * self.upper.length - along * along).sqrt()
    }

    /// Bends the limb so that its tip is at `span` from its start, and its joint points along
    /// `pole`.
    ///
    /// Everything is in root space. A target out of reach leaves the limb straight and short of it,
    /// and one on the start leaves both bones turned like the `parent`.
    #[inline]
    pub fn solve(&self, span: Vec3A, pole: Vec3A, parent: Quat) -> LimbRotations {
        let distance = span.length();
        if distance < TINY {
            return LimbRotations {
                upper: parent,
                lower: parent,
            };
        }
        let towards = span / distance;
        let bend = match square_to(towards, pole) {
            Some(bend) => bend,
            None => self.bend_about_hinge(towards, parent),
        };
        let along = self.joint_along(distance);
        let across = (self.upper.length * self.upper.length - along * along).sqrt();
        // Both bones lie in the plane of `towards` and `bend`, so each is that frame turned about
        // y.
        let plane = frame(towards, bend.cross(towards)).normalize();
        LimbRotations {
            upper: plane * about_hinge(along, across) * self.upper.to_axes,
            lower: plane * about_hinge(distance - along, -across) * self.lower.to_axes,
        }
    }

    /// How far the joint is along the line to a target at `distance`, by the law of cosines.
    #[inline]
    fn joint_along(&self, distance: f32) -> f32 {
        let upper = self.upper.length;
        let lower = self.lower.length;
        if distance >= upper + lower {
            return upper;
        }
        let along = (distance * distance + upper * upper - lower * lower) / (2.0 * distance);
        along.clamp(0.0, upper)
    }

    /// The way to bend when the pole lies along the limb.
    fn bend_about_hinge(&self, towards: Vec3A, parent: Quat) -> Vec3A {
        towards
            .cross(rotate(parent, self.hinge))
            .try_normalize()
            .unwrap_or_else(|| towards.any_orthonormal_vector())
    }
}

/// The part of `vector` at right angles to the unit vector `axis`, at unit length.
#[inline]
fn square_to(axis: Vec3A, vector: Vec3A) -> Option<Vec3A> {
    let part = vector - axis * vector.dot(axis);
    let length = part.length();
    if length > ALONG_AXIS {
        Some(part / length)
    } else {
        None
    }
}

/// The turn about y that takes x towards the point `along` x and `across` z.
#[inline]
fn about_hinge(along: f32, across: f32) -> Quat {
    let length = (along * along + across * across).sqrt();
    // Two forms of the half angle; each is exact where the other cancels out.
    let half = if along >= 0.0 {
        Vec4::new(0.0, -across, 0.0, length + along)
    } else {
        Vec4::new(0.0, length - along, 0.0, -across)
    };
    Quat::from_vec4(half.normalize_or(Vec4::W))
}

/// The rotation that takes the x and y axes to `x` and `y`.
#[inline]
fn frame(x: Vec3A, y: Vec3A) -> Quat {
    Quat::from_rotation_axes(x.into(), y.into(), x.cross(y).into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fixtures::{any_rotation, seeded};

    const THIGH: Vec3A = Vec3A::new(0.0, -0.5, 0.0);
    const SHIN: Vec3A = Vec3A::new(0.0, -0.4, 0.0);

    struct Solved {
        joint: Vec3A,
        tip: Vec3A,
    }

    fn solved(upper: Vec3A, lower: Vec3A, target: Vec3A, pole: Vec3A) -> Solved {
        let limb = Limb::new(upper, lower, Vec3A::X).unwrap();
        let rotations = limb.solve(target, pole, Quat::IDENTITY);
        let joint = rotations.upper * upper;
        Solved {
            joint,
            tip: joint + rotations.lower * lower,
        }
    }

    #[test]
    fn target_out_of_reach_leaves_the_limb_straight() {
        let leg = solved(THIGH, SHIN, Vec3A::X * 5.0, Vec3A::Z);
        assert!(leg.joint.abs_diff_eq(Vec3A::X * 0.5, 1e-5));
        assert!(leg.tip.abs_diff_eq(Vec3A::X * 0.9, 1e-5));
    }

    #[test]
    fn pole_along_the_limb_bends_about_the_hinge() {
        let leg = solved(THIGH, SHIN, Vec3A::Y * -0.6, Vec3A::Y);
        assert!(leg.joint.z > 0.1);
        assert!(leg.tip.abs_diff_eq(Vec3A::Y * -0.6, 1e-5));
    }

    #[test]
    fn target_on_the_start_keeps_the_parent_rotation() {
        assert_eq!(solved(THIGH, SHIN, Vec3A::ZERO, Vec3A::Z).joint, THIGH);
    }

    #[test]
    fn zero_length_bone_is_not_solved() {
        assert_eq!(Limb::new(Vec3A::ZERO, Vec3A::Y, Vec3A::X), None);
    }

    #[test]
    fn hinge_along_the_bone_still_reaches() {
        let limb = solved(Vec3A::X, Vec3A::X, Vec3A::Y, Vec3A::Z);
        assert!(limb.tip.abs_diff_eq(Vec3A::Y, 1e-5));
    }

    /// The upper bone never swings past a right angle, so a longer lower bone folds no closer.
    fn nearest_reach(upper: f32, lower: f32) -> f32 {
        if lower > upper {
            (lower * lower - upper * upper).sqrt()
        } else {
            upper - lower
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn reaches_any_reachable_target_and_keeps_bone_lengths(
            upper in 0.1f32..1.0,
            lower in 0.1f32..1.0,
            extension in 0.01f32..1.0,
            turns in prop::array::uniform4(any_rotation()),
        ) {
            let [first, second, towards, pole] = turns.map(|turn| turn * Vec3A::Y);
            let nearest = nearest_reach(upper, lower);
            let target = towards * (nearest + extension * (upper + lower - nearest));
            let Solved { joint, tip } = solved(first * upper, second * lower, target, pole);
            prop_assert!(tip.distance(target) < 1e-3);
            prop_assert!((joint.length() - upper).abs() < 1e-4);
            prop_assert!((tip.distance(joint) - lower).abs() < 1e-4);
            prop_assert!(joint.reject_from(towards).dot(pole) >= -1e-4);
        }
    }
}
