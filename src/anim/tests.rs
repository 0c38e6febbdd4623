use std::sync::Arc;

use glam::{Quat, Vec3A, Vec4};
use proptest::prelude::*;

use super::*;
use crate::families::DEMO_CLIPS;
use crate::fixtures::{demo_clip, is_near, seeded};

const LEFT_HAND: usize = 8;
const RIGHT_HAND: usize = 12;
const LEFT_FOOT: usize = 15;

#[test]
fn demo_limbs_reach_their_targets() {
    for bound in DEMO_CLIPS.map(demo_clip) {
        let fit = crate::library::Fit::of(&bound);
        assert_eq!(
            (fit.bones_driven, fit.curves_unused, fit.limbs_short),
            (53, 0, 0),
            "{fit:?}"
        );
    }
}

#[test]
fn root_modes_place_the_same_pose() {
    let start = demo_clip("demo_walk_st");
    let z = |root: RootMode, time: f32| {
        Pose::of(
            &*start,
            time,
            &PoseOptions {
                root,
                ..PoseOptions::default()
            },
        )
        .root
        .translation
        .z
    };
    assert_eq!(
        [
            z(RootMode::InPlace, 9.0),
            z(RootMode::Origin, 0.0),
            z(RootMode::Authored, 9.0)
        ],
        [0.0; 3]
    );
    assert!(
        z(RootMode::Origin, 9.0) > 1.0 && z(RootMode::Origin, 9.0) == -z(RootMode::Authored, 0.0)
    );
}

#[test]
fn a_muted_chain_rests_relative_to_its_parent() {
    let wave = demo_clip("demo_wave");
    let pose = Pose::of(
        &*wave,
        1.4,
        &PoseOptions {
            chain_weights: wave.figure.mask("Lower").unwrap(),
            ..PoseOptions::default()
        },
    );
    assert!(is_near(
        wave.figure.skeleton.local_space(&pose.bones, 11),
        wave.figure.skeleton.bones()[11].rest,
        1e-5
    ));
}

#[test]
fn a_layered_arm_keeps_its_place_on_the_chest_of_the_clip_below() {
    let (run, wave) = (demo_clip("demo_run_lp"), demo_clip("demo_wave"));
    let layered = Layered {
        overlay: BoundClip::new(wave.clip.clone(), run.figure.clone()),
        mask: run.figure.mask("RArm"),
        base: run.clone(),
    };
    let [both, running, waving] = [&layered as &dyn Motion, &*run, &*wave]
        .map(|motion| Pose::of(motion, 0.7, &PoseOptions::default()).bones);
    let on_chest = |bones: &[Transform]| bones[RIGHT_HAND].relative_to(bones[2]).translation;
    assert!(
        on_chest(&both).distance(on_chest(&waving)) < 1e-3
            && is_near(both[LEFT_FOOT], running[LEFT_FOOT], 1e-4)
    );
}

#[test]
fn equal_key_times_jump_and_hermite_keys_use_their_tangents() {
    let mut curve = Curve::new(
        CurveKind::Scalar,
        vec![0.0, 1.0, 1.0, 2.0],
        [0.0, 1.0, 5.0, 7.0].map(Vec4::splat).into(),
    );
    assert_eq!(
        [-1.0, 0.5, 1.0, 1.5, 9.0].map(|time| curve.sample(time).x),
        [0.0, 0.5, 5.0, 6.0, 7.0]
    );
    curve.interpolation = Interpolation::Hermite([4.0, 0.0, 0.0, 0.0].map(Vec4::splat).into());
    assert_eq!(curve.sample(0.5).x, 1.0);
}

#[test]
fn rotations_turn_at_an_even_speed_along_the_short_arc() {
    for angle in [0.01, 0.3, 0.63, 2.0] {
        let curve = Curve::new(
            CurveKind::Rotation,
            vec![0.0, 1.0],
            vec![Vec4::W, -Vec4::from(Quat::from_rotation_x(angle))],
        );
        assert!(
            curve
                .sample(0.2)
                .abs_diff_eq(Quat::from_rotation_x(0.2 * angle).into(), 1e-5),
            "{angle}"
        );
    }
}

#[test]
fn a_skeleton_refuses_cycles_and_missing_parents() {
    let of = |parents: &[usize]| {
        Skeleton::new(
            parents
                .iter()
                .map(|parent| Bone::new(String::new(), None, Some(*parent), Transform::IDENTITY))
                .collect(),
        )
    };
    assert_eq!(
        (of(&[1, 0]), of(&[5])),
        (
            Err(SkeletonError::Cycle(0)),
            Err(SkeletonError::NoSuchParent {
                bone: 0,
                parent: 5,
                count: 1
            })
        )
    );
}

#[test]
fn a_mirror_help_bone_copies_the_other_wing_and_carries_its_children() {
    let bone = |hash: u32, parent: Option<usize>, x: f32| {
        Bone::new(
            String::new(),
            Some(hash),
            parent,
            Transform::at(Vec3A::X * x),
        )
    };
    let skeleton = Skeleton::new(vec![
        bone(0, None, 0.0),
        bone(1, Some(0), 1.0),
        bone(2, Some(0), -1.0),
        bone(3, Some(2), -1.0),
    ])
    .unwrap();
    let (parent, x) = (Some(0), Vec3A::X);
    let helper = HelpBone {
        rule: HelpRule::Mirror,
        bone: 2,
        parent,
        source: 1,
        reference: parent,
        weight: 1.0,
        limits: [0.0; 2],
        axis: x,
        along: x,
        across: x,
        slide: None,
    };
    let mut clip = Clip::default();
    clip.add_track(
        String::new(),
        Target::Bone(1),
        [Curve::new(
            CurveKind::Rotation,
            vec![0.0],
            vec![Quat::from_rotation_z(90f32.to_radians()).into()],
        )],
    );
    let pose = Pose::of(
        &BoundClip::new(
            Arc::new(clip),
            Arc::new(Figure::new(skeleton, None, vec![helper])),
        ),
        0.0,
        &PoseOptions::default(),
    );
    assert!(
        pose.bones[3]
            .translation
            .abs_diff_eq(Vec3A::new(-1.0, 1.0, 0.0), 1e-5)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..seeded() })]

    #[test]
    fn mirroring_swaps_sides_and_twice_is_the_identity(name in prop::sample::select(&DEMO_CLIPS[..]), time in 0f32..2.0) {
        let bound = demo_clip(name);
        let plain = Pose::of(&*bound, time, &PoseOptions::default());
        let mut mirrored = Pose::of(&*bound, time, &PoseOptions { mirror: true, ..PoseOptions::default() });
        prop_assert!(is_near(mirrored.bones[LEFT_HAND], plain.bones[RIGHT_HAND].mirrored(), 1e-4));
        mirrored.mirror(&bound.figure);
        prop_assert!(mirrored.bones.iter().zip(&plain.bones).all(|(a, b)| is_near(*a, *b, 1e-4)));
    }
}
