//! Makes a skeleton of the joints of a `.chr` or a `.skin`.

use std::sync::Arc;

use super::files::Files;
use super::space::{TO_Y_UP, rigid_part};
use crate::anim::{Bone, BoneIndex, Skeleton, Transform, UpAxis};
use crate::formats::Result;
use crate::formats::cryengine::bones::{self, Joint};
use crate::formats::cryengine::chunk::ChunkFile;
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

fn of_bones(bones: Vec<Bone>) -> Result<Skeleton> {
    let mut skeleton = Skeleton::new(bones)?.renamed(|bone| bone.name.clone());
    skeleton.set_up_axis(UpAxis::Y);
    skeleton.set_scale_only_moves_bones();
    Ok(skeleton)
}
