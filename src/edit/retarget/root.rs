//! Finds what carries the root motion of a source, or makes a root for one that has none.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3A};

use crate::anim::{Bone, BoneIndex, Motion, Pose, Skeleton, Target, Transform};
use crate::edit::sampled::SampledPose;

/// A waist that ends turned by less than this many radians has only swayed.
const LARGEST_SWAY: f32 = 0.2;

/// What carries the root motion of a source.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SourceRoot {
    /// The motion has a root of its own.
    Own,
    /// A bone above the waist, which the target lacks.
    Bone(BoneIndex),
    Missing,
}

impl SourceRoot {
    /// `waist` is the source's bone.
    pub fn of(source: &dyn Motion, waist: BoneIndex) -> Self {
        let skeleton = &source.figure().skeleton;
        let mut above = skeleton.parent(waist);
        while let Some(bone) = above {
            if Bone::is_root_name(skeleton.name(bone)) {
                return Self::Bone(bone);
            }
            above = skeleton.parent(bone);
        }
        let Some(bound) = source.bound() else {
            return Self::Own;
        };
        match bound.clip.tracks.first() {
            Some(track) if track.target == Target::Root => Self::Own,
            _ => Self::Missing,
        }
    }

    /// Where the root is in the space that the bones of `pose` are in.
    pub fn among_bones(self, skeleton: &Skeleton, pose: &Pose) -> Transform {
        let Self::Bone(bone) = self else {
            return Transform::IDENTITY;
        };
        let posed = pose.bones[bone];
        let rest = skeleton.model_space(bone);
        Transform::new(
            posed.rotation * rest.rotation.conjugate(),
            posed.translation,
        )
    }
}

/// Moves the root of each of `frames`, which is at the origin, onto the ground under the `waist`.
///
/// The root turns evenly by as much as the waist has turned at the end. Following the waist's every
/// turn would swing it with each step, and flip it in a roll.
pub fn put_under_waist(frames: &mut [SampledPose], waist: BoneIndex) {
    let turn = whole_turn(frames, waist);
    let last = frames.len().saturating_sub(1).max(1);
    for (number, frame) in frames.iter_mut().enumerate() {
        let heading = Quat::from_rotation_y(turn * number as f32 / last as f32);
        let ground = frame.bones[waist].translation * Vec3A::new(1.0, 0.0, 1.0);
        frame.root = Transform::new(heading, ground);
        for bone in &mut frame.bones {
            *bone = bone.relative_to(frame.root);
        }
    }
}

/// How far the waist turns about Y from the first frame to the last, whole circles included.
fn whole_turn(frames: &[SampledPose], waist: BoneIndex) -> f32 {
    let [first, .., last] = frames else {
        return 0.0;
    };
    let mut summed = 0.0;
    for [before, after] in frames.array_windows() {
        summed += turn_about_y(before, after, waist);
    }
    // The sum drifts as the waist tilts, so it only says how many circles there were.
    let direct = turn_about_y(first, last, waist);
    let turn = direct + ((summed - direct) / TAU).round() * TAU;
    if turn.abs() > LARGEST_SWAY { turn } else { 0.0 }
}

fn turn_about_y(before: &SampledPose, after: &SampledPose, bone: BoneIndex) -> f32 {
    let change = after.bones[bone].rotation * before.bones[bone].rotation.conjugate();
    (2.0 * change.y.atan2(change.w) + PI).rem_euclid(TAU) - PI
}
