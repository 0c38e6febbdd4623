//! Moves one foot from a list of its landings, so that it never slides. Time is counted in strides.

use std::f32::consts::PI;

use glam::{FloatExt, Quat, Vec3};

use super::body::{ANKLE_HEIGHT, Foot, STANCE_WIDTH, towards};
use super::easing::smooth;
use super::style::Style;
use crate::anim::Side;

// The two points that a foot rolls over, from its ankle.
const BALL: Vec3 = Vec3::new(0.0, -0.092, 0.155);
const HEEL: Vec3 = Vec3::new(0.0, -ANKLE_HEIGHT, -0.05);
/// How long a foot takes to come down flat after it lands.
const FLATTENING_TIME: f32 = 0.11;
/// The share of its time on the ground in which a foot's heel is rising.
const RISING_SHARE: f32 = 0.55;

/// A foot lands at `time`, at `place` along the way.
#[derive(Debug, Clone, Copy)]
pub struct Landing {
    pub time: f32,
    pub place: f32,
}

/// The landings of one foot, in order. The first is before any time that is asked for.
pub struct Footsteps {
    pub side: Side,
    pub style: Style,
    pub landings: Vec<Landing>,
}

impl Footsteps {
    /// Even strides around time 0, with one landing at `phase`.
    pub fn steady(side: Side, style: Style, phase: f32) -> Self {
        let mut landings = Vec::new();
        for stride in -2..3 {
            let time = phase + stride as f32;
            let place = time * style.stride_length + style.landing_lead;
            landings.push(Landing { time, place });
        }
        Self {
            side,
            style,
            landings,
        }
    }

    /// When the foot leaves the ground on its way to `landing`.
    pub fn lift_for(&self, landing: Landing) -> f32 {
        landing.time - self.style.air_share
    }

    pub fn foot_at(&self, time: f32) -> Foot {
        let has_landed = |landing: &Landing| landing.time <= time;
        let last = self.landings.iter().rposition(has_landed).unwrap();
        match self.landings.get(last + 1) {
            Some(next) if time > self.lift_for(*next) => self.in_the_air(last, time),
            _ => self.on_the_ground(last, time),
        }
    }

    /// The foot between the landing at position `last` and the next.
    fn in_the_air(&self, last: usize, time: f32) -> Foot {
        let next = self.landings[last + 1];
        let lift = self.lift_for(next);
        let from = self.on_the_ground(last, lift);
        let to = self.on_the_ground(last + 1, next.time);
        let size = self.step_size(last + 1);
        let t = (time - lift) / self.style.air_share;

        // The foot is highest early in its swing, and its toes drop on the way up.
        let arc = (PI * t.powf(0.75)).sin().max(0.0).powf(1.5);
        let height = self.style.clearance * size * arc;
        let toe_drop = 0.25 * size * (PI * (2.0 * t).min(1.0)).sin();
        Foot {
            ankle: from.ankle.lerp(to.ankle, smooth(0.0, 1.0, t)) + Vec3::Y * height,
            pitch: from.pitch.lerp(to.pitch, smooth(0.1, 0.95, t)) + toe_drop,
            toe_bend: from.toe_bend * (1.0 - smooth(0.0, 0.3, t)),
        }
    }

    /// The foot as it rolls from heel to ball, after the landing at `position`.
    fn on_the_ground(&self, position: usize, time: f32) -> Foot {
        let style = self.style;
        let landing = self.landings[position];
        let lift = match self.landings.get(position + 1) {
            Some(next) => self.lift_for(*next),
            None => f32::MAX,
        };
        let unflattened = 1.0 - smooth(0.0, FLATTENING_TIME, time - landing.time);
        let rise = (1.0 - (lift - time) / (RISING_SHARE * (1.0 - style.air_share))).max(0.0);
        let pitch = style.heel_strike * self.step_size(position) * unflattened
            + style.push_off * self.step_size(position + 1) * rise * rise;
        let pivot = if pitch > 0.0 { BALL } else { HEEL };
        let flat = Vec3::new(
            towards(self.side, STANCE_WIDTH),
            ANKLE_HEIGHT,
            landing.place,
        );
        Foot {
            ankle: flat + pivot - Quat::from_rotation_x(pitch) * pivot,
            pitch,
            toe_bend: pitch.max(0.0),
        }
    }

    /// The length of the step to the landing at `position`, in strides. It is 0 if there is no such
    /// step.
    fn step_size(&self, position: usize) -> f32 {
        if position == 0 || position >= self.landings.len() {
            return 0.0;
        }
        (self.landings[position].place - self.landings[position - 1].place)
            / self.style.stride_length
    }
}
