//! RenderWare models.
//!
//! The bones are the rows of the node table. Other frames, and all scale, are baked into the
//! meshes.

mod frames;
mod material;
mod square;

use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4};
pub use square::uv_square;

use self::frames::Frames;
use crate::anim::{
    Bone, BoneIndex, Joint, Mesh, MeshGroup, MeshParts, Skeleton, Surface, Transform, Vertex,
};
use crate::formats::Result;
use crate::formats::renderware::clump::{Atomic, Clump, Node};
use crate::formats::renderware::geometry::{Geometry, Skin};

/// The flag of a node that has no children.
const POP: u32 = 1;
/// The flag of a node that has a later sibling.
const PUSH: u32 = 2;

pub fn skeleton(clump: &Clump) -> Result<Skeleton> {
    let frames = Frames::new(clump)?;
    let mut bones = Vec::with_capacity(clump.nodes.len());
    // The table lists the tree depth first, and its flags work a stack of parents.
    let mut stack = Vec::new();
    let mut parent = None;
    for (row, node) in clump.nodes.iter().enumerate() {
        bones.push(bone(&frames, row, node, parent));
        if node.flags & PUSH != 0 {
            stack.push(parent);
        }
        parent = if node.flags & POP != 0 {
            stack.pop().flatten()
        } else {
            Some(BoneIndex(row))
        };
    }
    Ok(Skeleton::new(bones)?)
}

/// The bone of the `node` in that `row` of the table.
fn bone(frames: &Frames, row: usize, node: &Node, parent: Option<BoneIndex>) -> Bone {
    let frame = frames.of_node(row);
    let name = match frame.and_then(|frame| frame.name.as_ref()) {
        Some(name) => name.clone(),
        None => format!("node_{row}_id_{}", node.id),
    };
    let above = match parent {
        Some(parent) => frames.world_of_node(parent.0),
        None => frames.world_of(frame.and_then(|frame| frame.parent)),
    };
    let mut bone = Bone::new(name, None, parent, rigid_part(frames.world_of_node(row)));
    bone.key_scale = mean_scale(above);
    if parent.is_some() {
        bone.rest = bone.rest.relative_to(rigid_part(above));
    } else {
        bone.anchor = rigid_part(above);
    }
    bone
}

fn rigid_part(matrix: Mat4) -> Transform {
    let (_, rotation, translation) = matrix.to_scale_rotation_translation();
    let rotation = Vec4::from(rotation).normalize_or(Vec4::W);
    Transform::new(Quat::from_vec4(rotation), translation.into())
}

fn mean_scale(matrix: Mat4) -> f32 {
    let (scale, _, _) = matrix.to_scale_rotation_translation();
    scale.abs().element_sum() / 3.0
}

/// A mesh for each atomic that has triangles. `skeleton` is the clump's own.
pub fn meshes(clump: &Clump, skeleton: &Skeleton) -> Result<Vec<Mesh>> {
    let frames = Frames::new(clump)?;
    let is_any_drawn = clump.atomics.iter().any(|atomic| atomic.drawn);
    let mut meshes = Vec::new();
    for (position, atomic) in clump.atomics.iter().enumerate() {
        if let Some(frame) = clump.frames.get(atomic.frame)
            && let Some(geometry) = clump.geometries.get(atomic.geometry)
            && !geometry.triangles.is_empty()
        {
            let mut parts = mesh_parts(&frames, skeleton, atomic, geometry);
            parts.name = match &frame.name {
                Some(name) => name.clone(),
                None => format!("atomic {position}"),
            };
            parts.groups.push(MeshGroup {
                name: parts.name.clone(),
                hidden: is_any_drawn && !atomic.drawn,
            });
            meshes.push(Mesh::new(parts, skeleton)?);
        }
    }
    Ok(meshes)
}

/// All of an atomic's mesh but its name and its one group.
fn mesh_parts(
    frames: &Frames,
    skeleton: &Skeleton,
    atomic: &Atomic,
    geometry: &Geometry,
) -> MeshParts {
    let mut parts = MeshParts {
        materials: geometry.materials.iter().map(material::material).collect(),
        surfaces: surfaces(geometry),
        ..MeshParts::default()
    };
    match &geometry.skin {
        // A skin's matrices lead to world space by themselves.
        Some(skin) if !skeleton.is_empty() => {
            parts.vertices = vertices(geometry, Mat4::IDENTITY);
            parts.joints = skin_joints(skin, skeleton);
            add_weights(&mut parts.vertices, skin);
        }
        _ => {
            parts.vertices = vertices(geometry, frames.world_of(Some(atomic.frame)));
            parts.joints = vec![rigid_joint(frames.carrier(atomic.frame), skeleton)];
        }
    }
    parts
}

/// A surface for each material.
fn surfaces(geometry: &Geometry) -> Vec<Surface> {
    let mut surfaces: Vec<Surface> = (0..geometry.materials.len())
        .map(|material| Surface {
            indices: Vec::new(),
            group: 0,
            material,
        })
        .collect();
    for triangle in &geometry.triangles {
        if let Some(surface) = surfaces.get_mut(triangle.material) {
            surface.indices.extend(triangle.corners);
        }
    }
    surfaces
}

/// The vertices of `geometry`, moved by `placement`, all on joint 0.
fn vertices(geometry: &Geometry, placement: Mat4) -> Vec<Vertex> {
    let mut vertices = Vec::with_capacity(geometry.positions.len());
    for (index, position) in geometry.positions.iter().enumerate() {
        let position = placement.transform_point3((*position).into());
        let mut vertex = Vertex::rigid(position, Vec3::ZERO, 0);
        if let Some(normal) = geometry.normals.get(index) {
            vertex.normal = placement.transform_vector3((*normal).into());
        }
        if let Some(colour) = geometry.colours.get(index) {
            vertex.colour = *colour;
        }
        let uv_in = |set: usize| Some(Vec2::from(*geometry.uv_sets.get(set)?.get(index)?));
        let base_uv = uv_in(0).unwrap_or_default();
        vertex.uvs = [base_uv, uv_in(1).unwrap_or(base_uv), base_uv];
        vertices.push(vertex);
    }
    vertices
}

fn add_weights(vertices: &mut [Vertex], skin: &Skin) {
    let influences = skin.bones.iter().zip(&skin.weights);
    for (vertex, (bones, weights)) in vertices.iter_mut().zip(influences) {
        vertex.joints = bones.map(u16::from);
        vertex.weights = *weights;
    }
}

fn skin_joints(skin: &Skin, skeleton: &Skeleton) -> Vec<Joint> {
    let mut joints = Vec::new();
    for ((index, bone), matrix) in skeleton.bones().iter_enumerated().zip(&skin.inverse_binds) {
        let stored = Mat4::from(Affine3A::from_cols_array(matrix));
        joints.push(Joint {
            bone: Some(index),
            inverse_bind: Mat4::from_scale(Vec3::splat(bone.key_scale)) * stored,
        });
    }
    joints
}

/// The one joint of a mesh that rides on `bone`, and whose vertices are in model space.
fn rigid_joint(bone: Option<BoneIndex>, skeleton: &Skeleton) -> Joint {
    let rest = bone.and_then(|bone| skeleton.rest_pose().get(bone));
    Joint {
        bone,
        inverse_bind: rest.map_or(Mat4::IDENTITY, |rest| rest.inverse().matrix()),
    }
}
