//! The inverse of two-bone IK: a target and a pole from a posed limb.

use glam::{Quat, Vec3A, Vec4};

use super::error::EncodeError;
use super::reduce::Precision;
use super::table::ReducedCurve;
use crate::anim::{BoneIndex, Limb, LimbDrive, LimbKind, Rig, Skeleton};
use crate::edit::sampled::SampledPose;
use crate::formats::fox::tracks::SegmentKind;

/// A limb counts as straight if its joint is this near the line from its start to its tip.
const STRAIGHT_WITHIN: f32 = 0.0003;
/// The target of a straight limb lies this far out of reach, so that rounding cannot bend it.
const STRAIGHT_MARGIN: f32 = 0.0002;
/// As the joint goes from the first of these distances from that line to the second, the pole
/// goes over from the hinge to the joint. A sudden change would make the limb roll in one frame.
const HINGE_DECIDES_WITHIN: f32 = 0.004;
const JOINT_DECIDES_BEYOND: f32 = 0.01;
/// A move of the joint counts for this much of the same move of the target.
const JOINT_WEIGHT: f32 = 0.5;

/// An IK limb of a rig, on one skeleton.
#[derive(Debug, Clone, Copy)]
pub struct RiggedLimb {
    pub upper: BoneIndex,
    pub lower: BoneIndex,
    tip: BoneIndex,
    pub target_segment: usize,
    pub pole_segment: usize,
    measures: Limb,
    /// The axis that it bends about, at right angles to the upper bone at rest.
    hinge: Vec3A,
    /// The axis that the pole's rotation turns towards the joint.
    pole_axis: Vec3A,
    /// The way from the tip to what the target is for, at rest. Only an animal leg has one.
    hoof_offset: Vec3A,
}

/// Where a limb should reach on one frame, in clip space.
struct Aim {
    target: Vec3A,
    /// The limb's span is the target less this.
    origin: Vec3A,
    /// How far the joint then is from the line of the span.
    joint_offset: f32,
}

impl RiggedLimb {
    /// Returns `None` if the skeleton does not have the limb as the rig describes it.
    pub fn new(drive: &LimbDrive, rig: &Rig, skeleton: &Skeleton) -> Option<Self> {
        let bone_of = |joint: usize| skeleton.find(rig.joints[joint]);
        let at_rest = |bone: BoneIndex| skeleton.model_space(bone).translation;
        let upper = bone_of(drive.joints[0])?;
        let lower = bone_of(drive.joints[1])?;
        let tip = bone_of(drive.joints[2])?;
        if skeleton.parent(lower) != Some(upper) {
            return None;
        }
        let mut pole_axis = Vec3A::X;
        let mut hoof_offset = Vec3A::ZERO;
        if let LimbKind::AnimalLeg { hoof, .. } = drive.kind {
            pole_axis = Vec3A::Y;
            hoof_offset = at_rest(bone_of(hoof)?) - at_rest(tip);
        }
        let upper_bone = at_rest(lower) - at_rest(upper);
        let measures = Limb::new(upper_bone, at_rest(tip) - at_rest(lower), drive.hinge)?;
        Some(Self {
            upper,
            lower,
            tip,
            target_segment: drive.target,
            pole_segment: drive.pole,
            measures,
            hinge: measures.upper_hinge(),
            pole_axis,
            hoof_offset,
        })
    }

    /// Encodes the pole that `poses` ask for.
    pub fn pole_curve(
        &self,
        poses: &[SampledPose],
        precision: Precision,
    ) -> Result<ReducedCurve, EncodeError> {
        let bends: Vec<Vec3A> = poses.iter().map(|pose| self.bend(pose)).collect();
        let rotations: Vec<Vec4> = bends
            .iter()
            .map(|bend| shortest_turn(self.pole_axis, *bend).into())
            .collect();
        // Only the direction counts. Opposite the axis, the rotation that gives it changes wildly.
        let tolerance = precision.tolerance.angle.to_radians();
        precision.reduce_by(SegmentKind::Rotation, &rotations, |frame, value| {
            (Quat::from_vec4(value) * self.pole_axis).distance(bends[frame]) / tolerance
        })
    }

    /// Encodes the target that `poses` ask for. `written` are the poses that the curves above the
    /// limb give, now that they are encoded.
    ///
    /// Half a millimetre at the tip of a nearly straight limb moves its joint by a centimetre. So
    /// the target keeps its distance from where the limb will really start, and the joint's move
    /// counts as an error.
    pub fn target_curve(
        &self,
        poses: &[SampledPose],
        written: &[SampledPose],
        precision: Precision,
    ) -> Result<ReducedCurve, EncodeError> {
        let pairs = poses.iter().zip(written);
        let aims: Vec<Aim> = pairs
            .map(|(pose, written)| self.aim(pose, written))
            .collect();
        let targets: Vec<Vec4> = aims.iter().map(|aim| aim.target.extend(0.0)).collect();
        precision.reduce_by(SegmentKind::Position, &targets, |frame, value| {
            let aim = &aims[frame];
            let target = Vec3A::from_vec4(value);
            let joint_offset = self.measures.joint_offset(target.distance(aim.origin));
            let joint_error = JOINT_WEIGHT * (joint_offset - aim.joint_offset).abs();
            target.distance(aim.target).max(joint_error) / precision.tolerance.distance
        })
    }

    fn aim(&self, pose: &SampledPose, written: &SampledPose) -> Aim {
        let start = written.bones[self.upper].translation;
        let towards = (pose.bones[self.tip].translation - start).normalize_or_zero();
        let length = self.span_length(pose);
        let origin = start + written.bones[self.tip].rotation * self.hoof_offset;
        Aim {
            target: written.root.point(origin + towards * length),
            origin: written.root.point(origin),
            joint_offset: self.measures.joint_offset(length),
        }
    }

    /// How far the target is from the limb's start.
    ///
    /// One that was out of reach stays as far out, since a longer-limbed model does reach it.
    fn span_length(&self, pose: &SampledPose) -> f32 {
        let length = self.span(pose).length();
        let reach = self.measures.reach();
        let is_straight = length > reach - STRAIGHT_WITHIN
            && self.joint_from_line(pose).length() < STRAIGHT_WITHIN;
        if is_straight {
            length.max(reach + pose.shortfall(self.lower).max(STRAIGHT_MARGIN))
        } else {
            length
        }
    }

    /// The way from the limb's start to its tip.
    fn span(&self, pose: &SampledPose) -> Vec3A {
        pose.bones[self.tip].translation - pose.bones[self.upper].translation
    }

    /// The way from the line of the span to the knee or elbow.
    fn joint_from_line(&self, pose: &SampledPose) -> Vec3A {
        let upper_bone = pose.bones[self.lower].translation - pose.bones[self.upper].translation;
        upper_bone.reject_from_normalized(self.span(pose).normalize_or_zero())
    }

    /// The direction in which the knee or elbow points.
    ///
    /// The hinge tells even on a straight limb. In a pose that bends off the hinge, it is better
    /// that the joint lands right and the twist is lost.
    fn bend(&self, pose: &SampledPose) -> Vec3A {
        let joint = self.joint_from_line(pose);
        let by_joint = joint.normalize_or(self.pole_axis);
        let hinge = pose.bones[self.upper].rotation * self.hinge;
        let by_hinge = self.span(pose).cross(hinge).normalize_or(by_joint);
        if by_joint.dot(by_hinge) < 0.0 {
            return by_hinge;
        }
        let share =
            (joint.length() - HINGE_DECIDES_WITHIN) / (JOINT_DECIDES_BEYOND - HINGE_DECIDES_WITHIN);
        by_hinge.lerp(by_joint, share.clamp(0.0, 1.0)).normalize()
    }
}

/// The shortest turn from `axis`, which is +X or +Y, to the unit vector `direction`.
///
/// It is exact right up to the opposite of the axis, where glam's own snaps to a half turn early.
fn shortest_turn(axis: Vec3A, direction: Vec3A) -> Quat {
    let about = axis.cross(direction);
    let angle = about.length().atan2(axis.dot(direction));
    Quat::from_axis_angle(about.normalize_or(Vec3A::Z.cross(axis)).into(), angle)
}
