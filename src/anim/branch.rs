//! Finds the bones that a clip of numbered nodes was made for.
//!
//! Such a clip names no bone. It covers a whole skeleton or one branch of it, such as a leg, and
//! only its offsets tell which.

use glam::Vec3A;

use super::clip::Clip;
use super::index::BoneIndex;
use super::skeleton::{Bone, Skeleton};
use super::track::Target;

/// A branch is told by its offsets alone, so they must agree this closely.
const LARGEST_BRANCH_MISFIT: f32 = 0.1;

/// The run of bones that a clip's nodes move.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Branch {
    /// The bone of node 0. The other nodes follow it in order.
    pub first_bone: BoneIndex,
    pub bone_count: usize,
    /// How far the clip's offsets are from the skeleton's, as a share of their summed length.
    pub misfit: f32,
}

impl Branch {
    /// The whole of `skeleton` if it has a bone for each node, or else the branch of that size
    /// whose offsets match best.
    pub fn find(skeleton: &Skeleton, clip: &Clip) -> Option<Self> {
        let offsets: Vec<Vec3A> = clip
            .tracks
            .iter()
            .filter(|track| matches!(track.target, Target::Node(_)))
            .map(|track| clip.track_at(track, 0.0).translation)
            .collect();
        let bones = &skeleton.bones().raw;
        let bone_count = offsets.len();
        if bone_count == 0 {
            return None;
        }
        if bone_count == bones.len() {
            return Some(Self {
                first_bone: BoneIndex(0),
                bone_count,
                misfit: length_misfit(bones, &offsets),
            });
        }
        let mut best: Option<Self> = None;
        for (first, run) in bones.windows(bone_count).enumerate() {
            if !is_whole_branch(bones, first, bone_count) {
                continue;
            }
            let misfit = offset_misfit(run, &offsets);
            if misfit < best.map_or(LARGEST_BRANCH_MISFIT, |best| best.misfit) {
                best = Some(Self {
                    first_bone: BoneIndex(first),
                    bone_count,
                    misfit,
                });
            }
        }
        best
    }

    /// The bone that `node` moves, if the branch is that long.
    pub fn bone_of(&self, node: usize) -> Option<BoneIndex> {
        if node < self.bone_count {
            Some(BoneIndex(self.first_bone.0 + node))
        } else {
            None
        }
    }
}

/// Whether the `count` bones from `first` on are that bone and all below it.
///
/// Bones are stored depth first.
fn is_whole_branch(bones: &[Bone], first: usize, count: usize) -> bool {
    let hangs_from_branch = |bone: &Bone| bone.parent.is_some_and(|parent| parent.0 >= first);
    let end = first + count;
    bones[first + 1..end].iter().all(hangs_from_branch)
        && !bones.get(end).is_some_and(hangs_from_branch)
}

/// Compares only lengths, and leaves out roots, which a clip moves freely.
fn length_misfit(bones: &[Bone], offsets: &[Vec3A]) -> f32 {
    let mut gap = 0.0;
    let mut total = f32::MIN_POSITIVE;
    for (bone, offset) in bones.iter().zip(offsets) {
        if bone.parent.is_some() {
            let length = bone.rest.translation.length();
            gap += (length - offset.length() * bone.key_scale).abs();
            total += length;
        }
    }
    gap / total
}

/// Compares directions too, which is all that tells a left leg from a right one.
fn offset_misfit(bones: &[Bone], offsets: &[Vec3A]) -> f32 {
    let mut gap = 0.0;
    let mut total = 0.0;
    for (bone, offset) in bones.iter().zip(offsets) {
        gap += bone.rest.translation.distance(*offset * bone.key_scale);
        total += bone.rest.translation.length();
    }
    if total > 0.0 {
        gap / total
    } else {
        f32::INFINITY
    }
}
