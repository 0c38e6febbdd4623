//! From sampled values to bones in root space.

use glam::{Quat, Vec3A, Vec4};

use super::ik::Limb;
use super::transform::rotate;
use super::{HelpBone, LimbKind, Skeleton, Transform};

/// A value for every channel of a figure.
#[derive(Debug, Clone, Default)]
pub struct Channels {
    pub values: Vec<Vec4>,
    /// Whether any bone outside the rig is animated. If none is, they all take a shorter path.
    pub loose_bones_move: bool,
    /// Whether IK targets are relative to the limb's parent, as they are while blending, and not in root space.
    pub targets_are_relative: bool,
}

/// What an IK limb was asked to do, in root space.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Goal {
    /// The knee or elbow.
    pub bone: usize,
    pub target: Vec3A,
    pub pole: Vec3A,
    /// How far beyond the limb's reach the target is.
    pub shortfall: f32,
}

#[derive(Debug, Clone, Copy)]
pub enum Action {
    /// A bone outside the rig: this channel and the next hold its whole local transform.
    Loose(usize),
    Absolute {
        rotation: usize,
        position: Option<usize>,
    },
    Local {
        rotation: usize,
        position: Option<usize>,
    },
    /// Sets this bone and the next one down the limb.
    Limb(usize),
}

#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub bone: usize,
    pub parent: Option<usize>,
    pub offset: Vec3A,
    pub action: Action,
}

#[derive(Debug, Clone, Copy)]
pub struct LimbStep {
    pub limb: Limb,
    pub kind: LimbKind,
    pub parent: Option<usize>,
    pub lower: usize,
    pub lower_offset: Vec3A,
    pub target: usize,
    pub pole: usize,
    /// From the tip to the hoof of an animal leg.
    pub hoof_offset: Vec3A,
}

/// A figure's bones as a list of steps, parents first.
#[derive(Debug, Clone, Default)]
pub struct Solver {
    pub steps: Vec<Step>,
    pub limbs: Vec<LimbStep>,
}

impl Channels {
    #[inline]
    pub fn rotation(&self, channel: usize) -> Quat {
        self.values.get(channel).map_or(Quat::IDENTITY, |value| Quat::from_vec4(*value))
    }

    #[inline]
    pub fn vector(&self, channel: usize) -> Vec3A {
        self.values.get(channel).map_or(Vec3A::ZERO, |value| Vec3A::from_vec4(*value))
    }

    #[inline]
    pub fn set(&mut self, channel: usize, value: impl Into<Vec4>) {
        set(&mut self.values, channel, value.into());
    }

    #[inline]
    pub fn set_vector(&mut self, channel: usize, vector: Vec3A) {
        self.set(channel, vector.extend(0.0));
    }

    /// Reuses the buffer.
    pub fn copy_from(&mut self, other: &Self) {
        self.values.clone_from(&other.values);
        (self.loose_bones_move, self.targets_are_relative) = (other.loose_bones_move, other.targets_are_relative);
    }
}

impl LimbStep {
    pub fn pole_axis(&self) -> Vec3A {
        if matches!(self.kind, LimbKind::AnimalLeg { .. }) { Vec3A::Y } else { Vec3A::X }
    }

    /// What a relative target is relative to. An arm's turns with the chest. A leg's only moves with the waist:
    /// turning too would swing the feet through the floor in a cross-fade.
    fn carrier(&self, bones: &[Transform]) -> Transform {
        let parent = bone_or_root(bones, self.parent);
        if self.kind == LimbKind::Arm { parent } else { Transform::at(parent.translation) }
    }

    #[inline]
    fn solve(&self, start: Transform, channels: &Channels, bones: &mut [Transform]) -> (Quat, Goal) {
        let stored = channels.vector(self.target);
        let target = if channels.targets_are_relative { self.carrier(bones).point(stored) } else { stored };
        let tip = match self.kind {
            LimbKind::AnimalLeg { ankle, .. } => target - rotate(channels.rotation(ankle), self.hoof_offset),
            _ => target,
        };
        let (span, pole) = (tip - start.translation, rotate(channels.rotation(self.pole), self.pole_axis()));
        let [upper, lower] = self.limb.solve(span, pole, start.rotation);
        set(bones, self.lower, Transform::new(lower, start.translation + rotate(upper, self.lower_offset)));
        (upper, Goal { bone: self.lower, target, pole, shortfall: (span.length() - self.limb.reach()).max(0.0) })
    }
}

impl Solver {
    pub fn solve(&self, channels: &Channels, bones: &mut [Transform], goals: &mut [Goal]) {
        for step in &self.steps {
            let parent = bone_or_root(bones, step.parent);
            let following = |offset: Vec3A| Transform::new(parent.rotation, parent.point(offset));
            let solved = match step.action {
                Action::Loose(channel) if channels.loose_bones_move => {
                    parent * Transform::new(channels.rotation(channel), channels.vector(channel + 1))
                }
                Action::Loose(_) => following(step.offset),
                Action::Absolute { rotation, position } => {
                    let position =
                        position.map_or_else(|| parent.point(step.offset), |position| channels.vector(position));
                    Transform::new(channels.rotation(rotation), position)
                }
                Action::Local { rotation, position } => {
                    let offset = position.map_or(step.offset, |position| step.offset + channels.vector(position));
                    parent * Transform::new(channels.rotation(rotation), offset)
                }
                Action::Limb(index) => {
                    let mut upper = following(step.offset);
                    if let (Some(limb), Some(goal)) = (self.limbs.get(index), goals.get_mut(index)) {
                        (upper.rotation, *goal) = limb.solve(upper, channels, bones);
                    }
                    upper
                }
            };
            set(bones, step.bone, solved);
        }
    }

    /// Makes IK targets relative, so that a limb taken from one clip stays with the body of another.
    pub fn make_targets_relative(&self, channels: &mut Channels, bones: &mut [Transform], goals: &mut [Goal]) {
        if !self.limbs.is_empty() {
            self.solve(channels, bones, goals);
        }
        for limb in &self.limbs {
            channels.set_vector(limb.target, limb.carrier(bones).inverse().point(channels.vector(limb.target)));
        }
        channels.targets_are_relative = true;
    }
}

/// Moves each help bone, and the bones that hang from it.
pub fn run_help_bones(helpers: &[(HelpBone, Vec<usize>)], skeleton: &Skeleton, bones: &mut [Transform]) {
    for (helper, descendants) in helpers {
        let offset = skeleton.bones().get(helper.bone).map_or(Vec3A::ZERO, |bone| bone.rest.translation);
        let (before, after) = (bone_or_root(bones, Some(helper.bone)), helper.place(bones, offset));
        set(bones, helper.bone, after);
        for &bone in descendants {
            set(bones, bone, after * bone_or_root(bones, Some(bone)).relative_to(before));
        }
    }
}

#[inline]
pub fn bone_or_root(bones: &[Transform], bone: Option<usize>) -> Transform {
    bone.and_then(|bone| bones.get(bone)).copied().unwrap_or(Transform::IDENTITY)
}

/// Indices are checked when a figure is built; one out of range all the same is ignored.
#[inline]
pub fn set<T>(items: &mut [T], index: usize, value: T) {
    if let Some(item) = items.get_mut(index) {
        *item = value;
    }
}
