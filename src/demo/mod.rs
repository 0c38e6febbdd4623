//! Generates `assets/demo.mtar`. After a change here, run the tests once with `GANIVIEW_WRITE_DEMO=1` to rewrite it.

mod body;
mod gait;
mod pack;

use std::f32::consts::TAU;

use body::{Arm, Body};
use gait::{Gait, smooth};
use glam::{Quat, Vec3};
use pack::DemoClip;

use crate::families::{DEMO_ARCHIVE, DEMO_CLIPS};

/// Breathing and shifting weight; `phase` runs from 0 to 1.
fn idle(phase: f32) -> Body {
    let (sway, breath) = ((TAU * phase).sin(), 0.5 - 0.5 * (2.0 * TAU * phase).cos());
    let mut body = Body::standing();
    body.waist += Vec3::new(0.018 * sway, -0.004 * sway * sway, 0.0);
    body.hips = Quat::from_rotation_z(0.02 * sway);
    body.chest = Quat::from_rotation_x(-0.025 * breath) * Quat::from_rotation_z(-0.012 * sway);
    body.head = Quat::from_rotation_y(0.22 * sway.powi(3)) * Quat::from_rotation_x(0.02 * breath);
    body.arms = [sway, -sway].map(|sway| Arm::hanging(0.02 * sway, 0.03 * breath));
    body
}

fn wave(phase: f32) -> Body {
    let raised = smooth(0.0, 0.22, phase) - smooth(0.76, 1.0, phase);
    let flutter =
        (TAU * 5.0 * (phase - 0.2)).sin() * (smooth(0.15, 0.28, phase) - smooth(0.68, 0.8, phase));
    let mut body = Body::standing();
    let up = Quat::from_rotation_y(-0.45)
        * Quat::from_rotation_z(-0.12 + 0.04 * flutter)
        * Quat::from_rotation_x(-1.45);
    let arm = &mut body.arms[1];
    // The elbow leads, as it does in a person.
    arm.elbow +=
        (1.6 - arm.elbow) * (smooth(0.0, 0.15, phase) - smooth(0.82, 1.0, phase)) + 0.33 * flutter;
    (arm.upper, arm.shrug, arm.wrist, arm.curl) = (
        arm.upper.slerp(up, raised),
        arm.shrug + 0.22 * raised,
        0.25 * flutter,
        arm.curl * (1.0 - raised),
    );
    body.waist.x += 0.025 * raised;
    body.hips = Quat::from_rotation_z(0.025 * raised);
    body.chest = Quat::from_rotation_z(-0.05 * raised) * Quat::from_rotation_y(0.08 * raised);
    body.head = Quat::from_rotation_z(0.07 * raised);
    body
}

fn generate() -> Vec<u8> {
    let still = |frames: u32, loops: bool, pose: fn(f32) -> Body| DemoClip {
        bodies: (0..=frames)
            .map(|frame| pose(frame as f32 / frames as f32))
            .collect(),
        loops,
        events: Vec::new(),
        has_hand_point: !loops,
    };
    let clips = [
        still(240, true, idle),
        Gait::walk_start().clip(),
        Gait::walk().clip(),
        Gait::walk_stop().clip(),
        Gait::run().clip(),
        still(168, false, wave),
    ];
    pack::archive(DEMO_CLIPS.into_iter().zip(clips))
}

#[test]
fn the_embedded_archive_is_what_the_generator_makes() {
    let generated = generate();
    if std::env::var_os("GANIVIEW_WRITE_DEMO").is_some() {
        std::fs::write(
            concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo.mtar"),
            &generated,
        )
        .unwrap();
    }
    assert!(
        generated == DEMO_ARCHIVE,
        "assets/demo.mtar differs from the generator's output"
    );
}
