use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3};

use super::Transform;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uvs: [Vec2; 2],
    pub colour: [u8; 4],
    /// Into the mesh's joints.
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Joint {
    /// With none, it rides on the root.
    pub bone: Option<usize>,
    pub inverse_bind: Mat4,
}

/// Triangles of one material in one group. Front faces wind anticlockwise.
#[derive(Debug, Clone, PartialEq)]
pub struct Surface {
    pub indices: Vec<u32>,
    pub group: usize,
    pub material: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MeshGroup {
    pub name: String,
    /// By default. Hidden groups are alternatives that overlap the visible ones.
    pub hidden: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

/// Rows from the top, where v = 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 4]>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Texture {
    pub name: String,
    pub wrap: [Wrap; 2],
    /// Models hold no pixels; whoever has the files fills this in.
    pub image: Option<Arc<Image>>,
}

/// A texture drawn over the first, with the second UV set and matrix.
#[derive(Debug, Clone, PartialEq)]
pub struct SecondPass {
    pub texture: Texture,
    /// Source and destination factors, numbered as in Direct3D.
    pub blend: [u32; 2],
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Material {
    /// With none, the viewer picks a neutral one.
    pub colour: Option<[u8; 4]>,
    pub texture: Option<Texture>,
    pub second: Option<SecondPass>,
    /// The UV animations that it asks for.
    pub uv_animations: Vec<String>,
    /// Whether the clip being played is one of them.
    pub animated: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mesh {
    pub name: String,
    pub vertices: Vec<Vertex>,
    pub surfaces: Vec<Surface>,
    pub groups: Vec<MeshGroup>,
    pub materials: Vec<Material>,
    pub joints: Vec<Joint>,
}

impl SecondPass {
    pub const ALPHA_BLEND: [u32; 2] = [5, 6];
}

impl Vertex {
    /// A white vertex that rides on one joint.
    pub fn rigid(position: Vec3, normal: Vec3, joint: u16) -> Self {
        Self {
            position,
            normal,
            uvs: [Vec2::ZERO; 2],
            colour: [255; 4],
            joints: [joint, 0, 0, 0],
            weights: [1.0, 0.0, 0.0, 0.0],
        }
    }

    /// Makes the weights sum to 1, with each joint at most once and in range. With no weight left it takes joint 0.
    fn settle_weights(&mut self, joint_count: usize) {
        let mut slots = [(0u16, 0.0f32); 4];
        for (joint, weight) in self.joints.into_iter().zip(self.weights) {
            let slot = slots
                .iter_mut()
                .find(|slot| slot.0 == joint || slot.1 == 0.0);
            if let Some(slot) = slot.filter(|_| weight > 1e-6 && usize::from(joint) < joint_count) {
                *slot = (joint, slot.1 + weight);
            }
        }
        let total: f32 = slots.iter().map(|slot| slot.1).sum();
        self.joints = slots.map(|slot| slot.0);
        self.weights = if total > 0.0 {
            slots.map(|slot| slot.1 / total)
        } else {
            [1.0, 0.0, 0.0, 0.0]
        };
    }
}

impl Joint {
    /// Takes a vertex from where it was modelled into root space.
    pub fn skin_matrix(&self, pose: &[Transform]) -> Mat4 {
        self.bone
            .and_then(|bone| pose.get(bone))
            .map_or(self.inverse_bind, |bone| bone.matrix() * self.inverse_bind)
    }
}

impl Mesh {
    /// Makes the mesh safe for a GPU and valid in glTF: unit normals, finite UVs, sound weights, a joint per bone.
    pub fn settle(&mut self) {
        if self.joints.is_empty() {
            self.joints.push(Joint {
                bone: None,
                inverse_bind: Mat4::IDENTITY,
            });
        }
        let first_with = |joint: &Joint| {
            self.joints
                .iter()
                .position(|other| other.bone == joint.bone)
                .unwrap_or(0) as u16
        };
        let canonical: Vec<u16> = self.joints.iter().map(first_with).collect();
        let mut face_normals = vec![Vec3::ZERO; self.vertices.len()];
        for corners in self
            .surfaces
            .iter()
            .flat_map(|surface| surface.indices.as_chunks::<3>().0)
        {
            let [a, b, c] = corners.map(|corner| {
                self.vertices
                    .get(corner as usize)
                    .map_or(Vec3::ZERO, |vertex| vertex.position)
            });
            for corner in corners {
                face_normals
                    .get_mut(*corner as usize)
                    .into_iter()
                    .for_each(|sum| *sum += (b - a).cross(c - a));
            }
        }
        for (vertex, face_normal) in self.vertices.iter_mut().zip(face_normals) {
            vertex.normal = vertex
                .normal
                .try_normalize()
                .unwrap_or_else(|| face_normal.normalize_or(Vec3::Y));
            vertex.uvs = vertex
                .uvs
                .map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO });
            vertex.joints = vertex.joints.map(|joint| {
                canonical
                    .get(usize::from(joint))
                    .copied()
                    .unwrap_or(u16::MAX)
            });
            vertex.settle_weights(canonical.len());
        }
        self.surfaces.retain(|surface| !surface.indices.is_empty());
    }

    pub fn is_hidden(&self, surface: &Surface) -> bool {
        self.groups
            .get(surface.group)
            .is_some_and(|group| group.hidden)
    }

    /// Where `vertex` is in root space, given the skin matrix of each joint.
    pub fn skinned(vertex: &Vertex, matrices: &[Mat4]) -> Vec3 {
        let moved = |(joint, weight): (u16, f32)| {
            Some(
                matrices
                    .get(usize::from(joint))?
                    .transform_point3(vertex.position)
                    * weight,
            )
        };
        vertex
            .joints
            .into_iter()
            .zip(vertex.weights)
            .filter_map(moved)
            .sum()
    }
}
