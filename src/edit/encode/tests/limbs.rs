//! The edges of inverting IK.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3, Vec3A};

use super::support::{animate, bone_named, encoded, human, playable, poses_of, written_faithfully};
use crate::anim::{Goal, Pose, PoseOptions};
use crate::formats::fox::streams::Tracks;

const LEFT_ARM: usize = 6;
const LEFT_LEG: usize = 10;

fn pole_keys(tracks: &Tracks, unit: usize) -> Vec<Quat> {
    let unit = &tracks.units[unit];
    let keys = unit.streams.last().unwrap().keys(unit.flags, tracks.frames);
    keys.values.into_iter().map(Quat::from_vec4).collect()
}

#[test]
fn a_straight_limb_keeps_its_roll() {
    let motion = animate(&human(), 90, |frame, posing| {
        posing.root.translation = Vec3A::new(40.0, 0.0, 0.03 * frame);
        posing.bone("SKL_002_CHEST").rotation = Quat::from_rotation_y((frame / 9.0).sin());
        posing.bone("SKL_011_LUARM").rotation = Quat::from_rotation_x(frame / 30.0);
    });
    let clip = written_faithfully(&motion);
    assert!(clip.accuracy.angle.amount < 0.3);
}

#[test]
fn a_nearly_straight_limb_keeps_its_joint_in_place() {
    written_faithfully(&animate(&human(), 120, |frame, posing| {
        let bend = 0.03 * (1.0 + (frame / 7.0).sin());
        posing.bone("SKL_000_WAIST").translation.y = 1.0 + 0.05 * (frame / 11.0).sin();
        posing.bone("SKL_000_WAIST").rotation = Quat::from_rotation_z(0.3 * (frame / 13.0).sin());
        posing.bone("SKL_031_LLEG").rotation = Quat::from_rotation_x(bend);
        posing.bone("SKL_012_LFARM").rotation = Quat::from_rotation_y(-bend);
    }));
}

#[test]
fn a_pole_on_negative_x_is_a_half_turn_about_y() {
    // The arm points backwards, and the elbow towards the right.
    let motion = animate(&human(), 4, |_, posing| {
        posing.bone("SKL_011_LUARM").rotation = Quat::from_rotation_y(FRAC_PI_2);
    });
    let poles = pole_keys(&written_faithfully(&motion).tracks, LEFT_ARM);
    assert!((poles[0] * Vec3::X).abs_diff_eq(Vec3::NEG_X, 1e-3));
    assert!(poles[0].y.abs() > 0.9999);
}

#[test]
fn a_pole_that_passes_negative_x_holds_between_frames_too() {
    let figure = human();
    let swinging = |frames: u32| {
        animate(&figure, frames, |frame, posing| {
            let turn = -PI * frame / frames as f32;
            posing.bone("SKL_030_LTHIGH").rotation =
                Quat::from_rotation_y(turn) * Quat::from_rotation_x(-0.445);
            posing.bone("SKL_031_LLEG").rotation = Quat::from_rotation_x(0.8);
        })
    };
    let tracks = written_faithfully(&swinging(60)).tracks;
    assert!(
        pole_keys(&tracks, LEFT_LEG)
            .iter()
            .all(|pole| pole.x == 0.0)
    );

    let clip = playable(&tracks, &figure);
    let knee = bone_named(&figure.skeleton, "SKL_031_LLEG");
    for (half_frame, wanted) in swinging(120).frames.iter().enumerate() {
        let time = clip.clip.timing.time_of(half_frame as f32 / 2.0);
        let got = Pose::of(&clip, time, &PoseOptions::default()).bones[knee];
        assert!(got.translation.distance(wanted.bones[knee].translation) < 0.004);
    }
}

#[test]
fn a_limb_that_bends_off_its_hinge_still_lands_its_joint() {
    let figure = human();
    let motion = animate(&figure, 3, |_, posing| {
        let slanted = Vec3::new(0.0, -1.0, 0.5).normalize();
        posing.bone("SKL_012_LFARM").rotation = Quat::from_axis_angle(slanted, 1.0);
    });
    let accuracy = encoded(&motion).accuracy;
    assert!(accuracy.distance.amount < 0.001);
    assert!(accuracy.losses[0].contains("other bend of SKL_011_LUARM, SKL_012_LFARM is lost"));
}

#[test]
fn a_target_out_of_reach_stays_as_far_out() {
    let figure = human();
    let mut motion = animate(&figure, 3, |_, _| {});
    let elbow = bone_named(&figure.skeleton, "SKL_012_LFARM");
    for pose in &mut motion.frames {
        pose.goals.push(Goal {
            bone: elbow,
            shortfall: 0.07,
            ..Goal::default()
        });
    }
    let tracks = written_faithfully(&motion).tracks;
    let shortfall = poses_of(&playable(&tracks, &figure))[2].shortfall(elbow);
    assert!((shortfall - 0.07).abs() < 1e-4);
}
