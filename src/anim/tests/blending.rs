use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Quat;

use super::*;
use crate::fixtures::{demo_clip, is_near};

const CHEST: BoneIndex = BoneIndex(2);
const RIGHT_HAND: BoneIndex = BoneIndex(12);
const LEFT_FOOT: BoneIndex = BoneIndex(15);

const MIDDLE: BoneIndex = BoneIndex(1);
const TIP: BoneIndex = BoneIndex(2);

fn figure() -> Arc<Figure> {
    Arc::new(Figure::new(three_bones(), None))
}

/// A clip that holds the middle one of three bones at `key`.
fn holding(figure: &Arc<Figure>, blend: Blend, key: Transform) -> BoundClip {
    let curves = vec![
        constant(CurveKind::Rotation, key.rotation),
        constant(CurveKind::Position, key.translation.extend(0.0)),
        constant(CurveKind::Scale, Vec4::X * key.scale),
    ];
    one_track(figure, Target::Bone(1), blend, curves)
}

/// The local transform of the middle bone, with `overlay` laid over `base` at `weight`.
fn layered(base: BoundClip, overlay: BoundClip, weight: f32) -> Transform {
    let figure = base.figure.clone();
    let motion = Layered {
        base: Arc::new(base),
        overlay,
        mask: Some(vec![weight; figure.chains.len()].into()),
    };
    figure.skeleton.local_space(&bones_at(&motion, 0.0), MIDDLE)
}

#[test]
fn a_layered_arm_keeps_its_place_on_the_chest_of_the_clip_below() {
    let run = demo_clip("demo_run_lp");
    let wave = demo_clip("demo_wave");
    let layered = Layered {
        base: run.clone(),
        overlay: BoundClip::new(wave.clip.clone(), run.figure.clone()),
        mask: run.figure.mask("RArm"),
    };
    let both = bones_at(&layered, 0.7);
    let running = bones_at(&*run, 0.7);
    let waving = bones_at(&*wave, 0.7);
    let on_chest = |bones: &PerBone<Transform>| bones[RIGHT_HAND].relative_to(bones[CHEST]);
    let drift = on_chest(&both).translation - on_chest(&waving).translation;
    assert!(drift.length() < 1e-3);
    assert!(is_near(both[LEFT_FOOT], running[LEFT_FOOT], 1e-4));
}

#[test]
fn how_a_track_applies_does_not_depend_on_how_it_finds_its_bone() {
    let figure = figure();
    let by_hash = [0, 1, 2].map(Target::Bone);
    let by_position = [0, 1, 2].map(Target::Node);
    for targets in [by_hash, by_position] {
        for (blend, tip_x) in [(Blend::Replace, 0.0), (Blend::AddToRest, 2.0)] {
            let mut clip = Clip::default();
            for target in targets.clone() {
                let up = constant(CurveKind::Position, Vec4::Y);
                clip.add_track(String::new(), target, blend, [up]);
            }
            let bound = BoundClip::new(Arc::new(clip), figure.clone());
            assert_at(bones_at(&bound, 0.0)[TIP], [tip_x, 3.0, 0.0]);
        }
    }
}

#[test]
fn an_additive_layer_goes_on_the_layer_below_in_the_space_of_the_parent() {
    let figure = figure();
    let below = Transform {
        rotation: Quat::from_rotation_x(1.0),
        translation: Vec3A::X * 3.0,
        scale: 2.0,
    };
    let difference = Transform {
        rotation: Quat::from_rotation_z(FRAC_PI_2),
        translation: Vec3A::Y,
        scale: 3.0,
    };
    let at_weight = |weight: f32| {
        let base = holding(&figure, Blend::Replace, below);
        layered(base, holding(&figure, Blend::Additive, difference), weight)
    };

    for (weight, angle, scale) in [
        (0.0, 0.0, 2.0),
        (0.5, FRAC_PI_4, 4.0),
        (1.0, FRAC_PI_2, 6.0),
    ] {
        let expected = Transform::new(
            Quat::from_rotation_z(angle) * below.rotation,
            Vec3A::new(3.0, weight, 0.0),
        );
        assert!(is_near(at_weight(weight), expected, 1e-5), "{weight}");
        assert_eq!(at_weight(weight).scale, scale);
    }
}

#[test]
fn additive_layers_add_up_and_leave_nothing_for_the_next_frame() {
    let figure = figure();
    let up = || holding(&figure, Blend::Additive, Transform::at(Vec3A::Y));
    let motion = Layered {
        base: Arc::new(up()),
        overlay: up(),
        mask: None,
    };
    let mut pose = Pose::default();
    for time in [0.0, 0.5] {
        pose.solve(&motion, time, &PoseOptions::default());
        assert_at(pose.bones[TIP], [2.0, 2.0, 0.0]);
    }
}

#[test]
fn an_additive_clip_alone_goes_on_the_rest_pose() {
    let turn = Transform::turned(Quat::from_rotation_z(FRAC_PI_2));
    let bones = bones_at(&holding(&figure(), Blend::Additive, turn), 0.0);
    assert_at(bones[TIP], [1.0, 1.0, 0.0]);
}

#[test]
fn a_cross_fade_blends_scale() {
    let figure = figure();
    let scaled = |scale: f32| {
        let key = Transform {
            scale,
            ..Transform::IDENTITY
        };
        holding(&figure, Blend::AddToRest, key)
    };
    assert_eq!(layered(scaled(1.0), scaled(3.0), 0.25).scale, 1.5);
}
