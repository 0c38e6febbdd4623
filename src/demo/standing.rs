//! The clips in which the figure stands still.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::body::{Arm, Body};
use super::easing::smooth;
use super::pack::DemoClip;

const IDLE_FRAMES: u32 = 240;
const WAVE_FRAMES: u32 = 168;

/// A loop of breathing and shifting weight.
pub fn idle() -> DemoClip {
    DemoClip {
        bodies: sample(IDLE_FRAMES, idling),
        loops: true,
        events: Vec::new(),
        has_hand_point: false,
    }
}

/// A wave of the right hand.
pub fn wave() -> DemoClip {
    DemoClip {
        bodies: sample(WAVE_FRAMES, waving),
        loops: false,
        events: Vec::new(),
        has_hand_point: true,
    }
}

/// A body for each frame, from a function of a phase that runs from 0 to 1.
fn sample(frames: u32, body_at: fn(f32) -> Body) -> Vec<Body> {
    (0..=frames)
        .map(|frame| body_at(frame as f32 / frames as f32))
        .collect()
}

fn idling(phase: f32) -> Body {
    let sway = (TAU * phase).sin();
    let breath = 0.5 - 0.5 * (2.0 * TAU * phase).cos();
    let mut body = Body::standing();
    body.waist += Vec3::new(0.018 * sway, -0.004 * sway * sway, 0.0);
    body.hips = Quat::from_rotation_z(0.02 * sway);
    body.chest = Quat::from_rotation_x(-0.025 * breath) * Quat::from_rotation_z(-0.012 * sway);
    body.head = Quat::from_rotation_y(0.22 * sway.powi(3)) * Quat::from_rotation_x(0.02 * breath);
    body.arms = [sway, -sway].map(|sway| Arm::hanging(0.02 * sway, 0.03 * breath));
    body
}

fn waving(phase: f32) -> Body {
    // Each of these eases in, stays at 1 and eases out again.
    let raised = smooth(0.0, 0.22, phase) - smooth(0.76, 1.0, phase);
    let fluttering = smooth(0.15, 0.28, phase) - smooth(0.68, 0.8, phase);
    // The elbow leads, as it does in a person.
    let bent = smooth(0.0, 0.15, phase) - smooth(0.82, 1.0, phase);
    let flutter = (TAU * 5.0 * (phase - 0.2)).sin() * fluttering;
    let up = Quat::from_rotation_y(-0.45)
        * Quat::from_rotation_z(-0.12 + 0.04 * flutter)
        * Quat::from_rotation_x(-1.45);

    let mut body = Body::standing();
    let [_, arm] = &mut body.arms;
    arm.upper = arm.upper.slerp(up, raised);
    arm.shrug += 0.22 * raised;
    arm.elbow += (1.6 - arm.elbow) * bent + 0.33 * flutter;
    arm.wrist = 0.25 * flutter;
    arm.curl *= 1.0 - raised;
    body.waist.x += 0.025 * raised;
    body.hips = Quat::from_rotation_z(0.025 * raised);
    body.chest = Quat::from_rotation_z(-0.05 * raised) * Quat::from_rotation_y(0.08 * raised);
    body.head = Quat::from_rotation_z(0.07 * raised);
    body
}
