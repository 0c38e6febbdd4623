//! Loads the meshes of a character: its own, its skins, and what hangs on its sockets.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec2, Vec3};

use super::asset_root::Folder;
use super::character_file::CharacterFile;
use super::files::Files;
use super::materials::{self, PartMaterials};
use super::parts::{Part, parts_of};
use super::shortcomings::Shortcomings;
use super::skeleton::{self, ROOT, bones_by_name};
use super::space::TO_Y_UP;
use super::textures;
use crate::anim::{BoneIndex, Joint, Mesh, MeshGroup, MeshParts, Skeleton, Surface, Vertex};
use crate::families::character::{Character, LoadedMeshes};
use crate::families::context::Context;
use crate::formats::cryengine::geometry::Geometry;
use crate::formats::cryengine::model::Model;
use crate::formats::{FormatError, limits};
use crate::problem::Problem;
use crate::storage::{ReadError, Source};

pub fn load(context: &Context, character: &Character) -> LoadedMeshes {
    let mut loaded = LoadedMeshes::default();
    let files = Files::of_library(context);
    let Some(asset) = character.models.first() else {
        return loaded;
    };
    let file = match CharacterFile::open(&files, &asset.source) {
        Ok(file) => file,
        Err(error) => {
            loaded.problems.push(Problem::error(&asset.source, error));
            return loaded;
        }
    };
    let skeleton = &character.figure.skeleton;
    let mut shortcomings = Shortcomings::default();
    let mut vertices = limits::VERTICES.budget();
    let mut indices = limits::INDICES.budget();
    for part in parts_of(&files, &file, skeleton, &mut shortcomings) {
        match mesh_of(&files, &part, skeleton, &mut shortcomings) {
            Ok(mesh) if mesh.surfaces.is_empty() => {}
            Ok(mesh) => {
                let corners = mesh.surfaces.iter().map(|each| each.indices.len()).sum();
                if let Err(error) = vertices
                    .spend(mesh.vertices.len())
                    .and(indices.spend(corners))
                {
                    shortcomings.add(Problem::error(&asset.source, error));
                    break;
                }
                loaded.meshes.push(mesh);
            }
            Err(error) => shortcomings.add(Problem::error(&part.source, error)),
        }
    }
    textures::fill(context, &file, &mut loaded.meshes, &mut shortcomings);
    loaded.problems = shortcomings.into_problems(&asset.source);
    loaded
}

/// Reads every model that the character in `source` is drawn with, only to find damage.
pub fn check(files: &Files, source: &Arc<Source>) -> Result<(), ReadError> {
    let file = CharacterFile::open(files, source)?;
    let skeleton = file.skeleton(files)?;
    let mut shortcomings = Shortcomings::default();
    for part in parts_of(files, &file, &skeleton, &mut shortcomings) {
        match mesh_of(files, &part, &skeleton, &mut shortcomings) {
            Ok(_) => {}
            Err(error) if part.source.identity() == source.identity() => return Err(error),
            Err(error) => {
                let cause = format!("{} cannot be read: {error}", part.source.file_name());
                return Err(ReadError::explained(cause));
            }
        }
    }
    Ok(())
}

/// Reads what `source` draws, from its second file if it has one.
pub fn read_model(files: &Files, source: &Source) -> Result<Model, ReadError> {
    let mut model = Model::read(&source.read()?)?;
    if model.has_second_file {
        let name = format!("{}m", source.file_name());
        let Some(second) = Folder::of(source).find(files, &name) else {
            let cause = format!("its vertices are in {name}, which is missing. Put that beside it");
            return Err(ReadError::explained(cause));
        };
        model.nodes = Model::read(&second.read()?)?.nodes;
    }
    Ok(model)
}

fn mesh_of(
    files: &Files,
    part: &Part,
    skeleton: &Skeleton,
    shortcomings: &mut Shortcomings,
) -> Result<Mesh, ReadError> {
    let model = read_model(files, &part.source)?;
    let is_skin = matches!(part.source.extension().as_str(), "chr" | "skin");
    let is_skinned = is_skin && part.carrier.is_none() && !skeleton.is_empty();
    let mut builder = Builder {
        parts: MeshParts {
            name: part.name.clone(),
            groups: vec![MeshGroup {
                name: part.name.clone(),
                hidden: part.is_hidden,
            }],
            ..MeshParts::default()
        },
        materials: materials::of_part(files, part, &model, shortcomings),
        position_of_material: HashMap::new(),
        is_skinned,
    };
    let mut place = TO_Y_UP;
    if let Some(carrier) = part.carrier {
        place = carrier.place * TO_Y_UP;
        builder.parts.joints.push(joint(carrier.bone, skeleton));
    } else if is_skinned {
        builder.parts.joints = skin_joints(&*skeleton::read(files, &part.source)?, skeleton);
    }
    for node in &model.nodes {
        // Of a skin's node, the engine applies only the translation.
        let to_model = if is_skin {
            Affine3A::from_translation(node.to_model.translation.into())
        } else {
            node.to_model
        };
        builder.add(&node.geometry, place.matrix() * Mat4::from(to_model));
    }
    Ok(Mesh::new(builder.parts, skeleton).map_err(FormatError::from)?)
}

/// Makes the joint of vertices that are in model space, and that follow `bone` from its rest.
fn joint(bone: Option<BoneIndex>, skeleton: &Skeleton) -> Joint {
    match bone {
        Some(index) => Joint {
            bone,
            inverse_bind: skeleton.model_space(index).inverse().matrix(),
        },
        None => Joint::ON_ROOT,
    }
}

/// Makes a joint for each of a skin's `own` bones, on the bone of `skeleton` that has its name.
fn skin_joints(own: &Skeleton, skeleton: &Skeleton) -> Vec<Joint> {
    let by_name = bones_by_name(skeleton);
    let mut joints = Vec::new();
    for bone in own.bones() {
        let found = by_name.get(&bone.name.to_ascii_lowercase());
        joints.push(joint(Some(*found.unwrap_or(&ROOT)), skeleton));
    }
    joints
}

/// The mesh of one part, in the making.
struct Builder {
    parts: MeshParts,
    materials: PartMaterials,
    /// Where each material that a subset has asked for is among the mesh's.
    position_of_material: HashMap<usize, usize>,
    is_skinned: bool,
}

impl Builder {
    /// Adds the subsets that are drawn, with the vertices that they use moved by `placement`.
    fn add(&mut self, geometry: &Geometry, placement: Mat4) {
        let normal_matrix = placement.inverse().transpose();
        for subset in &geometry.subsets {
            let Some(material) = self.material(subset.material) else {
                continue;
            };
            let tiling = self.materials.tiling(subset.material);
            let mut position_of_vertex = HashMap::new();
            let mut indices = Vec::with_capacity(subset.indices.len());
            for &index in &subset.indices {
                indices.push(*position_of_vertex.entry(index).or_insert_with(|| {
                    let mut vertex = self.vertex(geometry, index as usize, tiling);
                    vertex.position = placement.transform_point3(vertex.position);
                    vertex.normal = normal_matrix.transform_vector3(vertex.normal);
                    self.parts.vertices.push(vertex);
                    self.parts.vertices.len() as u32 - 1
                }));
            }
            // A node that mirrors would turn its triangles inside out.
            if placement.determinant() < 0.0 {
                indices.reverse();
            }
            self.parts.surfaces.push(Surface {
                indices,
                group: 0,
                material,
            });
        }
    }

    /// Returns the position of the material of this number, unless it is not drawn.
    fn material(&mut self, number: usize) -> Option<usize> {
        if let Some(&position) = self.position_of_material.get(&number) {
            return Some(position);
        }
        let position = self.parts.materials.len();
        self.parts.materials.push(self.materials.material(number)?);
        self.position_of_material.insert(number, position);
        Some(position)
    }

    fn vertex(&self, geometry: &Geometry, index: usize, tiling: Vec2) -> Vertex {
        let vector = |list: &[Vec3]| list.get(index).copied().unwrap_or_default();
        let mut vertex = Vertex::rigid(vector(&geometry.positions), vector(&geometry.normals), 0);
        if let Some(uv) = geometry.uvs.get(index) {
            vertex.uvs = [*uv * tiling; 3];
        }
        if self.is_skinned
            && let Some(influences) = geometry.influences.get(index)
        {
            vertex.joints = influences.map(|influence| influence.joint);
            vertex.weights = influences.map(|influence| influence.weight.into());
        }
        vertex
    }
}
