//! Fox skeletons, and meshes bound to whichever skeleton the clip plays on.

use std::collections::HashMap;

use glam::{Mat4, Vec2, Vec3};

use super::built_in;
use crate::anim::{Bone, Joint, Material, Mesh, MeshGroup, Skeleton, Surface, Transform, Vertex};
use crate::families::Names;
use crate::formats::Result;
use crate::formats::fox::StoredBone;
use crate::formats::fox::fmdl::Fmdl;
use crate::formats::fox::hash::str_code32;

/// Bones whose name is only a hash are left unnamed.
pub fn skeleton(stored: Vec<StoredBone>) -> Result<Skeleton> {
    let bone = |bone: StoredBone| {
        Bone::new(
            bone.name.unwrap_or_default(),
            Some(bone.hash),
            bone.parent,
            Transform::at(bone.offset),
        )
    };
    Ok(Skeleton::new(stored.into_iter().map(bone).collect())?)
}

/// Such a model only dresses a PES skeleton: its own bones are not the ones that clips are made for.
pub fn is_pes_mesh(bones: &Skeleton) -> bool {
    bones.bones().iter().any(|bone| {
        ["sk_", "dsk_", "skh_", "skf_"]
            .iter()
            .any(|prefix| bone.name.starts_with(prefix))
    })
}

/// `rest_positions` override the model's own, for PES, whose true ones are in a `.skl`.
pub fn mesh(
    model: &Fmdl,
    name: &str,
    skeleton: &Skeleton,
    rest_positions: &HashMap<u32, Vec3>,
    names: &Names,
) -> Result<Mesh> {
    let (bones, groups) = (model.bones()?, model.groups()?);
    let mut mesh = Mesh {
        name: name.into(),
        materials: vec![Material::default()],
        ..Mesh::default()
    };
    mesh.joints = if is_pes_mesh(&self::skeleton(bones.clone())?) {
        pes_joints(&bones, skeleton, rest_positions)
    } else {
        bones
            .iter()
            .map(|bone| Joint {
                bone: skeleton.find(bone.hash),
                inverse_bind: Mat4::from_translation(-Vec3::from(bone.position)),
            })
            .collect()
    };

    for stored in model.meshes()? {
        let origin = groups
            .get(stored.group)
            .map_or(Vec3::ZERO, |group| group.origin.into());
        let first = mesh.vertices.len() as u32;
        mesh.vertices
            .extend(stored.vertices.iter().map(|vertex| Vertex {
                uvs: [Vec2::from(vertex.uv); 2],
                joints: vertex.bones,
                weights: vertex.weights.map(f32::from),
                ..Vertex::rigid(
                    origin + Vec3::from(vertex.position),
                    vertex.normal.into(),
                    0,
                )
            }));
        let indices = stored
            .triangles
            .iter()
            .flat_map(|&[a, b, c]| [a, c, b].map(|corner| first + u32::from(corner)));
        match mesh
            .surfaces
            .iter_mut()
            .find(|surface| surface.group == stored.group)
        {
            Some(surface) => surface.indices.extend(indices),
            None => mesh.surfaces.push(Surface {
                indices: indices.collect(),
                group: stored.group,
                material: 0,
            }),
        }
    }
    mesh.groups = groups
        .into_iter()
        .map(|group| MeshGroup {
            name: group.name.unwrap_or_else(|| names.word(group.hash)),
            hidden: group.hidden,
        })
        .collect();
    mesh.settle();
    // The game switches on the groups of such a model from a script. Left hidden, there would be nothing to see.
    if mesh.surfaces.iter().all(|surface| mesh.is_hidden(surface)) {
        for group in &mut mesh.groups {
            group.hidden = false;
        }
    }
    Ok(mesh)
}

/// Gives every bone of a PES mesh the skin transform of a body bone.
fn pes_joints(
    bones: &[StoredBone],
    skeleton: &Skeleton,
    rest_positions: &HashMap<u32, Vec3>,
) -> Vec<Joint> {
    let own: HashMap<u32, Vec3> = bones
        .iter()
        .map(|bone| (bone.hash, bone.position.into()))
        .collect();
    let turn = |body: usize| built_in::mesh_to_clip_rotation(skeleton.name(body));
    // Where each body bone is in the mesh's pose: as the files say, or else worked out from the bone above.
    let mut modelled: HashMap<usize, Vec3> = HashMap::new();
    for (index, bone) in skeleton.parents_first() {
        let stated = bone
            .hash
            .and_then(|hash| rest_positions.get(&hash).or(own.get(&hash)))
            .copied();
        let above = bone
            .parent
            .and_then(|parent| Some((*modelled.get(&parent)?, turn(parent))))
            .unwrap_or_default();
        modelled.insert(
            index,
            stated.unwrap_or_else(|| {
                above.0 + above.1.conjugate() * Vec3::from(bone.rest.translation)
            }),
        );
    }
    let joint = |bone: &StoredBone| {
        let position = rest_positions
            .get(&bone.hash)
            .copied()
            .unwrap_or(bone.position.into());
        let hinted = bone
            .name
            .as_deref()
            .and_then(built_in::body_bone_for)
            .and_then(|stem| {
                let side = if position.x < 0.0 { "_r" } else { "_l" };
                skeleton
                    .find(str_code32(stem))
                    .or_else(|| skeleton.find(str_code32(&format!("{stem}{side}"))))
            });
        let distance = |body: &usize| {
            modelled
                .get(body)
                .map_or(f32::MAX, |at| at.distance(position))
        };
        let body = skeleton
            .find(bone.hash)
            .or(hinted)
            .or_else(|| (0..skeleton.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))));
        let unbind = |body: usize| {
            Mat4::from_quat(turn(body))
                * Mat4::from_translation(-modelled.get(&body).copied().unwrap_or_default())
        };
        Joint {
            bone: body,
            inverse_bind: body.map_or(Mat4::IDENTITY, unbind),
        }
    };
    bones.iter().map(joint).collect()
}
