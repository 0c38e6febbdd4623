//! Fox skeletons, and meshes bound to whichever skeleton the clip plays on.

mod pes;

use std::collections::HashMap;

use glam::{Mat4, Vec2, Vec3};

use super::built_in;
use crate::anim::{
    Bone, BoneIndex, Joint, Material, Mesh, MeshGroup, MeshParts, Skeleton, Surface, Transform,
    UpAxis, Vertex,
};
use crate::catalog::Names;
use crate::formats::Result;
use crate::formats::fox::StoredBone;
use crate::formats::fox::fmdl::{Fmdl, StoredMesh};

/// The bones of a PES mesh have names that start with one of these.
const PES_BONE_PREFIXES: [&str; 4] = ["sk_", "dsk_", "skh_", "skf_"];

/// Builds a skeleton. Bones whose name is only a hash are left unnamed.
pub fn skeleton(stored: Vec<StoredBone>) -> Result<Skeleton> {
    let mut skeleton = Skeleton::new(stored.into_iter().map(bone).collect())?;
    skeleton.set_up_axis(UpAxis::Y);
    if let Some(humanoid) = built_in::humanoid_for(&skeleton) {
        skeleton.set_humanoid(humanoid);
    }
    Ok(skeleton)
}

fn bone(stored: StoredBone) -> Bone {
    Bone::new(
        stored.name.unwrap_or_default(),
        Some(stored.hash),
        stored.parent.map(BoneIndex),
        Transform::at(stored.offset),
    )
}

/// Whether a model with these `bones` is only a mesh for a PES skeleton.
///
/// Its own bones are then not the ones that clips are made for.
pub fn is_pes_mesh(bones: &Skeleton) -> bool {
    let is_pes_name = |name: &str| {
        PES_BONE_PREFIXES
            .iter()
            .any(|prefix| name.starts_with(prefix))
    };
    bones.bones().iter().any(|bone| is_pes_name(&bone.name))
}

/// Builds one mesh of the whole `model`, to be posed by `skeleton`.
///
/// `rest_positions` override those of the model's bones, by hash. PES has the true ones in a
/// `.skl`.
pub fn mesh(
    model: &Fmdl,
    name: &str,
    skeleton: &Skeleton,
    rest_positions: &HashMap<u32, Vec3>,
    names: &Names,
) -> Result<Mesh> {
    let bones = model.bones()?;
    let groups = model.groups()?;
    let joints = if is_pes_mesh(&self::skeleton(bones.clone())?) {
        pes::joints(&bones, skeleton, rest_positions)
    } else {
        bones.iter().map(|bone| joint(bone, skeleton)).collect()
    };
    let mut parts = MeshParts {
        name: name.into(),
        materials: vec![Material::default()],
        joints,
        ..MeshParts::default()
    };
    for group in &groups {
        parts.groups.push(MeshGroup {
            name: group.name.clone().unwrap_or_else(|| names.word(group.hash)),
            hidden: group.hidden,
        });
    }
    for stored in model.meshes()? {
        match groups.get(stored.group) {
            Some(group) => add_triangles(&mut parts, &stored, stored.group, group.origin.into()),
            None => {
                // Triangles in a group that the model does not list are still shown.
                let spare_group = MeshGroup {
                    name: "ungrouped".into(),
                    hidden: false,
                };
                parts.groups.resize(groups.len() + 1, spare_group);
                add_triangles(&mut parts, &stored, groups.len(), Vec3::ZERO);
            }
        }
    }
    show_all_if_all_hidden(&mut parts);
    Ok(Mesh::new(parts, skeleton)?)
}

fn joint(bone: &StoredBone, skeleton: &Skeleton) -> Joint {
    Joint {
        bone: skeleton.find(bone.hash),
        inverse_bind: Mat4::from_translation(-Vec3::from(bone.position)),
    }
}

/// Adds `stored` to the surface of `group`. Its vertices are relative to `origin`.
fn add_triangles(parts: &mut MeshParts, stored: &StoredMesh, group: usize, origin: Vec3) {
    let first = parts.vertices.len() as u32;
    for vertex in &stored.vertices {
        let position = origin + Vec3::from(vertex.position);
        parts.vertices.push(Vertex {
            uvs: [Vec2::from(vertex.uv); 2],
            joints: vertex.bones,
            weights: vertex.weights.map(f32::from),
            ..Vertex::rigid(position, vertex.normal.into(), 0)
        });
    }
    let mut indices = Vec::with_capacity(3 * stored.triangles.len());
    for &[a, b, c] in &stored.triangles {
        // The engine's front faces wind clockwise.
        indices.extend([a, c, b].map(|corner| first + u32::from(corner)));
    }
    let mut surfaces = parts.surfaces.iter_mut();
    match surfaces.find(|surface| surface.group == group) {
        Some(surface) => surface.indices.extend(indices),
        None => parts.surfaces.push(Surface {
            indices,
            group,
            material: 0,
        }),
    }
}

/// The game shows the groups of some models from a script. Left hidden, they would be nothing to
/// see.
fn show_all_if_all_hidden(parts: &mut MeshParts) {
    let is_visible = |surface: &Surface| {
        let group = parts.groups.get(surface.group);
        !surface.indices.is_empty() && group.is_some_and(|group| !group.hidden)
    };
    if !parts.surfaces.iter().any(is_visible) {
        for group in &mut parts.groups {
            group.hidden = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_built_in_and_joined_skeletons_are_y_up() {
        let stored = skeleton(Vec::new()).unwrap();
        let human = &built_in::HUMAN.skeleton;
        assert_eq!(stored.up_axis(), UpAxis::Y);
        assert_eq!(human.up_axis(), UpAxis::Y);
        assert_eq!(human.attach(&stored).unwrap().up_axis(), UpAxis::Y);
    }
}
