//! Each rule of a `.frdv`, from its bytes to a pose.

use glam::{Quat, Vec3, Vec3A, Vec4};

use crate::anim::Transform;
use crate::fixtures::fox::{ClipKind, UnitSpec, fmdl, frdv, gani};
use crate::fixtures::scenes::{FRAMES, last_place, root_unit};
use crate::fixtures::{Scratch, is_near, open_sound};
use crate::formats::fox::frdv::Driver;
use crate::formats::fox::tracks::SegmentKind::Rotation;

const PUSH: i16 = 1;
const SHARE: i16 = 2;
const TWIST: i16 = 7;
const SWING: i16 = 11;
const TWIST_AND_SLIDE: i16 = 12;
const CROSS_SWING: i16 = 13;
const UNKNOWN: i16 = 14;
const MIRROR: i16 = 22;

const HELPER_OFFSET: Vec3A = Vec3A::new(0.5, 0.25, 0.0);

fn turn(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_axis_angle(axis, degrees.to_radians())
}

/// Makes a rule of half weight that watches an arm along x, and turns or slides on z.
fn rule(operation: i16) -> Driver {
    Driver {
        operation,
        bone: 2,
        source: 1,
        parent: 0,
        reference: 0,
        weight: 0.5,
        limits: [-90.0, 90.0],
        axis: 2,
        slide_factor: 0.0,
        slide_limits: [-9.0, 9.0],
        slide_axis: 2,
        along: [1.0, 0.0, 0.0],
        across: [0.0, 1.0, 0.0],
    }
}

fn sliding_rule(operation: i16) -> Driver {
    Driver {
        slide_factor: 4.0,
        ..rule(operation)
    }
}

fn limited_rule(operation: i16, limits: [f32; 2]) -> Driver {
    Driver {
        limits,
        ..rule(operation)
    }
}

/// Checks how `driver` turns and slides its bone when the arm is turned by `arm`.
#[track_caller]
fn assert_helper(driver: Driver, arm: Quat, rotation: Quat, slide: f32) {
    let scratch = Scratch::new();
    let bones = [
        ("body".into(), -1, Vec3::ZERO),
        ("arm".into(), 0, Vec3::X),
        ("helper".into(), 0, HELPER_OFFSET.into()),
    ];
    scratch.write("a.fmdl", fmdl(&bones));
    scratch.write("a.frdv", frdv(&[driver]));
    let arm = UnitSpec::ramp("arm", FRAMES, &[(Rotation, Vec4::W, arm.into())]);
    let clip = scratch.write(
        "a.gani",
        gani(&[root_unit(), arm], FRAMES, ClipKind::MgsvBones),
    );

    let helper = last_place(&open_sound(&[clip]), 2);
    let expected = Transform::new(rotation, HELPER_OFFSET + Vec3A::Z * slide);
    assert!(is_near(helper, expected, 1e-3), "{helper:?}");
}

#[test]
fn a_push_bone_slides_by_the_angle_within_its_limits() {
    let arm = turn(Vec3::Y, 10.0);
    assert_helper(rule(PUSH), arm, Quat::IDENTITY, 0.5);
    assert_helper(limited_rule(PUSH, [0.0, 2.0]), arm, Quat::IDENTITY, 0.2);
}

#[test]
fn a_share_bone_takes_part_of_the_rotation_either_way() {
    let arm = turn(Vec3::Y, 80.0);
    let backwards = Driver {
        weight: -0.25,
        ..rule(SHARE)
    };
    assert_helper(rule(SHARE), arm, turn(Vec3::Y, 40.0), 0.0);
    assert_helper(backwards, arm, turn(Vec3::Y, -20.0), 0.0);
}

#[test]
fn a_twist_bone_ignores_the_swing_and_may_slide_with_it() {
    let arm = turn(Vec3::Z, 30.0) * turn(Vec3::X, 60.0);
    let half_twist = turn(Vec3::X, 30.0);
    assert_helper(sliding_rule(TWIST), arm, half_twist, 0.0);
    assert_helper(sliding_rule(TWIST_AND_SLIDE), arm, half_twist, 0.2);
}

#[test]
fn a_swing_bone_follows_only_the_swing_towards_its_direction() {
    let limited = limited_rule(SWING, [-10.0, 10.0]);
    assert_helper(rule(SWING), turn(Vec3::Z, -60.0), turn(Vec3::Z, -30.0), 0.0);
    assert_helper(rule(SWING), turn(Vec3::Y, 60.0), Quat::IDENTITY, 0.0);
    assert_helper(limited, turn(Vec3::Z, 60.0), turn(Vec3::Z, 10.0), 0.0);
}

#[test]
fn a_cross_swing_bone_follows_only_the_other_swing() {
    for degrees in [60.0, -60.0] {
        let half = turn(Vec3::Z, degrees / 2.0);
        assert_helper(rule(CROSS_SWING), turn(Vec3::Y, degrees), half, 0.0);
    }
    let arm = turn(Vec3::Z, 30.0);
    assert_helper(sliding_rule(CROSS_SWING), arm, Quat::IDENTITY, 0.2);
}

#[test]
fn a_mirror_bone_copies_the_other_side() {
    let arm = turn(Vec3::Z, 40.0) * turn(Vec3::X, 10.0);
    let mirrored = turn(Vec3::Z, -40.0) * turn(Vec3::X, 10.0);
    assert_helper(rule(MIRROR), arm, mirrored, 0.0);
}

#[test]
fn an_unknown_rule_does_nothing() {
    assert_helper(rule(UNKNOWN), turn(Vec3::Z, 40.0), Quat::IDENTITY, 0.0);
}
