//! A skeleton with its rig and help bones, prepared for posing.

use std::sync::{Arc, OnceLock};

use glam::Vec3A;

use super::chain::{Chain, Channel};
use super::channels::{Channels, LooseChannels};
use super::help::{HelpBone, HelpBones, NoSuchBone};
use super::index::{BoneIndex, BoneSlice, ChainIndex, PerBone, PerChain, PerChannel};
use super::layout::Layout;
use super::mirror::pair_bones;
use super::rig::Rig;
use super::side::Side;
use super::skeleton::Skeleton;
use super::solve::Solver;

/// All that is needed to turn sampled curves into bones. Any number of clips can share one.
#[derive(Debug)]
pub struct Figure {
    pub skeleton: Skeleton,
    pub rig: Option<Arc<Rig>>,
    pub chains: PerChain<Chain>,
    pub channels: PerChannel<Channel>,
    /// How many channels come before those of the loose bones.
    pub(super) rig_channel_count: usize,
    /// The channels of the rest pose, standing on the ground.
    pub(super) rest: Channels,
    /// What puts the rest pose on the ground.
    pub(super) lift: Vec3A,
    pub(super) solver: Solver,
    pub(super) help_bones: HelpBones,
    chain_of_bone: PerBone<ChainIndex>,
    mates: OnceLock<PerBone<BoneIndex>>,
}

impl Figure {
    /// Joints of the rig that the skeleton lacks are left out, and bones that the rig lacks are
    /// loose.
    pub fn new(skeleton: Skeleton, rig: Option<Arc<Rig>>) -> Self {
        let layout = Layout::new(&skeleton, rig.as_deref());
        Self {
            solver: Solver::new(&skeleton, &layout.actions, layout.limbs),
            skeleton,
            rig,
            chains: layout.chains,
            channels: layout.channels,
            rig_channel_count: layout.rig_channel_count,
            rest: layout.rest,
            lift: layout.lift,
            help_bones: HelpBones::default(),
            chain_of_bone: layout.chain_of_bone,
            mates: OnceLock::new(),
        }
    }

    /// Adds all of `help_bones`, to run after those that it has; or none, if one does not fit.
    pub fn add_help_bones(&mut self, help_bones: &[HelpBone]) -> Result<(), NoSuchBone> {
        self.help_bones.add(help_bones, &self.skeleton)
    }

    pub fn help_bone_count(&self) -> usize {
        self.help_bones.count()
    }

    pub fn is_help_bone(&self, bone: BoneIndex) -> bool {
        self.help_bones.contains(bone)
    }

    /// Whether the rig leaves `bone` to the tracks that name it.
    pub fn is_loose(&self, bone: BoneIndex) -> bool {
        self.loose_channels(bone).is_some()
    }

    pub fn chain_of(&self, bone: BoneIndex) -> ChainIndex {
        self.chain_of_bone[bone]
    }

    /// The channels of `bone`, unless the rig drives it.
    pub(super) fn loose_channels(&self, bone: BoneIndex) -> Option<LooseChannels> {
        self.chains[self.chain_of(bone)].loose
    }

    /// For each bone, its counterpart on the other side, or else itself.
    pub fn mates(&self) -> &BoneSlice<BoneIndex> {
        self.mates
            .get_or_init(|| pair_bones(&self.skeleton, self.rig.as_deref()))
    }

    /// The side that `bone` is on. A bone without a counterpart counts as central.
    pub fn side(&self, bone: BoneIndex) -> Side {
        let own_x = self.skeleton.model_space(bone).translation.x;
        let mate_x = self.skeleton.model_space(self.mates()[bone]).translation.x;
        if own_x > mate_x {
            Side::Left
        } else if own_x < mate_x {
            Side::Right
        } else {
            Side::Centre
        }
    }

    /// A weight for each chain, from the rig's mask of that name.
    ///
    /// A loose bone weighs what the bone above it does.
    pub fn mask(&self, name: &str) -> Option<PerChain<f32>> {
        let mask = self.rig.as_ref()?.mask(name)?;
        let unit_weights = mask.weights.iter().map(|weight| weight.clamp(0.0, 1.0));
        let mut weights: PerChain<f32> = unit_weights.collect();
        weights.resize(self.chains.len(), 0.0);
        for (index, bone) in self.skeleton.parents_first() {
            if self.loose_channels(index).is_some()
                && let Some(parent) = bone.parent
            {
                weights[self.chain_of(index)] = weights[self.chain_of(parent)];
            }
        }
        Some(weights)
    }

    pub fn mask_names(&self) -> impl Iterator<Item = &str> {
        let masks = match &self.rig {
            Some(rig) => rig.masks.as_slice(),
            None => &[],
        };
        masks.iter().map(|mask| mask.name.as_str())
    }

    /// The name of the mask that one rig-driven clip is usually laid over another through.
    pub fn overlay_mask(&self) -> Option<&str> {
        self.rig.as_ref()?.overlay_mask.as_deref()
    }
}
