use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use proptest::prelude::*;

use super::*;
use crate::analysis::Fit;
use crate::families::DEMO_CLIPS;
use crate::fixtures::{any_rotation, demo_clip, is_near, seeded};

const LEFT_HAND: BoneIndex = BoneIndex(8);
const RIGHT_FOREARM: BoneIndex = BoneIndex(11);
const RIGHT_HAND: BoneIndex = BoneIndex(12);

#[test]
fn demo_limbs_reach_their_targets() {
    for bound in DEMO_CLIPS.map(demo_clip) {
        let fit = Fit::of(&bound);
        assert_eq!(fit.bones_driven, 53);
        assert_eq!(fit.curves_unused, 0);
        assert_eq!(fit.limbs_short, 0, "{fit:?}");
    }
}

#[test]
fn root_modes_place_the_same_pose() {
    let start = demo_clip("demo_walk_st");
    let root_z = |root: RootMode, time: f32| {
        let options = PoseOptions {
            root,
            ..PoseOptions::default()
        };
        Pose::of(&*start, time, &options).root.translation.z
    };
    assert_eq!(root_z(RootMode::InPlace, 9.0), 0.0);
    assert_eq!(root_z(RootMode::Origin, 0.0), 0.0);
    assert_eq!(root_z(RootMode::Authored, 9.0), 0.0);
    let travelled = root_z(RootMode::Origin, 9.0);
    assert!(travelled > 1.0);
    assert_eq!(travelled, -root_z(RootMode::Authored, 0.0));
}

#[test]
fn a_muted_chain_rests_relative_to_its_parent() {
    let wave = demo_clip("demo_wave");
    let options = PoseOptions {
        chain_weights: wave.figure.mask("Lower").unwrap(),
        ..PoseOptions::default()
    };
    let pose = Pose::of(&*wave, 1.4, &options);
    let skeleton = &wave.figure.skeleton;
    let local = skeleton.local_space(&pose.bones, RIGHT_FOREARM);
    assert!(is_near(local, skeleton.bones()[RIGHT_FOREARM].rest, 1e-5));
}

#[test]
fn a_mirror_help_bone_copies_the_other_wing_and_carries_its_children() {
    let bones = vec![
        bone(0, None, 0.0),
        bone(1, Some(0), 1.0),
        bone(2, Some(0), -1.0),
        bone(3, Some(2), -1.0),
    ];
    let mut figure = Figure::new(Skeleton::new(bones).unwrap(), None);
    figure.add_help_bones(&[mirror_help_bone(2)]).unwrap();
    let raised = constant(CurveKind::Rotation, Quat::from_rotation_z(FRAC_PI_2));
    let flap = one_track(
        &Arc::new(figure),
        Target::Bone(1),
        Blend::AddToRest,
        vec![raised],
    );
    assert_at(bones_at(&flap, 0.0)[BoneIndex(3)], [-1.0, 1.0, 0.0]);
}

#[test]
fn a_scale_curve_grows_a_bone_its_children_and_its_skin() {
    let figure = Arc::new(Figure::new(three_bones(), None));
    let keys = vec![Vec4::X, Vec4::X * 5.0];
    let growth = Curve::new(CurveKind::Scale, vec![0.0, 1.0], keys);
    let clip = one_track(&figure, Target::Bone(1), Blend::Replace, vec![growth]);
    let bones = bones_at(&clip, 0.5);
    assert_at(bones[BoneIndex(1)], [1.0, 0.0, 0.0]);
    assert_at(bones[BoneIndex(2)], [4.0, 0.0, 0.0]);
    assert_eq!(bones[BoneIndex(2)].scale, 3.0);
    assert_eq!(figure.skeleton.local_space(&bones, BoneIndex(2)).scale, 1.0);

    let joint = Joint {
        bone: Some(BoneIndex(1)),
        inverse_bind: Transform::at(Vec3A::NEG_X).matrix(),
    };
    let vertex = Vertex::rigid(Vec3::new(1.0, 1.0, 0.0), Vec3::Y, 0);
    let skinned = vertex.skinned(&[joint.skin_matrix(&bones)]);
    assert_eq!(skinned, Vec3::new(1.0, 3.0, 0.0));
}

#[test]
fn a_bone_scaled_to_nothing_can_still_be_mirrored() {
    let figure = Arc::new(Figure::new(three_bones(), None));
    let vanish = constant(CurveKind::Scale, Vec4::ZERO);
    let clip = one_track(&figure, Target::Bone(1), Blend::AddToRest, vec![vanish]);
    let options = PoseOptions {
        mirror: true,
        ..PoseOptions::default()
    };
    assert!(Pose::of(&clip, 0.0, &options).is_finite());
}

#[test]
fn a_scale_in_the_rest_pose_holds_without_a_clip() {
    let mut bones = three_bones().bones().raw.to_vec();
    bones[0].rest.scale = 2.0;
    let figure = Arc::new(Figure::new(Skeleton::new(bones).unwrap(), None));
    let still = BoundClip::new(Arc::default(), figure.clone());
    assert_eq!(bones_at(&still, 0.0).raw, figure.skeleton.rest_pose().raw);
    assert_at(figure.skeleton.model_space(BoneIndex(2)), [4.0, 0.0, 0.0]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..seeded() })]

    #[test]
    fn mirroring_swaps_sides_and_twice_is_the_identity(
        name in prop::sample::select(&DEMO_CLIPS[..]),
        time in 0f32..2.0,
    ) {
        let bound = demo_clip(name);
        let plain = bones_at(&*bound, time);
        let options = PoseOptions { mirror: true, ..PoseOptions::default() };
        let mut mirrored = Pose::of(&*bound, time, &options);
        prop_assert!(is_near(mirrored.bones[LEFT_HAND], plain[RIGHT_HAND].mirrored(), 1e-4));
        mirrored.mirror(&bound.figure);
        for (twice_mirrored, original) in mirrored.bones.iter().zip(&plain) {
            prop_assert!(is_near(*twice_mirrored, *original, 1e-4));
        }
    }

    #[test]
    fn scaled_transforms_multiply_and_invert_like_their_matrices(
        rotations in prop::array::uniform2(any_rotation()),
        scale in 0.2f32..5.0,
    ) {
        let parent = Transform { rotation: rotations[0], translation: Vec3A::Y, scale };
        let child = Transform { rotation: rotations[1], translation: Vec3A::ONE, scale: 0.5 };
        let product = parent * child;
        prop_assert!(product.matrix().abs_diff_eq(parent.matrix() * child.matrix(), 1e-4));
        prop_assert!(parent.inverse().matrix().abs_diff_eq(parent.matrix().inverse(), 1e-4));
        prop_assert!(product.relative_to(parent).matrix().abs_diff_eq(child.matrix(), 1e-4));
    }
}
