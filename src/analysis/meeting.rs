//! Measures how two clips meet when both play where they were authored.

use std::sync::Arc;

use glam::Vec3A;

use crate::anim::{BoundClip, Clip, Pose, PoseOptions, RootMode};

const SAMPLES: u32 = 8;
/// Two places that are this many metres apart, or this many radians, are not the same.
const APART: f32 = 0.12;
const TURNED_APART: f32 = 0.7;
/// A hand or a foot this close to a joint of the other body touches that body.
const TOUCH: f32 = 0.2;
/// Bodies whose joints are on average this close are inside each other.
const OVERLAP: f32 = 0.25;

/// How two bodies stand to each other.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Meeting {
    /// Whether their roots start in different places, or facing different ways.
    pub start_apart: bool,
    /// Whether the two start inside each other, as no partners do.
    pub start_as_one: bool,
    /// The share of the time for which they touch, less that for which they overlap. It is 0 if
    /// they are not the same kind of body.
    pub touching: f32,
}

impl Meeting {
    pub fn of(main: &BoundClip, other: Arc<Clip>) -> Self {
        let start = other.root_at(0.0).relative_to(main.clip.root_at(0.0));
        let start_apart = start.translation.length() >= APART
            || start.rotation.angle_between(glam::Quat::IDENTITY) >= TURNED_APART;
        let mut meeting = Self {
            start_apart,
            start_as_one: !start_apart,
            touching: 0.0,
        };
        // The main clip's figure is near enough, and saves the search for the other's model.
        let other = BoundClip::new(other, main.figure.clone());
        if other.driven_bones().next().is_none() {
            return meeting;
        }
        for sample in 0..SAMPLES {
            let time = main.clip.timing.duration * sample as f32 / (SAMPLES - 1) as f32;
            let first = Body::at(main, time);
            let second = Body::at(&other, time);
            let overlaps = first.overlaps(&second);
            if sample == 0 {
                meeting.start_as_one = overlaps;
            }
            if overlaps {
                meeting.touching -= 1.0 / SAMPLES as f32;
            } else if first.touches(&second) || second.touches(&first) {
                meeting.touching += 1.0 / SAMPLES as f32;
            }
        }
        meeting
    }
}

/// A pose as points in clip space.
struct Body {
    joints: Vec<Vec3A>,
    /// The hands and the feet.
    limb_ends: Vec<Vec3A>,
}

impl Body {
    fn at(bound: &BoundClip, time: f32) -> Self {
        let options = PoseOptions {
            root: RootMode::Authored,
            ..PoseOptions::default()
        };
        let pose = Pose::of(bound, time, &options);
        let bones = pose.bones.iter();
        let goals = pose.goals.iter();
        Self {
            joints: bones
                .map(|bone| pose.root.point(bone.translation))
                .collect(),
            limb_ends: goals.map(|goal| pose.root.point(goal.target)).collect(),
        }
    }

    fn touches(&self, other: &Self) -> bool {
        let is_on_other = |end: &Vec3A| other.joints.iter().any(|at| at.distance(*end) < TOUCH);
        self.limb_ends.iter().any(is_on_other)
    }

    fn overlaps(&self, other: &Self) -> bool {
        let pairs = self.joints.iter().zip(&other.joints);
        let total: f32 = pairs.map(|(own, other)| own.distance(*other)).sum();
        total < OVERLAP * self.joints.len() as f32
    }
}
