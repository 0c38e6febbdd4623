//! Works out the chains and channels of a figure, and how each bone is set from them.
//!
//! The channels are the rig's segments, then two for each *loose* bone: one that the rig does not
//! drive. With no rig, channels 0 and 1 stand for the root, and every bone is loose.

use glam::{Quat, Vec3A, Vec4};

use super::chain::{Chain, Channel, Role};
use super::channels::{Channels, LooseChannels};
use super::ik::Limb;
use super::index::{BoneIndex, ChainIndex, ChannelIndex, PerBone, PerChain, PerChannel};
use super::limb_step::LimbStep;
use super::rig::{Drive, LimbDrive, LimbKind, Rig, RigUnit};
use super::skeleton::Skeleton;
use super::solve::Action;

/// The root has a rotation and a position.
const ROOT_CHANNELS: usize = 2;

/// The chains and channels of a skeleton under a rig.
#[derive(Debug)]
pub struct Layout {
    pub chains: PerChain<Chain>,
    pub channels: PerChannel<Channel>,
    /// How many channels come before those of the loose bones.
    pub rig_channel_count: usize,
    pub chain_of_bone: PerBone<ChainIndex>,
    /// The channels of the rest pose, standing on the ground.
    pub rest: Channels,
    /// What puts the rest pose on the ground.
    pub lift: Vec3A,
    pub actions: PerBone<Option<Action>>,
    pub limbs: Vec<LimbStep>,
}

/// A layout in the making.
struct Builder<'a> {
    skeleton: &'a Skeleton,
    /// The bone of each joint of the rig, if the skeleton has it.
    bone_of_joint: Vec<Option<BoneIndex>>,
    has_chain: PerBone<bool>,
    layout: Layout,
}

impl Layout {
    pub fn new(skeleton: &Skeleton, rig: Option<&Rig>) -> Self {
        let mut builder = Builder::new(skeleton, rig);
        if let Some(rig) = rig {
            for unit in &rig.units {
                builder.add_unit(unit);
            }
        }
        if builder.layout.chains.is_empty() {
            builder.add_chain(Chain {
                channel_count: ROOT_CHANNELS,
                ..Chain::default()
            });
        }
        for bone in skeleton.indices() {
            if !builder.has_chain[bone] {
                builder.add_loose_bone(bone);
            }
        }
        builder.layout
    }
}

/// How far to raise `skeleton` so that no bone is below the ground.
///
/// A rigged model may have its waist at the origin, and leave the height to its clips.
fn lift_to_ground(skeleton: &Skeleton) -> Vec3A {
    let heights = skeleton.rest_pose().iter().map(|bone| bone.translation.y);
    Vec3A::Y * -heights.fold(0.0, f32::min)
}

impl<'a> Builder<'a> {
    fn new(skeleton: &'a Skeleton, rig: Option<&Rig>) -> Self {
        let mut rig_channel_count = ROOT_CHANNELS;
        let mut lift = Vec3A::ZERO;
        let mut bone_of_joint = Vec::new();
        if let Some(rig) = rig {
            rig_channel_count = rig.segment_count.max(ROOT_CHANNELS);
            lift = lift_to_ground(skeleton);
            bone_of_joint = rig.joints.iter().map(|hash| skeleton.find(*hash)).collect();
        }
        let unassigned = Channel {
            chain: ChainIndex::ROOT,
            bone: None,
            role: Role::Position,
        };
        let layout = Layout {
            chains: PerChain::new(),
            channels: vec![unassigned; rig_channel_count].into(),
            rig_channel_count,
            chain_of_bone: vec![ChainIndex::ROOT; skeleton.len()].into(),
            rest: Channels {
                values: vec![Vec4::ZERO; rig_channel_count].into(),
                ..Channels::default()
            },
            lift,
            actions: vec![None; skeleton.len()].into(),
            limbs: Vec::new(),
        };
        Self {
            skeleton,
            bone_of_joint,
            has_chain: vec![false; skeleton.len()].into(),
            layout,
        }
    }

    /// Gives the channel of `segment` to the chain that will be added next.
    fn assign(&mut self, segment: usize, bone: Option<BoneIndex>, role: Role, rest: Vec4) {
        let channel = ChannelIndex(segment);
        let chain = self.layout.chains.next_key();
        self.layout.channels[channel] = Channel { chain, bone, role };
        self.layout.rest.values[channel] = rest;
    }

    fn add_chain(&mut self, chain: Chain) {
        for &bone in &chain.bones {
            self.layout.chain_of_bone[bone] = self.layout.chains.next_key();
            self.has_chain[bone] = true;
        }
        self.layout.chains.push(chain);
    }

    fn add_unit(&mut self, unit: &RigUnit) {
        let mut chain = Chain {
            label: unit.label.clone(),
            channel_count: unit.segments.len(),
            ..Chain::default()
        };
        for segment in unit.segments.clone() {
            self.assign(segment, None, Role::Unused, Vec4::ZERO);
        }
        for drive in &unit.drives {
            if let Drive::Limb(limb) = drive {
                chain.limb = Some(limb.kind);
            }
            let bone = self.bone_of_joint[drive.joints()[0]];
            if let Some(action) = self.add_drive(drive, bone)
                && let Some(bone) = bone
            {
                self.layout.actions[bone] = Some(action);
                let joints = drive.joints().iter();
                chain
                    .bones
                    .extend(joints.filter_map(|joint| self.bone_of_joint[*joint]));
            }
        }
        self.add_chain(chain);
    }

    /// Assigns the channels of `drive`, whose first joint is `bone`, and returns what sets that
    /// bone.
    fn add_drive(&mut self, drive: &Drive, bone: Option<BoneIndex>) -> Option<Action> {
        match *drive {
            Drive::Absolute {
                rotation, position, ..
            } => {
                self.assign(rotation, bone, Role::Rotation, Vec4::W);
                if let Some(position) = position {
                    let rest = bone.map_or(Vec3A::ZERO, |bone| self.standing(bone));
                    self.assign(position, bone, Role::Position, rest.extend(0.0));
                }
                Some(Action::Absolute {
                    rotation: ChannelIndex(rotation),
                    position: position.map(ChannelIndex),
                })
            }
            Drive::Local {
                rotation, position, ..
            } => {
                self.assign(rotation, bone, Role::Rotation, Vec4::W);
                if let Some(position) = position {
                    self.assign(position, bone, Role::Position, Vec4::ZERO);
                }
                Some(Action::Local {
                    rotation: ChannelIndex(rotation),
                    position: position.map(ChannelIndex),
                })
            }
            Drive::Limb(limb) => self.add_limb(&limb),
            Drive::Unsolved { .. } => None,
        }
    }

    /// Returns `None` if the skeleton does not have the limb as the rig describes it.
    fn add_limb(&mut self, drive: &LimbDrive) -> Option<Action> {
        self.assign(drive.target, None, Role::IkTarget, Vec4::ZERO);
        self.assign(drive.pole, None, Role::IkPole, Vec4::W);
        let upper = self.bone_of_joint[drive.joints[0]]?;
        let lower = self.bone_of_joint[drive.joints[1]]?;
        let tip = self.bone_of_joint[drive.joints[2]]?;
        let end = match drive.kind {
            LimbKind::AnimalLeg { hoof, .. } => self.bone_of_joint[hoof]?,
            LimbKind::Arm | LimbKind::Leg => tip,
        };
        if self.skeleton.parent(lower) != Some(upper) {
            return None;
        }
        let upper_bone = self.at_rest(lower) - self.at_rest(upper);
        let lower_bone = self.at_rest(tip) - self.at_rest(lower);
        let step = LimbStep {
            limb: Limb::new(upper_bone, lower_bone, drive.hinge)?,
            kind: drive.kind,
            parent: self.trunk_above(upper, drive.kind),
            lower,
            lower_offset: upper_bone,
            target: ChannelIndex(drive.target),
            pole: ChannelIndex(drive.pole),
            hoof_offset: self.at_rest(end) - self.at_rest(tip),
        };

        let span = self.at_rest(tip) - self.at_rest(upper);
        let bend = span.cross(drive.hinge).normalize_or(Vec3A::Z);
        let rest_pole = Quat::from_rotation_arc(step.pole_axis().into(), bend.into());
        let rest_target = self.standing(end);
        self.layout.rest.set_rotation(step.pole, rest_pole);
        self.layout.rest.set_vector(step.target, rest_target);
        self.layout.limbs.push(step);
        Some(Action::Limb(self.layout.limbs.len() - 1))
    }

    /// The bone that a limb hangs from. Arms and animal legs have a bone of their own in between.
    fn trunk_above(&self, upper: BoneIndex, kind: LimbKind) -> Option<BoneIndex> {
        let parent = self.skeleton.parent(upper)?;
        if kind == LimbKind::Leg {
            Some(parent)
        } else {
            self.skeleton.parent(parent)
        }
    }

    fn add_loose_bone(&mut self, bone: BoneIndex) {
        let loose = LooseChannels {
            rotation: self.add_channel(bone, Role::Rotation),
            position: self.add_channel(bone, Role::Position),
        };
        let rest = self.skeleton.bones()[bone].rest;
        self.layout.rest.set_transform(loose, rest);
        if rest.rotation != Quat::IDENTITY || rest.scale != 1.0 {
            self.layout.rest.loose_bones_move = true;
        }
        self.layout.actions[bone] = Some(Action::Loose(loose));
        self.add_chain(Chain {
            bones: vec![bone],
            channel_count: 2,
            loose: Some(loose),
            ..Chain::default()
        });
    }

    /// Adds a channel for the chain that will be added next.
    fn add_channel(&mut self, bone: BoneIndex, role: Role) -> ChannelIndex {
        self.layout.rest.values.push(Vec4::ZERO);
        self.layout.channels.push_and_get_key(Channel {
            chain: self.layout.chains.next_key(),
            bone: Some(bone),
            role,
        })
    }

    fn at_rest(&self, bone: BoneIndex) -> Vec3A {
        self.skeleton.model_space(bone).translation
    }

    /// Where `bone` is at rest, once the figure stands on the ground.
    fn standing(&self, bone: BoneIndex) -> Vec3A {
        self.at_rest(bone) + self.layout.lift
    }
}
