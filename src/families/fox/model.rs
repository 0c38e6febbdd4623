//! Fox skeletons, and meshes bound to whichever skeleton the clip plays on.

mod material;
mod pes;
mod surfaces;

use std::collections::{HashMap, HashSet};

use glam::{Mat4, Vec3};
pub use material::MaterialSource;
use surfaces::Surfaces;

use super::built_in;
use crate::anim::{
    Bone, BoneIndex, Joint, Mesh, MeshGroup, MeshParts, Skeleton, Surface, Transform, UpAxis,
};
use crate::catalog::Names;
use crate::formats::Result;
use crate::formats::fox::StoredBone;
use crate::formats::fox::fmdl::{Fmdl, StoredGroup, StoredMaterial};
use crate::formats::fox::hash::str_code32;

/// The bones of a PES mesh have names that start with one of these.
const PES_BONE_PREFIXES: [&str; 4] = ["sk_", "dsk_", "skh_", "skf_"];
/// No flag hides these groups, but each overlaps another state or level of the same thing.
const SPARE_GROUPS: [&str; 4] = ["MESH_break", "MESH_off", "MESH_lod1", "MESH_lod2"];

/// What a mesh is built with, besides its model.
pub struct MeshOptions<'a> {
    pub name: &'a str,
    /// The skeleton that is to pose it.
    pub skeleton: &'a Skeleton,
    /// These override the positions of the model's bones, by hash. PES has the true ones in a
    /// `.skl`.
    pub rest_positions: &'a HashMap<u32, Vec3>,
    /// The names of the groups that the model's `.parts` hides.
    pub hidden_groups: &'a [String],
    pub names: &'a Names,
}

/// A mesh whose materials have no textures yet.
pub struct PlainMesh {
    pub mesh: Mesh,
    /// What each of its materials is made from.
    pub sources: Vec<MaterialSource>,
}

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

/// Builds one mesh of the whole `model`. A mesh whose material `materials` lacks gets a blank one.
pub fn mesh(
    model: &Fmdl,
    materials: Vec<StoredMaterial>,
    options: &MeshOptions,
) -> Result<PlainMesh> {
    let skeleton = options.skeleton;
    let bones = model.bones()?;
    let groups = model.groups()?;
    let joints = if is_pes_mesh(&self::skeleton(bones.clone())?) {
        pes::joints(&bones, skeleton, options.rest_positions)
    } else {
        bones.iter().map(|bone| joint(bone, skeleton)).collect()
    };
    let parts = MeshParts {
        name: options.name.into(),
        groups: mesh_groups(&groups, options),
        joints,
        ..MeshParts::default()
    };
    let mut surfaces = Surfaces::new(parts, materials, options.names);
    for stored in model.meshes()? {
        match groups.get(stored.group) {
            Some(group) => surfaces.add(&stored, stored.group, group.origin.into()),
            None => {
                // Triangles in a group that the model does not list are still shown.
                let spare_group = MeshGroup {
                    name: "ungrouped".into(),
                    hidden: false,
                };
                surfaces.parts.groups.resize(groups.len() + 1, spare_group);
                surfaces.add(&stored, groups.len(), Vec3::ZERO);
            }
        }
    }
    show_all_if_all_hidden(&mut surfaces.parts);
    Ok(PlainMesh {
        mesh: Mesh::new(surfaces.parts, skeleton)?,
        sources: surfaces.sources,
    })
}

fn mesh_groups(stored: &[StoredGroup], options: &MeshOptions) -> Vec<MeshGroup> {
    let mut hidden_hashes = HashSet::from(SPARE_GROUPS.map(str_code32));
    hidden_hashes.extend(options.hidden_groups.iter().map(|name| str_code32(name)));
    let mut groups: Vec<MeshGroup> = Vec::new();
    for group in stored {
        let parent = group.parent.and_then(|parent| groups.get(parent));
        let hidden = group.hidden
            || hidden_hashes.contains(&group.hash)
            || parent.is_some_and(|parent| parent.hidden);
        let name = group.name.clone();
        groups.push(MeshGroup {
            name: name.unwrap_or_else(|| options.names.word(group.hash)),
            hidden,
        });
    }
    groups
}

fn joint(bone: &StoredBone, skeleton: &Skeleton) -> Joint {
    Joint {
        bone: skeleton.find(bone.hash),
        inverse_bind: Mat4::from_translation(-Vec3::from(bone.position)),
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
