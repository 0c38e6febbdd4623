//! From sampled values to bones in root space.

use std::collections::{BTreeMap, HashSet};

use glam::{Mat3A, Quat, Vec3A, Vec4};

use super::ik::Limb;
use super::transform::rotate;
use super::{HelpBone, LimbKind, Skeleton, Transform};

/// A value for every channel of a figure.
#[derive(Debug, Clone, Default)]
pub struct Channels {
    pub values: Vec<Vec4>,
    /// Whether any bone outside the rig is animated. If none is, they all take a shorter path.
    pub loose_bones_move: bool,
    /// Whether IK targets and poles are as they are while blending: vectors, relative to the limb's parent.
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

type Riders = Vec<(usize, Vec3A)>;

/// A figure's bones as a list of steps, parents first.
#[derive(Debug, Clone, Default)]
pub struct Solver {
    steps: Vec<Step>,
    pub limbs: Vec<LimbStep>,
    /// How many of the steps lead to a bone of the rig. They come first.
    rigged_steps: usize,
    /// The other bones, for when none of them is animated: by the bone that they ride on, with their offset from it.
    riders: Vec<(Option<usize>, Riders)>,
}

impl Channels {
    #[inline]
    pub fn rotation(&self, channel: usize) -> Quat {
        self.values
            .get(channel)
            .map_or(Quat::IDENTITY, |value| Quat::from_vec4(*value))
    }

    #[inline]
    pub fn vector(&self, channel: usize) -> Vec3A {
        self.values
            .get(channel)
            .map_or(Vec3A::ZERO, |value| Vec3A::from_vec4(*value))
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
        (self.loose_bones_move, self.targets_are_relative) =
            (other.loose_bones_move, other.targets_are_relative);
    }
}

impl LimbStep {
    pub fn pole_axis(&self) -> Vec3A {
        if matches!(self.kind, LimbKind::AnimalLeg { .. }) {
            Vec3A::Y
        } else {
            Vec3A::X
        }
    }

    /// What a relative target is relative to. An arm's turns with the chest. A leg's only moves with the waist:
    /// turning too would swing the feet through the floor in a cross-fade.
    fn carrier(&self, bones: &[Transform]) -> Transform {
        let parent = bone_or_root(bones, self.parent);
        if self.kind == LimbKind::Arm {
            parent
        } else {
            Transform::at(parent.translation)
        }
    }

    #[inline]
    fn solve(
        &self,
        start: Transform,
        channels: &Channels,
        bones: &mut [Transform],
    ) -> (Quat, Goal) {
        let stored = channels.vector(self.target);
        let (target, pole) = if channels.targets_are_relative {
            let carrier = self.carrier(bones);
            (
                carrier.point(stored),
                rotate(carrier.rotation, channels.vector(self.pole)).normalize_or_zero(),
            )
        } else {
            (
                stored,
                rotate(channels.rotation(self.pole), self.pole_axis()),
            )
        };
        let tip = match self.kind {
            LimbKind::AnimalLeg { ankle, .. } => {
                target - rotate(channels.rotation(ankle), self.hoof_offset)
            }
            _ => target,
        };
        let span = tip - start.translation;
        let [upper, lower] = self.limb.solve(span, pole, start.rotation);
        set(
            bones,
            self.lower,
            Transform::new(lower, start.translation + rotate(upper, self.lower_offset)),
        );
        (
            upper,
            Goal {
                bone: self.lower,
                target,
                pole,
                shortfall: (span.length() - self.limb.reach()).max(0.0),
            },
        )
    }
}

impl Solver {
    /// `steps` are in any order that has parents first.
    pub fn set_steps(&mut self, steps: Vec<Step>, skeleton: &Skeleton) {
        let mut rigged: HashSet<usize> = self.limbs.iter().map(|limb| limb.lower).collect();
        for step in steps.iter().rev() {
            if !matches!(step.action, Action::Loose(_)) || rigged.contains(&step.bone) {
                rigged.extend(std::iter::once(step.bone).chain(step.parent));
            }
        }
        let (first, last): (Vec<Step>, Vec<Step>) = steps
            .into_iter()
            .partition(|step| rigged.contains(&step.bone));
        let mut riders: BTreeMap<Option<usize>, Riders> = BTreeMap::new();
        for step in &last {
            let carrier = std::iter::successors(step.parent, |bone| skeleton.parent(*bone))
                .find(|bone| rigged.contains(bone));
            let offset = skeleton.model_space(step.bone).translation
                - bone_or_root(skeleton.rest_pose(), carrier).translation;
            riders.entry(carrier).or_default().push((step.bone, offset));
        }
        (self.rigged_steps, self.steps, self.riders) = (
            first.len(),
            [first, last].concat(),
            riders.into_iter().collect(),
        );
    }

    pub fn solve(&self, channels: &Channels, bones: &mut [Transform], goals: &mut [Goal]) {
        if channels.loose_bones_move {
            return self.run(&self.steps, channels, bones, goals);
        }
        self.run(
            self.steps.get(..self.rigged_steps).unwrap_or_default(),
            channels,
            bones,
            goals,
        );
        // Over half of a character's bones only ride along, and one matrix places all that share a carrier.
        for (carrier, riders) in &self.riders {
            let Transform {
                rotation,
                translation,
            } = bone_or_root(bones, *carrier);
            let matrix = Mat3A::from_quat(rotation);
            riders.iter().for_each(|&(bone, offset)| {
                set(
                    bones,
                    bone,
                    Transform::new(rotation, translation + matrix * offset),
                )
            });
        }
    }

    fn run(
        &self,
        steps: &[Step],
        channels: &Channels,
        bones: &mut [Transform],
        goals: &mut [Goal],
    ) {
        for step in steps {
            let parent = bone_or_root(bones, step.parent);
            let following = |offset: Vec3A| Transform::new(parent.rotation, parent.point(offset));
            let solved = match step.action {
                Action::Loose(channel) if channels.loose_bones_move => {
                    parent
                        * Transform::new(channels.rotation(channel), channels.vector(channel + 1))
                }
                Action::Loose(_) => following(step.offset),
                Action::Absolute { rotation, position } => {
                    let position = position.map_or_else(
                        || parent.point(step.offset),
                        |position| channels.vector(position),
                    );
                    Transform::new(channels.rotation(rotation), position)
                }
                Action::Local { rotation, position } => {
                    let offset = position.map_or(step.offset, |position| {
                        step.offset + channels.vector(position)
                    });
                    parent * Transform::new(channels.rotation(rotation), offset)
                }
                Action::Limb(index) => {
                    let mut upper = following(step.offset);
                    if let (Some(limb), Some(goal)) = (self.limbs.get(index), goals.get_mut(index))
                    {
                        (upper.rotation, *goal) = limb.solve(upper, channels, bones);
                    }
                    upper
                }
            };
            set(bones, step.bone, solved);
        }
    }

    /// Makes IK targets relative, so that a limb taken from one clip stays with the body of another.
    pub fn make_targets_relative(
        &self,
        channels: &mut Channels,
        bones: &mut [Transform],
        goals: &mut [Goal],
    ) {
        if !self.limbs.is_empty() {
            self.solve(channels, bones, goals);
        }
        for limb in &self.limbs {
            let to_carrier = limb.carrier(bones).inverse();
            channels.set_vector(limb.target, to_carrier.point(channels.vector(limb.target)));
            // A pole's twist about its own direction means nothing, and blending it would flip the joint.
            channels.set_vector(
                limb.pole,
                to_carrier.rotation * channels.rotation(limb.pole) * limb.pole_axis(),
            );
        }
        channels.targets_are_relative = true;
    }
}

/// Moves each help bone, and the bones that hang from it.
pub fn run_help_bones(
    helpers: &[(HelpBone, Vec<usize>)],
    skeleton: &Skeleton,
    bones: &mut [Transform],
) {
    for (helper, descendants) in helpers {
        let offset = skeleton
            .bones()
            .get(helper.bone)
            .map_or(Vec3A::ZERO, |bone| bone.rest.translation);
        let (before, after) = (
            bone_or_root(bones, Some(helper.bone)),
            helper.place(bones, offset),
        );
        set(bones, helper.bone, after);
        for &bone in descendants {
            set(
                bones,
                bone,
                after * bone_or_root(bones, Some(bone)).relative_to(before),
            );
        }
    }
}

#[inline]
pub fn bone_or_root(bones: &[Transform], bone: Option<usize>) -> Transform {
    bone.and_then(|bone| bones.get(bone))
        .copied()
        .unwrap_or(Transform::IDENTITY)
}

/// Indices are checked when a figure is built; one out of range all the same is ignored.
#[inline]
pub fn set<T>(items: &mut [T], index: usize, value: T) {
    if let Some(item) = items.get_mut(index) {
        *item = value;
    }
}
