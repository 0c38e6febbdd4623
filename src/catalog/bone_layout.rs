use serde::{Deserialize, Serialize};

use crate::anim::Skeleton;
use crate::storage::{digest, extend_digest};

/// Enough of a skeleton to tell which clips could suit it. Models of one skeleton share one layout.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BoneLayout {
    /// The bones, each after its parent.
    bones: Vec<LayoutBone>,
    /// The summed length of all bones but the roots, at the scale of a clip's keys.
    pub total_length: f32,
    /// A number that is equal for skeletons of the same bones and proportions.
    pub digest: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct LayoutBone {
    /// The hash of the bone's name, in engines that find bones by that.
    hash: Option<u32>,
    /// The parent's position in the layout.
    parent: Option<u16>,
}

impl BoneLayout {
    pub fn of(skeleton: &Skeleton) -> Self {
        let mut layout = Self {
            bones: Vec::with_capacity(skeleton.len()),
            total_length: 0.0,
            digest: digest(""),
        };
        let mut positions = vec![0; skeleton.len()];
        for (index, bone) in skeleton.parents_first() {
            positions[usize::from(index)] = layout.bones.len() as u16;
            let parent = bone.parent.map(|parent| positions[usize::from(parent)]);
            let offset = bone.rest.translation;
            if parent.is_some() && bone.key_scale > 0.0 {
                layout.total_length += offset.length() / bone.key_scale;
            }
            let words = [
                bone.hash.unwrap_or_default(),
                parent.map_or(u32::MAX, u32::from),
                offset.x.to_bits(),
                offset.y.to_bits(),
                offset.z.to_bits(),
            ];
            layout.digest =
                extend_digest(layout.digest, words.map(u32::to_le_bytes).as_flattened());
            layout.bones.push(LayoutBone {
                hash: bone.hash,
                parent,
            });
        }
        layout
    }

    pub fn bone_count(&self) -> usize {
        self.bones.len()
    }

    pub fn hashes(&self) -> impl Iterator<Item = u32> {
        self.bones.iter().filter_map(|bone| bone.hash)
    }

    pub fn has(&self, hash: u32) -> bool {
        self.bones.iter().any(|bone| bone.hash == Some(hash))
    }

    /// Counts the bones that hang from the bone of `hash`, at any depth.
    pub fn count_below(&self, hash: u32) -> usize {
        let mut is_top_or_below: Vec<bool> = Vec::with_capacity(self.bones.len());
        let mut count = 0;
        for bone in &self.bones {
            // A layout may come from a damaged index, so its parents are not taken on trust.
            let is_below = bone
                .parent
                .is_some_and(|parent| is_top_or_below.get(usize::from(parent)) == Some(&true));
            count += usize::from(is_below);
            is_top_or_below.push(is_below || bone.hash == Some(hash));
        }
        count
    }

    /// Tells whether this is a head or an arm for `body`: its root is a lower bone of that.
    pub fn attaches_to(&self, body: &Self) -> bool {
        let Some(root) = self.bones.first().and_then(|bone| bone.hash) else {
            return false;
        };
        body.bones
            .iter()
            .any(|bone| bone.hash == Some(root) && bone.parent.is_some())
    }
}
