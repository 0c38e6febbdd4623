//! Walking and running from a list of footsteps, so that planted feet never slide. Time is counted in strides.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Quat, Vec3};

use super::body::{ANKLE_HEIGHT, Arm, Body, Foot, STANCE_WIDTH};
use super::pack::DemoClip;

/// From the ankle to the two points that a foot rolls over.
const BALL: Vec3 = Vec3::new(0.0, -0.092, 0.155);
const HEEL: Vec3 = Vec3::new(0.0, -ANKLE_HEIGHT, -0.05);
/// How many strides it takes to get up to speed, or to stop.
const RAMP: f32 = 0.8;

pub fn smooth(from: f32, to: f32, at: f32) -> f32 {
    let t = ((at - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The integral of `smooth` over a ramp that starts at `from`.
fn ramped(from: f32, at: f32) -> f32 {
    let t = ((at - from) / RAMP).clamp(0.0, 1.0);
    RAMP * t * t * t * (1.0 - t / 2.0) + (at - from - RAMP).max(0.0)
}

#[derive(Debug, Clone, Copy)]
struct Style {
    frames_per_stride: f32,
    stride: f32,
    /// The share of a stride that a foot is in the air.
    swing: f32,
    /// How far ahead of the root a foot lands.
    lead: f32,
    clearance: f32,
    push_off: f32,
    heel_strike: f32,
    waist_height: f32,
    bob: f32,
    /// The phase at which the waist is lowest.
    lowest: f32,
    lean: f32,
    arm_swing: f32,
    elbow: f32,
}

const WALK: Style = Style {
    frames_per_stride: 64.0,
    stride: 1.36,
    swing: 0.38,
    lead: 0.33,
    clearance: 0.045,
    push_off: 0.95,
    heel_strike: -0.3,
    waist_height: 1.04,
    bob: 0.019,
    lowest: 0.01,
    lean: 0.04,
    arm_swing: 0.34,
    elbow: 0.12,
};
const RUN: Style = Style {
    frames_per_stride: 44.0,
    stride: 2.4,
    swing: 0.68,
    lead: 0.26,
    clearance: 0.27,
    push_off: 1.0,
    heel_strike: -0.08,
    waist_height: 1.005,
    bob: 0.03,
    lowest: 0.16,
    lean: 0.17,
    arm_swing: 0.62,
    elbow: 1.2,
};

/// A foot lands at `time`, at `place` along the way.
#[derive(Debug, Clone, Copy)]
struct Plant {
    time: f32,
    place: f32,
}

pub struct Gait {
    style: Style,
    span: [f32; 2],
    plants: [Vec<Plant>; 2],
    /// In strides.
    distance: fn(f32) -> f32,
    /// From 0, standing, to 1.
    effort: fn(f32) -> f32,
}

impl Gait {
    fn steady(style: Style) -> Self {
        let plants = |first: f32| {
            (-2..3)
                .map(|stride| first + stride as f32)
                .map(|time| Plant {
                    time,
                    place: time * style.stride + style.lead,
                })
                .collect()
        };
        Self {
            style,
            span: [0.0, 1.0],
            plants: [plants(0.0), plants(0.5)],
            distance: |time| time,
            effort: |_| 1.0,
        }
    }

    pub fn walk() -> Self {
        Self::steady(WALK)
    }

    pub fn run() -> Self {
        Self::steady(RUN)
    }

    /// Ends as the loop begins.
    pub fn walk_start() -> Self {
        let mut gait = Self {
            span: [-1.25, 0.0],
            distance: |time| ramped(-1.15, time) - 0.75,
            effort: |time| smooth(-1.2, -0.55, time),
            ..Self::walk()
        };
        for plants in &mut gait.plants {
            plants.retain(|plant| plant.time > -0.75);
            plants.insert(
                0,
                Plant {
                    time: -9.0,
                    place: -0.75 * WALK.stride,
                },
            );
        }
        gait
    }

    /// Begins as the loop ends.
    pub fn walk_stop() -> Self {
        let mut gait = Self {
            span: [0.0, 1.375],
            distance: |time| time - ramped(0.23, time),
            effort: |time| 1.0 - smooth(0.6, 1.3, time),
            ..Self::walk()
        };
        for (plants, time) in gait.plants.iter_mut().zip([0.93, 0.5]) {
            plants.retain(|plant| plant.time < 0.25);
            plants.push(Plant {
                time,
                place: 0.63 * WALK.stride,
            });
        }
        gait
    }

    pub fn clip(&self) -> DemoClip {
        let ([start, end], rate, loops) = (
            self.span,
            self.style.frames_per_stride,
            self.span == [0.0, 1.0],
        );
        let frame = |time: f32| {
            (start..end)
                .contains(&time)
                .then(|| ((time - start) * rate).round() as i32)
        };
        let mut events = Vec::new();
        for (plants, (side, letter)) in self.plants.iter().zip([("left", "L"), ("right", "R")]) {
            for plant in plants {
                events.extend(
                    frame(plant.time)
                        .map(|frame| ("Normal", format!("{side}_foot_ground"), [frame, -1])),
                );
                events.extend(
                    frame(plant.time - self.style.swing)
                        .map(|frame| ("Normal", format!("{side}_foot_leave"), [frame, -1])),
                );
                // The window in which the motion graph may leave a loop: the quarter stride round each landing.
                let window = |frame: i32| {
                    [
                        (frame - rate as i32 / 8).rem_euclid(rate as i32),
                        frame + rate as i32 / 8,
                    ]
                };
                events.extend(
                    frame(plant.time)
                        .filter(|_| loops)
                        .map(|frame| ("ag", format!("MTEV_AG_SYNC_{letter}"), window(frame))),
                );
            }
        }
        events.sort();
        let bodies = (0..=((end - start) * rate) as u32)
            .map(|frame| self.body(start + frame as f32 / rate))
            .collect();
        DemoClip {
            bodies,
            loops,
            events,
            has_hand_point: false,
        }
    }

    fn body(&self, time: f32) -> Body {
        let (style, effort, mut body) = (self.style, (self.effort)(time), Body::standing());
        let wave = |lag: f32| effort * (TAU * (time - lag)).cos();
        let bob = (2.0 * TAU * (time - style.lowest)).cos();
        body.travel = style.stride * (self.distance)(time);
        body.waist = body.waist.lerp(
            Vec3::new(0.0, style.waist_height - style.bob * bob, 0.0),
            effort,
        ) + Vec3::X * 0.02 * wave(0.28);
        body.hips = Quat::from_rotation_y(-0.1 * wave(0.0))
            * Quat::from_rotation_z(0.045 * wave(0.17))
            * Quat::from_rotation_x(0.7 * style.lean * effort);
        body.chest = Quat::from_rotation_y(0.28 * style.arm_swing * wave(0.0))
            * Quat::from_rotation_z(-0.015 * wave(0.2))
            * Quat::from_rotation_x((style.lean + 0.012 * bob) * effort);
        body.head = Quat::from_rotation_y(0.02 * wave(0.05))
            * Quat::from_rotation_x((0.35 * style.lean + 0.01 * bob) * effort);
        body.arms = [0.5, 0.0].map(|lag| {
            // The forearm trails the upper arm a little.
            let mut arm = Arm::hanging(
                style.arm_swing * wave(lag - 0.03) - style.elbow * 0.12 * effort,
                style.elbow * effort + 0.17 * wave(lag + 0.04),
            );
            arm.curl += 0.6 * style.elbow * effort;
            arm
        });
        body.feet = [0, 1].map(|side| self.foot(side, time));
        body
    }

    fn foot(&self, side: usize, time: f32) -> Foot {
        let (style, plants) = (self.style, &self.plants[side]);
        let index = plants.iter().rposition(|plant| plant.time <= time).unwrap();
        let Some(next) = plants
            .get(index + 1)
            .filter(|next| time > next.time - style.swing)
        else {
            return self.planted(side, index, time);
        };
        let (lift, size) = (next.time - style.swing, self.step_size(side, index + 1));
        let (from, to, t) = (
            self.planted(side, index, lift),
            self.planted(side, index + 1, next.time),
            (time - lift) / style.swing,
        );
        let arc = Vec3::Y * style.clearance * size * (PI * t.powf(0.75)).sin().max(0.0).powf(1.5);
        let pitch = from.pitch.lerp(to.pitch, smooth(0.1, 0.95, t))
            + 0.25 * size * (PI * (2.0 * t).min(1.0)).sin();
        Foot {
            ankle: from.ankle.lerp(to.ankle, smooth(0.0, 1.0, t)) + arc,
            pitch,
            toe_bend: from.toe_bend * (1.0 - smooth(0.0, 0.3, t)),
        }
    }

    /// The step that ends at plant `index`, against a full stride; 0 if there is none.
    fn step_size(&self, side: usize, index: usize) -> f32 {
        let place = |index: usize| self.plants[side].get(index).map(|plant| plant.place);
        place(index)
            .zip(place(index.wrapping_sub(1)))
            .map_or(0.0, |(to, from)| (to - from) / self.style.stride)
    }

    fn planted(&self, side: usize, index: usize, time: f32) -> Foot {
        let (style, plant) = (self.style, self.plants[side][index]);
        let lift = self.plants[side]
            .get(index + 1)
            .map_or(f32::MAX, |next| next.time - style.swing);
        let rise = (1.0 - (lift - time) / (0.55 * (1.0 - style.swing))).max(0.0);
        let pitch = style.heel_strike
            * self.step_size(side, index)
            * (1.0 - smooth(0.0, 0.11, time - plant.time))
            + style.push_off * self.step_size(side, index + 1) * rise * rise;
        let pivot = if pitch > 0.0 { BALL } else { HEEL };
        let flat = Vec3::new(
            if side == 0 {
                STANCE_WIDTH
            } else {
                -STANCE_WIDTH
            },
            ANKLE_HEIGHT,
            plant.place,
        );
        Foot {
            ankle: flat + pivot - Quat::from_rotation_x(pitch) * pivot,
            pitch,
            toe_bend: pitch.max(0.0),
        }
    }
}
