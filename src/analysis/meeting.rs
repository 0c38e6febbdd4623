//! Measures how two clips meet when both play where they were authored.

use std::sync::Arc;

use glam::{Quat, Vec3A};

use crate::anim::{BoundClip, Clip, LimbKind, Pose, PoseOptions, RootMode, Side};

const SAMPLES: u32 = 8;
/// Two places that are this many metres apart, or this many radians, are not the same.
const APART: f32 = 0.12;
const TURNED_APART: f32 = 0.7;
/// A hand this close to a joint of the other body touches that body.
const TOUCH: f32 = 0.2;
/// Joints of two trunks that are this close pass through each other.
const COLLISION: f32 = 0.18;
/// Bodies whose joints are on average this close are inside each other.
const OVERLAP: f32 = 0.25;
/// Two poses are nearly the same if their joints are on average this close, wherever each stands.
const SAME_POSE: f32 = 0.1;

/// How two bodies stand to each other.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Meeting {
    /// Whether their roots start in different places, or facing different ways.
    pub start_apart: bool,
    /// Whether the two start inside each other, as no partners do.
    pub start_as_one: bool,
    /// Whether their trunks ever pass through each other.
    pub collide: bool,
    /// Whether they make nearly the same movement throughout, as two variants of one clip do.
    pub move_alike: bool,
    /// The share of the time for which a hand of one is on the other. It is 0 if they collide, or
    /// if they are not the same kind of body.
    pub touching: f32,
}

impl Meeting {
    pub fn of(main: &BoundClip, other: Arc<Clip>) -> Self {
        let start = other.root_at(0.0).relative_to(main.clip.root_at(0.0));
        let start_apart = start.translation.length() >= APART
            || start.rotation.angle_between(Quat::IDENTITY) >= TURNED_APART;
        let mut meeting = Self {
            start_apart,
            start_as_one: !start_apart,
            collide: false,
            move_alike: false,
            touching: 0.0,
        };
        // The main clip's figure is near enough, and saves the search for the other's model.
        let other = BoundClip::new(other, main.figure.clone());
        if other.driven_bones().next().is_none() {
            return meeting;
        }
        meeting.move_alike = true;
        for sample in 0..SAMPLES {
            let time = main.clip.timing.duration * sample as f32 / (SAMPLES - 1) as f32;
            let first = Body::at(main, time);
            let second = Body::at(&other, time);
            if sample == 0 {
                meeting.start_as_one = first.overlaps(&second);
            }
            meeting.collide |= first.collides_with(&second);
            meeting.move_alike &= first.is_posed_like(&second);
            if first.touches(&second) || second.touches(&first) {
                meeting.touching += 1.0 / SAMPLES as f32;
            }
        }
        if meeting.collide {
            meeting.touching = 0.0;
        }
        meeting
    }
}

/// A pose as points in clip space.
#[derive(Default)]
struct Body {
    joints: Vec<Vec3A>,
    /// The joints from the waist to the head.
    trunk: Vec<Vec3A>,
    hands: Vec<Vec3A>,
}

impl Body {
    fn at(bound: &BoundClip, time: f32) -> Self {
        let options = PoseOptions {
            root: RootMode::Authored,
            ..PoseOptions::default()
        };
        let pose = Pose::of(bound, time, &options);
        let figure = &bound.figure;
        let mut body = Self::default();
        for bone in bound.driven_bones() {
            let joint = pose.shown(bone).translation;
            body.joints.push(joint);
            if figure.side(bone) == Side::Centre {
                body.trunk.push(joint);
            }
        }
        for goal in &pose.goals {
            let limb = figure.chains[figure.chain_of(goal.bone)].limb;
            if matches!(limb, Some(LimbKind::Arm)) {
                body.hands.push(pose.root.point(goal.target));
            }
        }
        body
    }

    fn touches(&self, other: &Self) -> bool {
        let is_on_other = |end: &Vec3A| other.joints.iter().any(|at| at.distance(*end) < TOUCH);
        self.hands.iter().any(is_on_other)
    }

    fn collides_with(&self, other: &Self) -> bool {
        let is_in_other = |own: &Vec3A| other.trunk.iter().any(|at| at.distance(*own) < COLLISION);
        self.trunk.iter().any(is_in_other)
    }

    /// The way that each faces counts, so two who shake hands are not posed alike.
    fn is_posed_like(&self, other: &Self) -> bool {
        let shift = other.centre() - self.centre();
        let pairs = self.joints.iter().zip(&other.joints);
        let total: f32 = pairs.map(|(own, other)| other.distance(*own + shift)).sum();
        total < SAME_POSE * self.joints.len() as f32
    }

    fn centre(&self) -> Vec3A {
        self.joints.iter().sum::<Vec3A>() / self.joints.len() as f32
    }

    fn overlaps(&self, other: &Self) -> bool {
        let pairs = self.joints.iter().zip(&other.joints);
        let total: f32 = pairs.map(|(own, other)| own.distance(*other)).sum();
        total < OVERLAP * self.joints.len() as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::demo_clip;

    #[test]
    fn two_clips_that_stand_in_one_place_do_not_meet() {
        let meeting = Meeting::of(&demo_clip("demo_wave"), demo_clip("demo_idle").clip.clone());
        let expected = Meeting {
            start_apart: false,
            start_as_one: true,
            collide: true,
            move_alike: false,
            touching: 0.0,
        };
        assert_eq!(meeting, expected);
    }

    #[test]
    fn a_clip_moves_like_itself() {
        let wave = demo_clip("demo_wave");
        assert!(Meeting::of(&wave, wave.clip.clone()).move_alike);
    }
}
