//! Walking and running: the footsteps, and the body above them. Time is counted in strides.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Quat, Vec3};

use super::body::{Arm, Body};
use super::easing::{ramped, smooth};
use super::footsteps::{Footsteps, Landing};
use super::pack::{DemoClip, DemoEvent};
use super::style::{RUN, Style, WALK};
use crate::anim::Side;

const ONE_STRIDE: Range<f32> = 0.0..1.0;
/// A landing at this time is before any clip begins.
const LONG_AGO: f32 = -9.0;

/// A stretch of walking or running.
pub struct Gait {
    style: Style,
    /// The times that the clip covers.
    span: Range<f32>,
    /// The left foot, then the right.
    feet: [Footsteps; 2],
    /// How many strides the root has gone at a time.
    distance: fn(f32) -> f32,
    /// How much the body swings at a time, from 0 when it stands to 1.
    effort: fn(f32) -> f32,
}

impl Gait {
    pub fn walk() -> Self {
        Self::steady(WALK)
    }

    pub fn run() -> Self {
        Self::steady(RUN)
    }

    fn steady(style: Style) -> Self {
        Self {
            style,
            span: ONE_STRIDE,
            feet: [
                Footsteps::steady(Side::Left, style, 0.0),
                Footsteps::steady(Side::Right, style, 0.5),
            ],
            distance: |time| time,
            effort: |_| 1.0,
        }
    }

    /// A start from standing, which ends as the walk's loop begins.
    pub fn walk_start() -> Self {
        let mut gait = Self {
            span: -1.25..0.0,
            distance: |time| ramped(-1.15, time) - 0.75,
            effort: |time| smooth(-1.2, -0.55, time),
            ..Self::walk()
        };
        let standing = Landing {
            time: LONG_AGO,
            place: -0.75 * WALK.stride_length,
        };
        for foot in &mut gait.feet {
            foot.landings.retain(|landing| landing.time > -0.75);
            foot.landings.insert(0, standing);
        }
        gait
    }

    /// A stop, which begins as the walk's loop ends.
    pub fn walk_stop() -> Self {
        let mut gait = Self {
            span: 0.0..1.375,
            distance: |time| time - ramped(0.23, time),
            effort: |time| 1.0 - smooth(0.6, 1.3, time),
            ..Self::walk()
        };
        let place = 0.63 * WALK.stride_length;
        let last_landing_times = [0.93, 0.5];
        for (foot, time) in gait.feet.iter_mut().zip(last_landing_times) {
            foot.landings.retain(|landing| landing.time < 0.25);
            foot.landings.push(Landing { time, place });
        }
        gait
    }

    pub fn clip(&self) -> DemoClip {
        let Range { start, end } = self.span;
        let rate = self.style.frames_per_stride;
        let last_frame = ((end - start) * rate) as u32;
        let mut events = Vec::new();
        for foot in &self.feet {
            self.add_events(foot, &mut events);
        }
        events.sort();
        DemoClip {
            bodies: (0..=last_frame)
                .map(|frame| self.body(start + frame as f32 / rate))
                .collect(),
            loops: self.loops(),
            events,
            has_hand_point: false,
        }
    }

    fn loops(&self) -> bool {
        self.span == ONE_STRIDE
    }

    /// The frame that shows `time`, if the clip covers it.
    fn frame_at(&self, time: f32) -> Option<i32> {
        if !self.span.contains(&time) {
            return None;
        }
        Some(((time - self.span.start) * self.style.frames_per_stride).round() as i32)
    }

    fn add_events(&self, foot: &Footsteps, events: &mut Vec<DemoEvent>) {
        let [side, letter] = match foot.side {
            Side::Left => ["left", "L"],
            _ => ["right", "R"],
        };
        for &landing in &foot.landings {
            if let Some(frame) = self.frame_at(foot.lift_for(landing)) {
                events.push(DemoEvent::instant(format!("{side}_foot_leave"), frame));
            }
            let Some(frame) = self.frame_at(landing.time) else {
                continue;
            };
            events.push(DemoEvent::instant(format!("{side}_foot_ground"), frame));
            if self.loops() {
                // The motion graph may leave a loop in the quarter stride round each landing.
                let stride = self.style.frames_per_stride as i32;
                events.push(DemoEvent {
                    category: "ag",
                    name: format!("MTEV_AG_SYNC_{letter}"),
                    section: [(frame - stride / 8).rem_euclid(stride), frame + stride / 8],
                });
            }
        }
    }

    fn body(&self, time: f32) -> Body {
        let style = self.style;
        let effort = (self.effort)(time);
        // The sway comes once in a stride, and the bob once in a step.
        let sway = |lag: f32| effort * (TAU * (time - lag)).cos();
        let bob = (2.0 * TAU * (time - style.lowest_waist_phase)).cos();
        let moving_waist = Vec3::new(0.0, style.waist_height - style.bob * bob, 0.0);
        let arm = |lag: f32| {
            let swing = style.arm_swing * sway(lag - 0.03) - style.elbow_bend * 0.12 * effort;
            // The forearm trails the upper arm a little.
            let bend = style.elbow_bend * effort + 0.17 * sway(lag + 0.04);
            let mut arm = Arm::hanging(swing, bend);
            arm.curl += 0.6 * style.elbow_bend * effort;
            arm
        };
        Body {
            travel: style.stride_length * (self.distance)(time),
            waist: Body::standing().waist.lerp(moving_waist, effort) + Vec3::X * 0.02 * sway(0.28),
            hips: Quat::from_rotation_y(-0.1 * sway(0.0))
                * Quat::from_rotation_z(0.045 * sway(0.17))
                * Quat::from_rotation_x(0.7 * style.lean * effort),
            chest: Quat::from_rotation_y(0.28 * style.arm_swing * sway(0.0))
                * Quat::from_rotation_z(-0.015 * sway(0.2))
                * Quat::from_rotation_x((style.lean + 0.012 * bob) * effort),
            head: Quat::from_rotation_y(0.02 * sway(0.05))
                * Quat::from_rotation_x((0.35 * style.lean + 0.01 * bob) * effort),
            arms: [arm(0.5), arm(0.0)],
            feet: self.feet.each_ref().map(|foot| foot.foot_at(time)),
        }
    }
}
