//! Help bone rules and PES skeleton files, from their bytes to a pose.

use super::binding::{first_vertex, pes_clip, skeleton_name};
use super::*;
use crate::anim::Transform;
use crate::families::fox::built_in::PES;
use crate::fixtures::fox::{ask, bones_of, frdv, skl};
use crate::fixtures::is_near;
use crate::formats::fox::frdv::Driver;

const HELPER_OFFSET: Vec3A = Vec3A::new(0.5, 0.25, 0.0);

fn turn(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_axis_angle(axis, degrees.to_radians())
}

/// A rule of half weight that watches an arm along x, and turns about z.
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

/// Checks where `driver` puts its bone when the arm is turned by `arm`.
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
    let units = [
        root_unit(),
        UnitSpec::ramp("arm", 10, &[(Rotation, Vec4::W, arm.into())]),
    ];
    let helper = last_pose(&open_sound(&[
        scratch.write("a.gani", gani(&units, 10, false, false))
    ]))
    .bones[BoneIndex(2)];
    assert!(
        is_near(
            helper,
            Transform::new(rotation, HELPER_OFFSET + Vec3A::Z * slide),
            1e-3
        ),
        "{helper:?}"
    );
}

#[test]
fn a_push_bone_slides_by_the_angle_within_its_limits() {
    assert_helper(rule(1), turn(Vec3::Y, 10.0), Quat::IDENTITY, 0.5);
    assert_helper(
        Driver {
            limits: [0.0, 2.0],
            ..rule(1)
        },
        turn(Vec3::Y, 10.0),
        Quat::IDENTITY,
        0.2,
    );
}

#[test]
fn a_share_bone_takes_part_of_the_rotation_either_way() {
    assert_helper(rule(2), turn(Vec3::Y, 80.0), turn(Vec3::Y, 40.0), 0.0);
    assert_helper(
        Driver {
            weight: -0.25,
            ..rule(2)
        },
        turn(Vec3::Y, 80.0),
        turn(Vec3::Y, -20.0),
        0.0,
    );
}

#[test]
fn a_twist_bone_ignores_the_swing_and_may_slide_with_it() {
    let arm = turn(Vec3::Z, 30.0) * turn(Vec3::X, 60.0);
    assert_helper(
        Driver {
            slide_factor: 4.0,
            ..rule(7)
        },
        arm,
        turn(Vec3::X, 30.0),
        0.0,
    );
    assert_helper(
        Driver {
            slide_factor: 4.0,
            ..rule(12)
        },
        arm,
        turn(Vec3::X, 30.0),
        0.2,
    );
}

#[test]
fn a_swing_bone_follows_only_the_swing_towards_its_direction() {
    assert_helper(rule(11), turn(Vec3::Z, -60.0), turn(Vec3::Z, -30.0), 0.0);
    assert_helper(rule(11), turn(Vec3::Y, 60.0), Quat::IDENTITY, 0.0);
    assert_helper(
        Driver {
            limits: [-10.0, 10.0],
            ..rule(11)
        },
        turn(Vec3::Z, 60.0),
        turn(Vec3::Z, 10.0),
        0.0,
    );
}

#[test]
fn a_cross_swing_bone_follows_only_the_other_swing() {
    assert_helper(rule(13), turn(Vec3::Y, 60.0), turn(Vec3::Z, 30.0), 0.0);
    assert_helper(rule(13), turn(Vec3::Y, -60.0), turn(Vec3::Z, -30.0), 0.0);
    assert_helper(
        Driver {
            slide_factor: 4.0,
            ..rule(13)
        },
        turn(Vec3::Z, 30.0),
        Quat::IDENTITY,
        0.2,
    );
}

#[test]
fn a_mirror_bone_copies_the_other_side_and_an_unknown_rule_does_nothing() {
    assert_helper(
        rule(22),
        turn(Vec3::Z, 40.0) * turn(Vec3::X, 10.0),
        turn(Vec3::Z, -40.0) * turn(Vec3::X, 10.0),
        0.0,
    );
    assert_helper(rule(14), turn(Vec3::Z, 40.0), Quat::IDENTITY, 0.0);
}

#[test]
fn a_pes_clip_plays_on_an_ask_of_either_version() {
    let scratch = Scratch::new();
    let clip = scratch.write("run.gani", pes_clip());
    for version in [1, 2] {
        let library = open_sound(&[
            clip.clone(),
            scratch.write("tall.ask", ask(version, &bones_of(&PES.skeleton, 2.0))),
        ]);
        assert_eq!(skeleton_name(&library), "tall.ask");
        assert_eq!(
            first(&library)
                .character
                .figure
                .skeleton
                .name(BoneIndex(11)),
            "sk_head"
        );
        assert!(
            (last_pose(&library).bones[BoneIndex(11)].translation.y - (2.0 * 1.640056 + 0.25))
                .abs()
                < 1e-3
        );
    }
    assert!(only_error(&[scratch.write("new.ask", ask(3, &[]))]).contains("version is 3"));
}

#[test]
fn a_skl_says_where_the_bones_are_in_a_pes_mesh() {
    let scratch = Scratch::new();
    let head = Vec3::new(0.0, 1.64, 0.05);
    let files = [
        scratch.write("run.gani", pes_clip()),
        scratch.write("hat.fmdl", fmdl(&[("sk_head".into(), -1, head)])),
    ];
    let without = first_vertex(&open_sound(&files));
    scratch.write("hat.skl", skl(&[("sk_head", head - Vec3::Y * 0.1)]));
    assert!(first_vertex(&open_sound(&files)).abs_diff_eq(without + Vec3::Y * 0.1, 1e-4));
    assert!(
        only_error(&[scratch.write("cut.skl", &skl(&[("sk_head", head)])[..30])])
            .contains("cut short")
    );
}
