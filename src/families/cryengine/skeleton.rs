//! Makes a skeleton of the joints of a `.chr` or a `.skin`.

use std::collections::HashMap;
use std::sync::Arc;

use super::files::Files;
use super::space::{TO_Y_UP, rigid_part};
use crate::anim::{Bone, BoneIndex, Skeleton, Transform, UpAxis};
use crate::formats::cryengine::bones::{self, Joint};
use crate::formats::cryengine::chunk::ChunkFile;
use crate::formats::{Result, limits};
use crate::storage::{ReadError, Source};

/// The engine moves a root of this name, which is 3ds Max's, from the hips to the origin.
const BIPED_ROOT: &str = "Bip01";

/// The one bone that has no parent.
pub const ROOT: BoneIndex = BoneIndex(0);

/// Returns the skeleton of a `.chr` or a `.skin`, through the cache.
pub fn read(files: &Files, source: &Source) -> std::result::Result<Arc<Skeleton>, ReadError> {
    files.parse(source, |data| {
        of_joints(&bones::read(&ChunkFile::read(data)?)?)
    })
}

fn of_joints(joints: &[Joint]) -> Result<Skeleton> {
    let mut in_model_space: Vec<Transform> = Vec::with_capacity(joints.len());
    let mut bones = Vec::with_capacity(joints.len());
    for joint in joints {
        let mut place = rigid_part(joint.to_model);
        if joint.parent.is_none() && joint.name.starts_with(BIPED_ROOT) {
            place = Transform::IDENTITY;
        }
        let rest = match joint.parent.and_then(|parent| in_model_space.get(parent)) {
            Some(parent) => place.relative_to(*parent).normalised(),
            None => TO_Y_UP * place,
        };
        in_model_space.push(place);
        let parent = joint.parent.map(BoneIndex);
        let mut bone = Bone::new(joint.name.clone(), Some(joint.controller), parent, rest);
        if parent.is_none() {
            bone.anchor = TO_Y_UP;
        }
        bones.push(bone);
    }
    of_bones(bones)
}

/// Adds the joints that only `skin` has, each under the joint that is its parent there.
pub fn with_joints_of(skeleton: &Skeleton, skin: &Skeleton) -> Result<Skeleton> {
    let by_name = bones_by_name(skeleton);
    let mut bones = skeleton.bones().raw.to_vec();
    let mut joined: Vec<BoneIndex> = Vec::with_capacity(skin.len());
    for bone in skin.bones() {
        let shared = by_name.get(&bone.name.to_ascii_lowercase());
        let parent = bone.parent.and_then(|parent| joined.get(parent.0));
        joined.push(match (shared, parent) {
            (Some(&shared), _) => shared,
            (None, None) => ROOT,
            (None, Some(&parent)) => {
                bones.push(Bone {
                    parent: Some(parent),
                    ..bone.clone()
                });
                BoneIndex(limits::BONES.check(bones.len())? - 1)
            }
        });
    }
    of_bones(bones)
}

/// Maps each name, in lower case, to the first bone that has it.
pub fn bones_by_name(skeleton: &Skeleton) -> HashMap<String, BoneIndex> {
    let mut by_name = HashMap::new();
    for bone in skeleton.indices().rev() {
        by_name.insert(skeleton.name(bone).to_ascii_lowercase(), bone);
    }
    by_name
}

/// Finds a bone as the engine's attachments do, in any letter case.
pub fn find_by_name(skeleton: &Skeleton, name: &str) -> Option<BoneIndex> {
    let mut bones = skeleton.indices();
    bones.find(|bone| skeleton.name(*bone).eq_ignore_ascii_case(name))
}

fn of_bones(bones: Vec<Bone>) -> Result<Skeleton> {
    let mut skeleton = Skeleton::new(bones)?.renamed(|bone| bone.name.clone());
    skeleton.set_up_axis(UpAxis::Y);
    skeleton.set_scale_only_moves_bones();
    Ok(skeleton)
}
