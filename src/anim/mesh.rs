//! Skinned triangles.

use std::collections::HashMap;
use std::ops::Deref;

use glam::{Mat4, Vec2, Vec3};

use super::index::{BoneIndex, BoneSlice};
use super::material::Material;
use super::skeleton::Skeleton;
use super::transform::Transform;

/// A weight up to this counts as none.
const NEGLIGIBLE_WEIGHT: f32 = 1e-6;
const ONLY_FIRST_JOINT: [f32; 4] = [1.0, 0.0, 0.0, 0.0];

/// A corner of some triangles, in the space that the mesh was modelled in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The direction of rising u, then the sign of the bitangent, as in glTF. Only a normal map
    /// needs it, and without one it is zero.
    pub tangent: [f32; 4],
    /// The coordinates of each UV set.
    pub uvs: [Vec2; 3],
    pub colour: [u8; 4],
    /// The positions, among the mesh's joints, of those that move it.
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

/// What ties vertices to a bone.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Joint {
    /// Without a bone, the joint rides on the root.
    pub bone: Option<BoneIndex>,
    /// It takes a vertex from where it was modelled into the space of the bone.
    pub inverse_bind: Mat4,
}

/// Triangles of one material in one group. Front faces wind anticlockwise.
#[derive(Debug, Clone, PartialEq)]
pub struct Surface {
    /// Each three are the positions of a triangle's vertices.
    pub indices: Vec<u32>,
    pub group: usize,
    pub material: usize,
}

/// Surfaces that are shown or hidden together.
#[derive(Debug, Clone, PartialEq)]
pub struct MeshGroup {
    pub name: String,
    /// Whether it starts hidden. Such groups are alternatives that overlap the visible ones.
    pub hidden: bool,
}

/// The contents of a [`Mesh`], before they have been checked.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct MeshParts {
    pub name: String,
    pub vertices: Vec<Vertex>,
    pub surfaces: Vec<Surface>,
    pub groups: Vec<MeshGroup>,
    pub materials: Vec<Material>,
    pub joints: Vec<Joint>,
}

/// A mesh for one skeleton, safe for a GPU and valid in glTF.
///
/// Every index in it is in range, and no surface is empty. Normals have unit length, and tangents
/// and UVs are finite. The weights of a vertex sum to 1, and name each bone at most once.
#[derive(Debug, Clone, PartialEq)]
pub struct Mesh(MeshParts);

/// A mesh refers to something that is not there.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("it uses {what} {index}, and there are only {count}")]
pub struct MeshError {
    pub what: &'static str,
    pub index: usize,
    pub count: usize,
}

impl Vertex {
    /// A white vertex that rides on one joint.
    pub fn rigid(position: Vec3, normal: Vec3, joint: u16) -> Self {
        Self {
            position,
            normal,
            tangent: [0.0; 4],
            uvs: [Vec2::ZERO; 3],
            colour: [u8::MAX; 4],
            joints: [joint, 0, 0, 0],
            weights: ONLY_FIRST_JOINT,
        }
    }

    /// Where it is once posed, given the skin matrix of each joint of its mesh.
    pub fn skinned(&self, skin_matrices: &[Mat4]) -> Vec3 {
        let mut position = Vec3::ZERO;
        for (joint, weight) in self.joints.into_iter().zip(self.weights) {
            position += skin_matrices[usize::from(joint)].transform_point3(self.position) * weight;
        }
        position
    }

    /// Replaces each joint by its entry in `first_of_same_bone`, merges the weights of equal ones
    /// and makes them sum to 1. A vertex that has no weight left rides on joint 0.
    fn repair_weights(&mut self, first_of_same_bone: &[u16]) {
        let mut joints = [0; 4];
        let mut weights = [0.0; 4];
        let mut used = 0;
        for (joint, weight) in self.joints.into_iter().zip(self.weights) {
            // Files leave any number in a slot that they do not use.
            if weight > NEGLIGIBLE_WEIGHT
                && let Some(&joint) = first_of_same_bone.get(usize::from(joint))
            {
                let known_slot = joints[..used].iter().position(|other| *other == joint);
                let slot = known_slot.unwrap_or(used);
                joints[slot] = joint;
                weights[slot] += weight;
                used = used.max(slot + 1);
            }
        }
        let total: f32 = weights.iter().sum();
        self.joints = joints;
        self.weights = if total > 0.0 {
            weights.map(|weight| weight / total)
        } else {
            ONLY_FIRST_JOINT
        };
    }
}

impl Joint {
    /// The joint of vertices that only follow the root.
    pub const ON_ROOT: Self = Self {
        bone: None,
        inverse_bind: Mat4::IDENTITY,
    };

    /// The matrix that takes a vertex from where it was modelled into root space.
    pub fn skin_matrix(&self, pose: &BoneSlice<Transform>) -> Mat4 {
        match self.bone {
            Some(bone) => pose[bone].matrix() * self.inverse_bind,
            None => self.inverse_bind,
        }
    }
}

impl MeshParts {
    fn check_indices(&self, skeleton: &Skeleton) -> Result<(), MeshError> {
        let check = |what: &'static str, index: usize, count: usize| {
            if index < count {
                Ok(())
            } else {
                Err(MeshError { what, index, count })
            }
        };
        for surface in &self.surfaces {
            check("group", surface.group, self.groups.len())?;
            check("material", surface.material, self.materials.len())?;
            for &index in &surface.indices {
                check("vertex", index as usize, self.vertices.len())?;
            }
        }
        for bone in self.joints.iter().filter_map(|joint| joint.bone) {
            check("bone", bone.0, skeleton.len())?;
        }
        Ok(())
    }

    /// For each joint, the first joint that has the same bone.
    fn first_joints_of_same_bone(&self) -> Vec<u16> {
        let mut first_of_bone = HashMap::new();
        let mut firsts = Vec::with_capacity(self.joints.len());
        for (position, joint) in self.joints.iter().enumerate() {
            firsts.push(*first_of_bone.entry(joint.bone).or_insert(position as u16));
        }
        firsts
    }

    /// For each vertex, the sum of the normals of its triangles, weighted by their area.
    fn face_normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for surface in &self.surfaces {
            let (triangles, _) = surface.indices.as_chunks::<3>();
            for corners in triangles {
                let [a, b, c] = corners.map(|corner| self.vertices[corner as usize].position);
                let normal = (b - a).cross(c - a);
                for &corner in corners {
                    sums[corner as usize] += normal;
                }
            }
        }
        sums
    }

    fn repair_vertices(&mut self) {
        let first_of_same_bone = self.first_joints_of_same_bone();
        let face_normals = self.face_normals();
        for (vertex, face_normal) in self.vertices.iter_mut().zip(face_normals) {
            vertex.normal = match vertex.normal.try_normalize() {
                Some(normal) => normal,
                None => face_normal.normalize_or(Vec3::Y),
            };
            if !vertex.tangent.into_iter().all(f32::is_finite) {
                vertex.tangent = [0.0; 4];
            }
            for uv in &mut vertex.uvs {
                if !uv.is_finite() {
                    *uv = Vec2::ZERO;
                }
            }
            vertex.repair_weights(&first_of_same_bone);
        }
    }
}

impl Mesh {
    /// Checks the indices of `parts`, and repairs its vertices. A zero normal is made from the
    /// faces.
    ///
    /// The mesh may only be posed by `skeleton`.
    pub fn new(mut parts: MeshParts, skeleton: &Skeleton) -> Result<Self, MeshError> {
        parts.surfaces.retain(|surface| !surface.indices.is_empty());
        if parts.joints.is_empty() {
            parts.joints.push(Joint::ON_ROOT);
        }
        parts.check_indices(skeleton)?;
        parts.repair_vertices();
        Ok(Self(parts))
    }

    /// Its materials, so that their textures can be filled in.
    pub fn materials_mut(&mut self) -> &mut [Material] {
        &mut self.0.materials
    }

    /// Lists the positions of the surfaces to draw, of those that `is_shown`.
    ///
    /// Glass, decals and glows are ugly patches without their texture. They are then left out,
    /// unless there is nothing else to see.
    pub fn drawn_surfaces(
        &self,
        is_shown: impl Fn(&Surface) -> bool,
        has_textures: bool,
    ) -> Vec<usize> {
        let mut sound = Vec::new();
        let mut patches = Vec::new();
        for (position, surface) in self.surfaces.iter().enumerate() {
            if !is_shown(surface) {
                continue;
            }
            let material = &self.materials[surface.material];
            if material.alpha.is_solid() || (has_textures && material.base_image().is_some()) {
                sound.push(position);
            } else {
                patches.push(position);
            }
        }
        if sound.is_empty() { patches } else { sound }
    }

    /// Whether the group of `surface` starts hidden.
    pub fn is_hidden(&self, surface: &Surface) -> bool {
        self.groups[surface.group].hidden
    }
}

/// The parts can be read but not changed, so they stay valid.
impl Deref for Mesh {
    type Target = MeshParts;

    fn deref(&self) -> &MeshParts {
        &self.0
    }
}
