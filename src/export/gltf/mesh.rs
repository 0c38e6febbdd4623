//! Meshes, and the skins that tie them to an armature.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{Mat4, Vec3};
use gltf_json::accessor::ComponentType::{self, F32, U16, U32};
use gltf_json::accessor::Type;
use gltf_json::buffer::Target::{ArrayBuffer, ElementArrayBuffer};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::{Accessor, Index, Node, Skin};

use super::armature::Armature;
use super::builder::Builder;
use super::material::Materials;
use crate::anim::{Clip, Mesh, Surface, UvSet, Vertex};
use crate::export::images::linear;
use crate::export::job::Job;
use crate::export::joints::{ROOT_JOINT, joint_of};
use crate::export::outcome::Outcome;
use crate::export::rest_pose::exported_surfaces;

type Attributes = BTreeMap<Checked<Semantic>, Index<Accessor>>;

/// Adds the visible parts of `meshes`, skinned to `armature`. Returns the materials whose texture
/// `clip` moves.
pub fn add_meshes(
    builder: &mut Builder,
    armature: &Armature,
    meshes: &[Mesh],
    clip: &Clip,
    job: &Job,
) -> Outcome<Vec<Index<gltf_json::Material>>> {
    let mut writer = MeshWriter {
        builder,
        armature,
        materials: Materials::new(clip, &job.pngs),
        skins: Vec::new(),
    };
    for mesh in meshes {
        writer.add_mesh(mesh)?;
    }
    // Even with no mesh there is a skin. Importers build an armature from it, and without it they
    // make a loose object of each joint.
    if writer.skins.is_empty() {
        writer.skin_with(armature.rest_pose.inverse_binds());
    }
    Ok(writer.materials.animated)
}

/// Adds the meshes of one armature, which share skins and images where they can.
struct MeshWriter<'a> {
    builder: &'a mut Builder,
    armature: &'a Armature,
    materials: Materials<'a>,
    skins: Vec<AddedSkin>,
}

struct AddedSkin {
    inverse_binds: Vec<Mat4>,
    index: Index<Skin>,
}

impl MeshWriter<'_> {
    fn add_mesh(&mut self, mesh: &Mesh) -> Outcome<()> {
        let surfaces = exported_surfaces(mesh);
        if surfaces.is_empty() {
            return Ok(());
        }
        let primitives = self.add_primitives(mesh, &surfaces)?;
        let mesh_index = self.builder.root.push(gltf_json::Mesh {
            name: Some(mesh.name.clone()),
            primitives,
            weights: None,
            extensions: None,
            extras: None,
        });
        let skin = self.skin_with(self.armature.rest_pose.inverse_binds_of(mesh));
        let node = self.builder.root.push(Node {
            name: Some(format!("{} mesh", mesh.name)),
            mesh: Some(mesh_index),
            skin: Some(skin),
            ..Node::default()
        });
        self.builder.top_nodes.push(node);
        Ok(())
    }

    /// A primitive for each surface. They all share the mesh's vertices.
    fn add_primitives(&mut self, mesh: &Mesh, surfaces: &[&Surface]) -> Outcome<Vec<Primitive>> {
        let attributes = self.add_vertices(mesh);
        let mut added_materials = BTreeMap::new();
        let mut primitives = Vec::new();
        for surface in surfaces {
            let material = match added_materials.entry(surface.material) {
                Entry::Occupied(added) => *added.get(),
                Entry::Vacant(slot) => {
                    *slot.insert(self.materials.add(self.builder, mesh, surface.material)?)
                }
            };
            let target = Some(ElementArrayBuffer);
            let indices = self
                .builder
                .add_array(&surface.indices, Type::Scalar, U32, target);
            primitives.push(Primitive {
                attributes: attributes.clone(),
                indices: Some(indices),
                material: Some(material),
                mode: Valid(Mode::Triangles),
                targets: None,
                extensions: None,
                extras: None,
            });
        }
        Ok(primitives)
    }

    fn add_vertices(&mut self, mesh: &Mesh) -> Attributes {
        let positions = self.add_positions(mesh);
        let normals = self.add_attribute(mesh, Type::Vec3, F32, |vertex| vertex.normal);
        let uvs = self.add_attribute(mesh, Type::Vec2, F32, |vertex| vertex.uvs[0]);
        let joints = self.add_attribute(mesh, Type::Vec4, U16, |vertex| skin_joints(mesh, vertex));
        let weights = self.add_attribute(mesh, Type::Vec4, F32, |vertex| vertex.weights);
        let mut attributes = Attributes::from([
            (Valid(Semantic::Positions), positions),
            (Valid(Semantic::Normals), normals),
            (Valid(Semantic::TexCoords(0)), uvs),
            (Valid(Semantic::Joints(0)), joints),
            (Valid(Semantic::Weights(0)), weights),
        ]);
        if mesh.vertices.iter().any(|vertex| rgb(vertex) != [255; 3]) {
            let linear_rgb = |vertex: &Vertex| rgb(vertex).map(linear);
            let colours = self.add_attribute(mesh, Type::Vec3, F32, linear_rgb);
            attributes.insert(Valid(Semantic::Colors(0)), colours);
        }
        self.add_normal_map_attributes(mesh, &mut attributes);
        attributes
    }

    /// Adds the tangents and the second UV set, if a normal map needs them.
    fn add_normal_map_attributes(&mut self, mesh: &Mesh, attributes: &mut Attributes) {
        let normal_maps = || {
            mesh.materials
                .iter()
                .filter_map(|material| material.normal_map.as_ref())
        };
        if normal_maps().next().is_some() {
            let tangents = self.add_attribute(mesh, Type::Vec4, F32, unit_tangent);
            attributes.insert(Valid(Semantic::Tangents), tangents);
        }
        if normal_maps().any(|texture| texture.uv_set == UvSet::Second) {
            let uvs = self.add_attribute(mesh, Type::Vec2, F32, |vertex| vertex.uvs[1]);
            attributes.insert(Valid(Semantic::TexCoords(1)), uvs);
        }
    }

    /// Positions are the one attribute whose bounds glTF requires.
    fn add_positions(&mut self, mesh: &Mesh) -> Index<Accessor> {
        let rest_pose = &self.armature.rest_pose;
        let accessor = self.add_attribute(mesh, Type::Vec3, F32, |vertex| {
            rest_pose.vertex(vertex.position)
        });
        let mut min = Vec3::MAX;
        let mut max = Vec3::MIN;
        for vertex in &mesh.vertices {
            min = min.min(rest_pose.vertex(vertex.position));
            max = max.max(rest_pose.vertex(vertex.position));
        }
        self.builder
            .set_bounds(accessor, &min.to_array(), &max.to_array());
        accessor
    }

    fn add_attribute<T: bytemuck::Pod>(
        &mut self,
        mesh: &Mesh,
        shape: Type,
        component: ComponentType,
        value_of: impl Fn(&Vertex) -> T,
    ) -> Index<Accessor> {
        let values: Vec<T> = mesh.vertices.iter().map(value_of).collect();
        self.builder
            .add_array(&values, shape, component, Some(ArrayBuffer))
    }

    /// The skin that has `inverse_binds`. It is added unless an earlier mesh has the same.
    fn skin_with(&mut self, inverse_binds: Vec<Mat4>) -> Index<Skin> {
        for skin in &self.skins {
            if skin.inverse_binds == inverse_binds {
                return skin.index;
            }
        }
        let matrices = self
            .builder
            .add_array(&inverse_binds, Type::Mat4, F32, None);
        let index = self.builder.root.push(Skin {
            inverse_bind_matrices: Some(matrices),
            joints: self.armature.skeleton_nodes.clone(),
            skeleton: Some(self.armature.skeleton_nodes[ROOT_JOINT]),
            name: None,
            extensions: None,
            extras: None,
        });
        self.skins.push(AddedSkin {
            inverse_binds,
            index,
        });
        index
    }
}

/// The joints of `vertex` as the skin numbers them. glTF wants 0 where there is no weight.
fn skin_joints(mesh: &Mesh, vertex: &Vertex) -> [u16; 4] {
    let mut joints = [0; 4];
    for (slot, weight) in vertex.weights.into_iter().enumerate() {
        if weight != 0.0 {
            let mesh_joint = &mesh.joints[usize::from(vertex.joints[slot])];
            joints[slot] = joint_of(mesh_joint.bone) as u16;
        }
    }
    joints
}

/// glTF wants a tangent of length 1, and a sign of exactly 1 or -1.
fn unit_tangent(vertex: &Vertex) -> [f32; 4] {
    let [x, y, z, sign] = vertex.tangent;
    let direction = Vec3::new(x, y, z).normalize_or(vertex.normal.any_orthonormal_vector());
    direction.extend(sign.signum()).into()
}

/// Like the viewport, this leaves out a vertex's alpha, which games use for other things.
fn rgb(vertex: &Vertex) -> [u8; 3] {
    let [red, green, blue, _] = vertex.colour;
    [red, green, blue]
}
