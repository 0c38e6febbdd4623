//! Makes a mesh of each node of a glTF file that has one.

use std::collections::HashMap;
use std::ops::Range;

use glam::Mat4;
use gltf::json::mesh::{Mode, Primitive};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index, Skin};

use super::armature::Place;
use super::bind_pose::inverse_binds;
use super::file::GltfFile;
use super::materials::{Mapping, Textures, material};
use super::nodes::{Node, require_sane};
use super::vertices::{VertexReader, complete_tangents, transform};
use crate::anim::{Joint, Material, Mesh, MeshGroup, MeshParts, Surface};
use crate::formats::FormatError;
use crate::formats::gltf::{damaged, item};
use crate::formats::limits::{self, Budget};
use crate::storage::ReadError;

const DRACO_EXTENSION: &str = "KHR_draco_mesh_compression";
const DRACO: &str = "its meshes are compressed with Draco, and cannot be drawn. Its bones still \
    play. Export it without compression";
/// A primitive can share its vertices with this many of those before it.
const COMPARED_PRIMITIVES: usize = 16;
const NOT_TRIANGLES: &str = "its points and lines are not drawn";

/// The meshes that could be read, and what became of the others.
#[derive(Debug, Default)]
pub struct Meshes {
    pub meshes: Vec<Mesh>,
    pub errors: Vec<ReadError>,
    /// What is sound, and is left out.
    pub notes: Vec<String>,
}

/// Reads the meshes of one file.
struct MeshReader<'a, 'b> {
    file: &'a GltfFile,
    reader: VertexReader<'a>,
    textures: Option<&'a mut Textures<'b>>,
    primitives: Budget,
    has_points_or_lines: bool,
}

/// One mesh in the making.
struct Assembly<'a> {
    parts: MeshParts,
    /// What moves the vertices into the space of their bone, if the mesh has no skin.
    rigid: Option<Mat4>,
    /// The vertices that have been read. The primitives of a mesh often share theirs.
    known: Vec<ReadVertices<'a>>,
    /// The position among the mesh's materials of each of the file's.
    materials: HashMap<Option<usize>, usize>,
}

struct ReadVertices<'a> {
    primitive: &'a Primitive,
    mapping: Mapping,
    range: Range<usize>,
}

/// Without `textures`, no image is read.
pub fn read<'a>(file: &'a GltfFile, textures: Option<&'a mut Textures>) -> Meshes {
    let mut read = Meshes::default();
    if file.document.requires(DRACO_EXTENSION) {
        read.notes.push(DRACO.into());
        return read;
    }
    let mut reader = MeshReader {
        file,
        reader: VertexReader::new(file.buffers()),
        textures,
        primitives: limits::PRIMITIVES.budget(),
        has_points_or_lines: false,
    };
    for node in file.nodes.iter().filter(|node| node.is_shown) {
        match reader.mesh_of(node) {
            Ok(mesh) => read.meshes.extend(mesh),
            Err(error) => {
                let cause = format!("the mesh of {}: {error}", node.name);
                read.errors.push(ReadError::explained(cause));
            }
        }
    }
    if reader.has_points_or_lines {
        read.notes.push(NOT_TRIANGLES.into());
    }
    read
}

impl<'a> MeshReader<'a, '_> {
    fn mesh_of(&mut self, node: &Node) -> Result<Option<Mesh>, ReadError> {
        let root = &self.file.document.root;
        let Some(stored) = root.nodes.get(node.index) else {
            return Ok(None);
        };
        let Some(mesh) = stored.mesh else {
            return Ok(None);
        };
        let primitives = &item(&root.meshes, mesh, "mesh")?.primitives;
        self.primitives.spend(primitives.len())?;
        let mut assembly = Assembly {
            parts: MeshParts {
                name: node.name.clone(),
                groups: vec![MeshGroup {
                    name: node.name.clone(),
                    hidden: false,
                }],
                ..MeshParts::default()
            },
            rigid: None,
            known: Vec::new(),
            materials: HashMap::new(),
        };
        if let Some(skin) = stored.skin {
            assembly.parts.joints = self.joints_of(item(&root.skins, skin, "skin")?)?;
        } else {
            let place = self.place_of(node.index)?;
            assembly.rigid = Some(place.matrix);
            assembly.parts.joints.push(Joint {
                bone: place.bone,
                inverse_bind: Mat4::IDENTITY,
            });
        }
        for primitive in primitives {
            match primitive.mode {
                Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) => {
                    self.add_primitive(&mut assembly, primitive)?;
                }
                _ => self.has_points_or_lines = true,
            }
        }
        if assembly.parts.vertices.is_empty() {
            return Ok(None);
        }
        let mesh = Mesh::new(assembly.parts, &self.file.armature.skeleton);
        Ok(Some(mesh.map_err(FormatError::from)?))
    }

    fn place_of(&self, node: usize) -> Result<Place, ReadError> {
        match self.file.armature.places.get(&node) {
            Some(place) => Ok(*place),
            None => Err(damaged(format!("it has no node {node}")).into()),
        }
    }

    fn joints_of(&mut self, skin: &Skin) -> Result<Vec<Joint>, ReadError> {
        // Each mesh has its own copy of the joints, and one costs as much as a vertex.
        self.reader.vertex_budget.spend(skin.joints.len())?;
        let matrices = inverse_binds(&mut self.reader.buffers, skin)?;
        let mut joints = Vec::with_capacity(matrices.len());
        for (node, matrix) in skin.joints.iter().zip(matrices) {
            let place = self.place_of(node.value())?;
            let inverse_bind = place.matrix * matrix;
            require_sane(inverse_bind)?;
            joints.push(Joint {
                bone: place.bone,
                inverse_bind,
            });
        }
        Ok(joints)
    }

    fn add_primitive(
        &mut self,
        assembly: &mut Assembly<'a>,
        primitive: &'a Primitive,
    ) -> Result<(), ReadError> {
        let mapping = match self.stored_material(primitive.material)? {
            Some(stored) => Mapping::of(stored),
            None => Mapping::default(),
        };
        let range = self.add_vertices(assembly, primitive, mapping)?;
        let mut triangles = self.reader.triangles(primitive, range.len())?;
        let is_mirrored = assembly
            .rigid
            .is_some_and(|matrix| matrix.determinant() < 0.0);
        for corners in &mut triangles {
            *corners = corners.map(|corner| corner + range.start as u32);
            if is_mirrored {
                corners.reverse();
            }
        }
        if mapping.normal_set.is_some() {
            complete_tangents(&mut assembly.parts.vertices, &triangles);
        }
        let material = self.add_material(assembly, primitive.material)?;
        assembly.parts.surfaces.push(Surface {
            indices: triangles.into_flattened(),
            group: 0,
            material,
        });
        Ok(())
    }

    /// Returns where the vertices of `primitive` are among those of the mesh.
    fn add_vertices(
        &mut self,
        assembly: &mut Assembly<'a>,
        primitive: &'a Primitive,
        mapping: Mapping,
    ) -> Result<Range<usize>, ReadError> {
        for known in assembly.known.iter().rev().take(COMPARED_PRIMITIVES) {
            if known.primitive.attributes == primitive.attributes && known.mapping == mapping {
                return Ok(known.range.clone());
            }
        }
        let mut vertices = self.reader.vertices(primitive, mapping)?;
        match assembly.rigid {
            Some(matrix) => transform(&mut vertices, matrix),
            None => self.reader.add_weights(primitive, &mut vertices)?,
        }
        let first = assembly.parts.vertices.len();
        let range = first..first + vertices.len();
        assembly.parts.vertices.append(&mut vertices);
        assembly.known.push(ReadVertices {
            primitive,
            mapping,
            range: range.clone(),
        });
        Ok(range)
    }

    /// Returns the material's position among those of the mesh.
    fn add_material(
        &mut self,
        assembly: &mut Assembly,
        index: Option<Index<json::Material>>,
    ) -> Result<usize, ReadError> {
        let key = index.map(|index| index.value());
        if let Some(&position) = assembly.materials.get(&key) {
            return Ok(position);
        }
        let mut converted = Material::default();
        if let Some(stored) = self.stored_material(index)? {
            converted = material(stored);
            if let Some(textures) = &mut self.textures {
                textures.fill(&mut converted, stored);
            }
        }
        let position = limits::MATERIALS.check(assembly.parts.materials.len())?;
        assembly.parts.materials.push(converted);
        assembly.materials.insert(key, position);
        Ok(position)
    }

    fn stored_material(
        &self,
        index: Option<Index<json::Material>>,
    ) -> Result<Option<&'a json::Material>, ReadError> {
        let materials = &self.file.document.root.materials;
        match index {
            Some(index) => Ok(Some(item(materials, index, "material")?)),
            None => Ok(None),
        }
    }
}
