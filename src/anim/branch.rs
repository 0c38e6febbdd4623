//! Finds the bones that a clip of numbered nodes was made for.
//!
//! Such a clip names no bone. It covers a whole skeleton or one branch of it, such as a leg, and only its offsets tell
//! which.

use glam::Vec3A;

use super::{Bone, Clip, Skeleton, Target};

/// A branch is told by its offsets alone, so they must agree this closely.
const LARGEST_BRANCH_MISFIT: f32 = 0.1;

/// The run of bones that a clip's nodes move.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Branch {
    /// The bone of node 0. The other nodes follow it in order.
    pub first_bone: usize,
    /// How far the clip's offsets are from the skeleton's, as a share of their summed length.
    pub misfit: f32,
}

impl Branch {
    /// The whole of `skeleton` if it has a bone for each node; else the branch of that size whose offsets match.
    pub fn find(skeleton: &Skeleton, clip: &Clip) -> Option<Self> {
        let nodes = clip
            .tracks
            .iter()
            .filter(|track| matches!(track.target, Target::Node(_)));
        let offsets: Vec<Vec3A> = nodes
            .map(|track| clip.track_at(track, 0.0).translation)
            .collect();
        if offsets.is_empty() {
            return None;
        }
        if offsets.len() == skeleton.len() {
            return Some(Self {
                first_bone: 0,
                misfit: length_misfit(skeleton.bones(), &offsets),
            });
        }
        let branches = skeleton.bones().windows(offsets.len()).enumerate();
        branches
            .filter(|(first_bone, bones)| is_whole_branch(skeleton, *first_bone, bones))
            .map(|(first_bone, bones)| Self {
                first_bone,
                misfit: offset_misfit(bones, &offsets),
            })
            .filter(|branch| branch.misfit < LARGEST_BRANCH_MISFIT)
            .min_by(|a, b| a.misfit.total_cmp(&b.misfit))
    }
}

/// Whether `bones`, which start at `first_bone`, are that bone and all below it. Bones are stored depth first.
fn is_whole_branch(skeleton: &Skeleton, first_bone: usize, bones: &[Bone]) -> bool {
    let hangs_from_branch = |bone: &Bone| bone.parent.is_some_and(|parent| parent >= first_bone);
    let next_bone = skeleton.bones().get(first_bone + bones.len());
    bones.iter().skip(1).all(hangs_from_branch) && !next_bone.is_some_and(hangs_from_branch)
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
