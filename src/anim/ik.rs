//! Two-bone inverse kinematics, as Fox Engine solves it: no stretch, and the joint on the side of the pole.

use glam::{Quat, Vec3A, Vec4};

use super::transform::rotate;

/// Distances under this count as zero.
const TINY: f32 = 1e-6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limb {
    lengths: [f32; 2],
    hinge: Vec3A,
    /// For each bone, the rotation from its rest direction and hinge to the x and y axes.
    to_axes: [Quat; 2],
}

impl Limb {
    /// `bones` are the upper and lower bone at rest. With a bone of no length there is nothing to solve.
    pub fn new(bones: [Vec3A; 2], hinge: Vec3A) -> Option<Self> {
        let lengths = bones.map(Vec3A::length);
        let to_axes = |bone: Vec3A| {
            let along = bone.normalize();
            frame(
                along,
                square_to(along, hinge).unwrap_or_else(|| along.any_orthonormal_vector()),
            )
            .normalize()
            .conjugate()
        };
        lengths.iter().all(|length| *length > TINY).then(|| Self {
            lengths,
            hinge,
            to_axes: bones.map(to_axes),
        })
    }

    pub fn reach(&self) -> f32 {
        self.lengths[0] + self.lengths[1]
    }

    /// The rotations of both bones that put the tip at `span` from the start, with the joint pointing along `pole`.
    ///
    /// Everything is in root space. A target out of reach leaves the limb straight and short of it, and one on the
    /// start leaves both bones turned like the `parent`.
    #[inline]
    pub fn solve(&self, span: Vec3A, pole: Vec3A, parent: Quat) -> [Quat; 2] {
        let [upper, lower] = self.lengths;
        let distance = span.length();
        if distance < TINY {
            return [parent; 2];
        }
        let towards = span / distance;
        let bend = square_to(towards, pole).unwrap_or_else(|| {
            towards
                .cross(rotate(parent, self.hinge))
                .try_normalize()
                .unwrap_or_else(|| towards.any_orthonormal_vector())
        });
        let along = ((distance * distance + upper * upper - lower * lower) / (2.0 * distance))
            .clamp(0.0, upper);
        let along = if distance >= upper + lower {
            upper
        } else {
            along
        };
        let across = (upper * upper - along * along).sqrt();
        // Both bones lie in the plane of `towards` and `bend`, so each is one frame turned about the hinge.
        let plane = frame(towards, bend.cross(towards)).normalize();
        let turned = |along: f32, across: f32| plane * about_hinge(along, across);
        [
            turned(along, across) * self.to_axes[0],
            turned(distance - along, -across) * self.to_axes[1],
        ]
    }
}

/// The part of `vector` at right angles to the unit vector `axis`, at unit length.
#[inline]
fn square_to(axis: Vec3A, vector: Vec3A) -> Option<Vec3A> {
    let part = vector - axis * vector.dot(axis);
    let length = part.length();
    (length > 1e-4).then(|| part / length)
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

#[inline]
fn frame(x: Vec3A, y: Vec3A) -> Quat {
    Quat::from_rotation_axes(x.into(), y.into(), x.cross(y).into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fixtures::{any_rotation, seeded};

    const LEG: [Vec3A; 2] = [Vec3A::new(0.0, -0.5, 0.0), Vec3A::new(0.0, -0.4, 0.0)];

    /// The joint and the tip.
    fn solved(bones: [Vec3A; 2], target: Vec3A, pole: Vec3A) -> [Vec3A; 2] {
        let [upper, lower] =
            Limb::new(bones, Vec3A::X)
                .unwrap()
                .solve(target, pole, Quat::IDENTITY);
        [upper * bones[0], upper * bones[0] + lower * bones[1]]
    }

    #[test]
    fn target_out_of_reach_leaves_the_limb_straight() {
        let [joint, tip] = solved(LEG, Vec3A::X * 5.0, Vec3A::Z);
        assert!(joint.abs_diff_eq(Vec3A::X * 0.5, 1e-5) && tip.abs_diff_eq(Vec3A::X * 0.9, 1e-5));
    }

    #[test]
    fn pole_along_the_limb_bends_about_the_hinge() {
        let [joint, tip] = solved(LEG, Vec3A::Y * -0.6, Vec3A::Y);
        assert!(joint.z > 0.1 && tip.abs_diff_eq(Vec3A::Y * -0.6, 1e-5));
    }

    #[test]
    fn target_on_the_start_keeps_the_parent_rotation() {
        assert_eq!(solved(LEG, Vec3A::ZERO, Vec3A::Z)[0], LEG[0]);
    }

    #[test]
    fn zero_length_bone_is_not_solved() {
        assert_eq!(Limb::new([Vec3A::ZERO, Vec3A::Y], Vec3A::X), None);
    }

    #[test]
    fn hinge_along_the_bone_still_reaches() {
        assert!(solved([Vec3A::X; 2], Vec3A::Y, Vec3A::Z)[1].abs_diff_eq(Vec3A::Y, 1e-5));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn reaches_any_reachable_target_and_keeps_bone_lengths(
            upper in 0.1f32..1.0, lower in 0.1f32..1.0, extension in 0.01f32..1.0,
            turns in prop::array::uniform4(any_rotation()),
        ) {
            let [first, second, towards, pole] = turns.map(|turn| turn * Vec3A::Y);
            // The engine never swings the upper bone past a right angle, so a longer lower bone folds no closer.
            let nearest = if lower > upper { (lower * lower - upper * upper).sqrt() } else { upper - lower };
            let target = towards * (nearest + extension * (upper + lower - nearest));
            let [joint, tip] = solved([first * upper, second * lower], target, pole);
            prop_assert!(tip.distance(target) < 1e-3);
            prop_assert!((joint.length() - upper).abs() < 1e-4 && (tip.distance(joint) - lower).abs() < 1e-4);
            prop_assert!(joint.reject_from(towards).dot(pole) >= -1e-4);
        }
    }
}
