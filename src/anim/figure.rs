//! A skeleton with its rig and help bones, prepared for posing.
//!
//! Its *channels* are the rig's segments, then a rotation and a position for each *loose* bone: one that the rig
//! does not drive. With no rig, channels 0 and 1 stand for the root and every bone is loose.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{Quat, Vec3A, Vec4};

use super::ik::Limb;
use super::solve::{Action, Channels, LimbStep, Solver, Step, set};
use super::{Drive, HelpBone, LimbDrive, LimbKind, Rig, Skeleton, mirror};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Left,
    Centre,
    Right,
}

/// The root, a unit of the rig, or a loose bone: what is selected, masked and muted as one.
#[derive(Debug, Clone, PartialEq)]
pub struct Chain {
    pub bones: Vec<usize>,
    pub channels: Range<usize>,
    pub limb: Option<LimbKind>,
    pub is_loose: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Channel {
    pub chain: usize,
    pub bone: Option<usize>,
    pub is_rotation: bool,
    /// What it means, if more than its kind says.
    pub role: Option<&'static str>,
}

#[derive(Debug)]
pub struct Figure {
    pub skeleton: Skeleton,
    pub rig: Option<Arc<Rig>>,
    pub chains: Vec<Chain>,
    pub channels: Vec<Channel>,
    chain_of_bone: Vec<Option<usize>>,
    /// The rest pose, standing on the ground.
    pub(super) rest: Channels,
    pub(super) lift: Vec3A,
    pub(super) solver: Solver,
    /// Each with the bones below it.
    pub(super) helpers: Vec<(HelpBone, Vec<usize>)>,
    mates: OnceLock<Vec<usize>>,
}

const POLE: &str = "IK pole";

impl Channel {
    /// A pole is blended as a direction.
    pub(super) fn blends_as_rotation(&self) -> bool {
        self.is_rotation && self.role != Some(POLE)
    }
}

impl Side {
    pub fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Centre => Self::Centre,
            Self::Right => Self::Left,
        }
    }
}

impl Figure {
    pub fn new(skeleton: Skeleton, rig: Option<Arc<Rig>>, helpers: Vec<HelpBone>) -> Self {
        // MGSV models have the waist at the origin, and clips supply the height.
        let lowest = skeleton
            .rest_pose()
            .iter()
            .fold(0.0, |lowest, bone| bone.translation.y.min(lowest));
        let mut figure = Self {
            helpers: helpers
                .into_iter()
                .map(|helper| (helper, skeleton.descendants(helper.bone)))
                .collect(),
            lift: if rig.is_some() {
                Vec3A::Y * -lowest
            } else {
                Vec3A::ZERO
            },
            chain_of_bone: vec![None; skeleton.len()],
            rig: rig.clone(),
            skeleton,
            chains: Vec::new(),
            channels: Vec::new(),
            rest: Channels::default(),
            solver: Solver::default(),
            mates: OnceLock::new(),
        };
        let mut actions = vec![None; figure.skeleton.len()];
        figure.add_channels(rig.as_ref().map_or(2, |rig| rig.segment_count.max(2)));
        match rig.filter(|rig| !rig.units.is_empty()) {
            Some(rig) => figure.add_rig(&rig, &mut actions),
            None => figure.chains.push(Chain {
                bones: Vec::new(),
                channels: 0..2,
                limb: None,
                is_loose: false,
            }),
        }
        figure.add_loose_bones(&mut actions);
        let steps = figure.skeleton.parents_first().filter_map(|(index, bone)| {
            Some(Step {
                bone: index,
                parent: bone.parent,
                offset: bone.rest.translation,
                action: (*actions.get(index)?)?,
            })
        });
        figure.solver.set_steps(steps.collect(), &figure.skeleton);
        figure
    }

    fn add_channels(&mut self, count: usize) -> usize {
        let first = self.channels.len();
        self.channels.resize(
            first + count,
            Channel {
                chain: 0,
                bone: None,
                is_rotation: false,
                role: None,
            },
        );
        self.rest.values.resize(first + count, Vec4::ZERO);
        first
    }

    fn describe(
        &mut self,
        channel: usize,
        bone: Option<usize>,
        role: Option<&'static str>,
        rest: Vec4,
        is_rotation: bool,
    ) {
        set(
            &mut self.channels,
            channel,
            Channel {
                chain: self.chains.len(),
                bone,
                is_rotation,
                role,
            },
        );
        self.rest.set(channel, rest);
    }

    fn add_rig(&mut self, rig: &Rig, actions: &mut [Option<Action>]) {
        let joints: Vec<Option<usize>> = rig
            .joints
            .iter()
            .map(|hash| self.skeleton.find(*hash))
            .collect();
        let bone_of = |joint: usize| joints.get(joint).copied().flatten();
        for unit in &rig.units {
            let mut chain = Chain {
                bones: Vec::new(),
                channels: unit.segments.clone(),
                limb: None,
                is_loose: false,
            };
            unit.segments.clone().for_each(|channel| {
                self.describe(channel, None, Some("unused"), Vec4::ZERO, false)
            });
            for drive in &unit.drives {
                let bone = drive.joints().first().and_then(|joint| bone_of(*joint));
                let lifted = bone.map_or(Vec3A::ZERO, |bone| {
                    self.skeleton.model_space(bone).translation + self.lift
                });
                let (rotation, position) = drive.segments();
                let is_absolute = matches!(drive, Drive::Absolute { .. });
                rotation
                    .into_iter()
                    .for_each(|channel| self.describe(channel, bone, None, Vec4::W, true));
                let rest_position = if is_absolute {
                    lifted.extend(0.0)
                } else {
                    Vec4::ZERO
                };
                position
                    .into_iter()
                    .for_each(|channel| self.describe(channel, bone, None, rest_position, false));
                let action = match *drive {
                    Drive::Absolute {
                        rotation, position, ..
                    } => Some(Action::Absolute { rotation, position }),
                    Drive::Local {
                        rotation, position, ..
                    } => Some(Action::Local { rotation, position }),
                    Drive::Limb(limb) => {
                        chain.limb = Some(limb.kind);
                        self.add_limb(&limb, &bone_of)
                    }
                    Drive::Unsolved { .. } => None,
                };
                if let (Some(bone), Some(_)) = (bone, action) {
                    set(actions, bone, action);
                    chain
                        .bones
                        .extend(drive.joints().iter().filter_map(|joint| bone_of(*joint)));
                }
            }
            self.add_chain(chain);
        }
    }

    fn add_limb(
        &mut self,
        drive: &LimbDrive,
        bone_of: &impl Fn(usize) -> Option<usize>,
    ) -> Option<Action> {
        self.describe(drive.target, None, Some("IK target"), Vec4::ZERO, false);
        self.describe(drive.pole, None, Some(POLE), Vec4::W, true);
        let [Some(upper), Some(lower), Some(tip)] = drive.joints.map(bone_of) else {
            return None;
        };
        let end = if let LimbKind::AnimalLeg { hoof, .. } = drive.kind {
            bone_of(hoof)?
        } else {
            tip
        };
        let [start, joint, tip_at, end_at] =
            [upper, lower, tip, end].map(|bone| self.skeleton.model_space(bone).translation);
        let above = self.skeleton.parent(upper);
        let step = LimbStep {
            limb: Limb::new([joint - start, tip_at - joint], drive.hinge)
                .filter(|_| self.skeleton.parent(lower) == Some(upper))?,
            kind: drive.kind,
            // Arms and animal legs start with a bone of their own, and hang from the bone above that.
            parent: if drive.kind == LimbKind::Leg {
                above
            } else {
                above.and_then(|bone| self.skeleton.parent(bone))
            },
            lower,
            lower_offset: joint - start,
            target: drive.target,
            pole: drive.pole,
            hoof_offset: end_at - tip_at,
        };
        let bend = (tip_at - start).cross(drive.hinge).normalize_or(Vec3A::Z);
        self.rest.set(
            drive.pole,
            Quat::from_rotation_arc(step.pole_axis().into(), bend.into()),
        );
        self.rest.set_vector(drive.target, end_at + self.lift);
        self.solver.limbs.push(step);
        Some(Action::Limb(self.solver.limbs.len() - 1))
    }

    fn add_loose_bones(&mut self, actions: &mut [Option<Action>]) {
        let loose = self
            .skeleton
            .bones()
            .iter()
            .enumerate()
            .filter(|(bone, _)| self.chain_of(*bone).is_none());
        for (bone, rest) in loose
            .map(|(index, bone)| (index, bone.rest))
            .collect::<Vec<_>>()
        {
            let first = self.add_channels(2);
            self.describe(first, Some(bone), None, rest.rotation.into(), true);
            self.describe(
                first + 1,
                Some(bone),
                None,
                rest.translation.extend(0.0),
                false,
            );
            self.rest.loose_bones_move |= rest.rotation != Quat::IDENTITY;
            set(actions, bone, Some(Action::Loose(first)));
            self.add_chain(Chain {
                bones: vec![bone],
                channels: first..first + 2,
                limb: None,
                is_loose: true,
            });
        }
    }

    fn add_chain(&mut self, chain: Chain) {
        chain
            .bones
            .iter()
            .for_each(|bone| set(&mut self.chain_of_bone, *bone, Some(self.chains.len())));
        self.chains.push(chain);
    }

    pub fn chain_of(&self, bone: usize) -> Option<usize> {
        *self.chain_of_bone.get(bone)?
    }

    /// The first of the two channels of a loose bone.
    pub(super) fn loose_channel(&self, bone: usize) -> Option<usize> {
        self.chains
            .get(self.chain_of(bone)?)
            .filter(|chain| chain.is_loose)
            .map(|chain| chain.channels.start)
    }

    pub fn help_bone_count(&self) -> usize {
        self.helpers.len()
    }

    /// For each bone, its counterpart on the other side; or itself.
    pub fn mates(&self) -> &[usize] {
        self.mates
            .get_or_init(|| mirror::pair_bones(&self.skeleton, self.rig.as_deref()))
    }

    pub fn side(&self, bone: usize) -> Side {
        let x = |bone: usize| self.skeleton.model_space(bone).translation.x;
        match self.mates().get(bone) {
            Some(&mate) if x(bone) > x(mate) => Side::Left,
            Some(&mate) if x(bone) < x(mate) => Side::Right,
            _ => Side::Centre,
        }
    }

    /// A weight per chain from the rig's mask of that name. A loose bone weighs what the bone above it does.
    pub fn mask(&self, name: &str) -> Option<Vec<f32>> {
        let mut weights: Vec<f32> = self
            .rig
            .as_ref()?
            .mask(name)?
            .weights
            .iter()
            .map(|weight| weight.clamp(0.0, 1.0))
            .collect();
        weights.resize(self.chains.len(), 0.0);
        for (index, bone) in self
            .skeleton
            .parents_first()
            .filter(|(index, _)| self.loose_channel(*index).is_some())
        {
            let above = bone
                .parent
                .and_then(|parent| weights.get(self.chain_of(parent)?))
                .copied();
            set(&mut weights, self.chain_of(index)?, above.unwrap_or(0.0));
        }
        Some(weights)
    }

    pub fn mask_names(&self) -> impl Iterator<Item = &str> {
        self.rig
            .iter()
            .flat_map(|rig| &rig.masks)
            .map(|mask| mask.name.as_str())
    }
}
