//! What a clip asks of a skeleton.

use crate::anim::{Clip, Drive, Rig, Target};
use crate::cache::key_of;
use crate::catalog::{BoneLayout, Rank, Role};
use crate::families::context::{AssetSearch, Context};
use crate::families::fox::assets::LoadedRig;
use crate::families::fox::{built_in, tags};
use crate::formats::fox::parts::ModelDescription;

/// A skeleton is worth offering if it has this share of the bones that a rig moves. Most of a
/// rig's bones are fingers, which many models lack.
const SUITING_SHARE_WITH_RIG: f32 = 1.0 / 3.0;
const SUITING_SHARE_WITHOUT_RIG: f32 = 0.5;

/// Returns a number that is equal for clips that need the same rig and bones.
pub fn shape_of(clip: &Clip) -> u64 {
    let targets: Vec<&Target> = clip.body_tracks().map(|track| &track.target).collect();
    key_of((targets, &clip.rig_segments))
}

/// The bones that a clip moves, under one rig or under none.
#[derive(Debug)]
pub struct Demand {
    pub rig: Option<LoadedRig>,
    /// The hashes of the bones.
    pub bones: Vec<u32>,
    /// Those that the rig places in root space. Fingers, ears and tails are not among them.
    pub trunk_and_limbs: Vec<u32>,
    /// Whether the rig solves any limb by IK.
    pub has_limbs: bool,
}

impl Demand {
    /// Lists a demand for each rig that fits the clip, the likeliest first.
    ///
    /// A clip that needs no rig has just one. A clip whose rig is missing has none.
    pub fn all_of(
        context: &Context,
        clip: &Clip,
        near: &AssetSearch,
        described: &[ModelDescription],
    ) -> Vec<Self> {
        if clip.rig_segments.is_none() {
            return vec![Self::without_rig(clip)];
        }
        let rigs = fitting_rigs(context, clip, near, described);
        rigs.into_iter().map(Self::with_rig).collect()
    }

    fn without_rig(clip: &Clip) -> Self {
        let mut bones = Vec::new();
        for track in &clip.tracks {
            if let Target::Bone(hash) = track.target {
                bones.push(hash);
            }
        }
        Self {
            rig: None,
            bones,
            trunk_and_limbs: Vec::new(),
            has_limbs: false,
        }
    }

    fn with_rig(loaded: LoadedRig) -> Self {
        let mut bones = Vec::new();
        let mut trunk_and_limbs = Vec::new();
        let mut has_limbs = false;
        for drive in loaded.rig.drives() {
            let hashes = bones_set_by(&loaded.rig, drive);
            if matches!(drive, Drive::Absolute { .. } | Drive::Limb(_)) {
                trunk_and_limbs.extend(&hashes);
            }
            has_limbs |= matches!(drive, Drive::Limb(_));
            bones.extend(hashes);
        }
        Self {
            rig: Some(loaded),
            bones,
            trunk_and_limbs,
            has_limbs,
        }
    }

    /// Counts the bones of `layout` that would move. It is 0 if the clip cannot play on it at all.
    pub fn count_matched(&self, layout: &BoneLayout) -> usize {
        // A rig works in root space, so a skeleton without its first bone is only part of a body.
        if self.rig.is_some() && !self.bones.first().is_some_and(|first| layout.has(*first)) {
            return 0;
        }
        self.bones.iter().filter(|hash| layout.has(**hash)).count()
    }

    /// Returns what share of the clip's bones `matched` of them are.
    pub fn share(&self, matched: usize) -> f32 {
        matched as f32 / self.bones.len().max(1) as f32
    }

    /// Tells whether `matched` bones are enough to be worth offering, however poorly they fit.
    pub fn is_suited_by(&self, matched: usize) -> bool {
        let least = match self.rig {
            Some(_) => SUITING_SHARE_WITH_RIG,
            None => SUITING_SHARE_WITHOUT_RIG,
        };
        self.share(matched) >= least
    }
}

fn bones_set_by(rig: &Rig, drive: &Drive) -> Vec<u32> {
    let joints = drive.joints().iter();
    joints
        .filter_map(|joint| rig.joints.get(*joint).copied())
        .collect()
}

/// Lists the different rigs that fit: those that the user or a `.parts` named, the built-in one,
/// then the rest.
fn fitting_rigs(
    context: &Context,
    clip: &Clip,
    near: &AssetSearch,
    described: &[ModelDescription],
) -> Vec<LoadedRig> {
    let Some(segments) = &clip.rig_segments else {
        return Vec::new();
    };
    let unit_count = clip.body_tracks().count();
    let mut named = Vec::new();
    let mut others = Vec::new();
    for file in near.with_role(Role::Rig) {
        if file.format == tags::FRIG
            && let Ok(loaded) = LoadedRig::read(context, file)
            && loaded.rig.fits(unit_count, segments)
        {
            let is_described = described.iter().any(|each| file.is_at_game_path(&each.rig));
            if file.rank == Rank::Named || is_described {
                named.push(loaded);
            } else {
                others.push(loaded);
            }
        }
    }
    let built_in = built_in::for_clip(clip).map(LoadedRig::built_in);
    let mut different: Vec<LoadedRig> = Vec::new();
    for loaded in named.into_iter().chain(built_in).chain(others) {
        if different.iter().all(|known| known.rig != loaded.rig) {
            different.push(loaded);
        }
    }
    different
}
