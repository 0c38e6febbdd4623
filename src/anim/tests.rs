//! Tests of whole poses, on the demo's human and on skeletons of a few bones.

mod blending;
mod curves;
mod joint_layers;
mod posing;
mod validation;

use std::sync::Arc;

use glam::{Vec3A, Vec4};

use super::*;

/// A bone whose hash is `hash`, at `x` along from its parent.
fn bone(hash: u32, parent: Option<usize>, x: f32) -> Bone {
    let rest = Transform::at(Vec3A::X * x);
    Bone::new(String::new(), Some(hash), parent.map(BoneIndex), rest)
}

/// Three bones in a row along x, a unit apart, whose hashes are 0, 1 and 2.
fn three_bones() -> Skeleton {
    let bones = vec![
        bone(0, None, 0.0),
        bone(1, Some(0), 1.0),
        bone(2, Some(1), 1.0),
    ];
    Skeleton::new(bones).unwrap()
}

fn constant(kind: CurveKind, value: impl Into<Vec4>) -> Curve {
    Curve::new(kind, vec![0.0], vec![value.into()])
}

/// A clip of one second and one track, bound to `figure`.
fn one_track(figure: &Arc<Figure>, target: Target, blend: Blend, curves: Vec<Curve>) -> BoundClip {
    let mut clip = Clip {
        timing: Timing::of_frames(30, 30.0, false),
        ..Clip::default()
    };
    clip.add_track(String::new(), target, blend, curves);
    BoundClip::new(Arc::new(clip), figure.clone())
}

fn bones_at(motion: &dyn Motion, time: f32) -> PerBone<Transform> {
    Pose::of(motion, time, &PoseOptions::default()).bones
}

#[track_caller]
fn assert_at(bone: Transform, expected: [f32; 3]) {
    let is_there = bone.translation.abs_diff_eq(expected.into(), 1e-5);
    assert!(is_there, "{} is not {expected:?}", bone.translation);
}

/// A rule that makes `bone` the reflection of bone 1. Both hang from bone 0.
fn mirror_help_bone(bone: usize) -> HelpBone {
    HelpBone {
        rule: HelpRule::Mirror,
        bone: BoneIndex(bone),
        parent: Some(BoneIndex(0)),
        source: BoneIndex(1),
        reference: Some(BoneIndex(0)),
        weight: 1.0,
        limits: [0.0; 2],
        axis: Vec3A::X,
        along: Vec3A::X,
        across: Vec3A::X,
        slide: None,
    }
}
