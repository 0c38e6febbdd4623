//! Puts a PES mesh on a body skeleton. The mesh has bones of its own, in a pose of its own.

// The only indices here are those of a skeleton, which has been validated.
#![allow(clippy::indexing_slicing)]

use std::collections::HashMap;

use glam::{Mat4, Quat, Vec3};

use crate::anim::{BoneIndex, Joint, PerBone, Skeleton};
use crate::families::fox::built_in;
use crate::formats::fox::StoredBone;
use crate::formats::fox::hash::str_code32;

/// Gives each of a mesh's `bones` the skin transform of a bone of `body`.
pub fn joints(
    bones: &[StoredBone],
    body: &Skeleton,
    rest_positions: &HashMap<u32, Vec3>,
) -> Vec<Joint> {
    let modelled = modelled_positions(bones, body, rest_positions);
    let mut joints = Vec::with_capacity(bones.len());
    for bone in bones {
        let position = match rest_positions.get(&bone.hash) {
            Some(position) => *position,
            None => bone.position.into(),
        };
        let carrier = body
            .find(bone.hash)
            .or_else(|| suggested_by_name(bone, position, body))
            .or_else(|| nearest(position, &modelled));
        joints.push(match carrier {
            Some(carrier) => Joint {
                bone: Some(carrier),
                inverse_bind: Mat4::from_quat(to_clip_pose(body, carrier))
                    * Mat4::from_translation(-modelled[carrier]),
            },
            None => Joint::ON_ROOT,
        });
    }
    joints
}

fn to_clip_pose(body: &Skeleton, bone: BoneIndex) -> Quat {
    built_in::mesh_to_clip_rotation(body.name(bone))
}

/// Where each bone of `body` is in the mesh's pose: as the files say, or else from the bone above.
fn modelled_positions(
    bones: &[StoredBone],
    body: &Skeleton,
    rest_positions: &HashMap<u32, Vec3>,
) -> PerBone<Vec3> {
    let mut stated: HashMap<u32, Vec3> = bones
        .iter()
        .map(|bone| (bone.hash, bone.position.into()))
        .collect();
    stated.extend(rest_positions);
    let mut positions = PerBone::from(vec![Vec3::ZERO; body.len()]);
    for (index, bone) in body.parents_first() {
        let offset = Vec3::from(bone.rest.translation);
        positions[index] = if let Some(position) = bone.hash.and_then(|hash| stated.get(&hash)) {
            *position
        } else if let Some(parent) = bone.parent {
            positions[parent] + to_clip_pose(body, parent).conjugate() * offset
        } else {
            offset
        };
    }
    positions
}

/// The body bone that the name of a helper bone suggests, on the side of its `position`.
fn suggested_by_name(bone: &StoredBone, position: Vec3, body: &Skeleton) -> Option<BoneIndex> {
    let stem = built_in::body_bone_for(bone.name.as_deref()?)?;
    let side = if position.x < 0.0 { "_r" } else { "_l" };
    body.find(str_code32(stem))
        .or_else(|| body.find(str_code32(&format!("{stem}{side}"))))
}

fn nearest(position: Vec3, modelled: &PerBone<Vec3>) -> Option<BoneIndex> {
    let distance = |bone: &BoneIndex| modelled[*bone].distance(position);
    modelled
        .keys()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
