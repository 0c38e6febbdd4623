//! The tree of nodes in a `.chr`, `.skin`, `.cgf` or `.cga`, of which some show a mesh.

use std::collections::HashMap;

use binrw::BinRead;
use glam::{Affine3A, Vec3A};

use super::chunk::{ChunkFile, MESH, METRES_PER_CENTIMETRE, NODE};
use super::geometry::{Geometry, MeshChunk};
use crate::formats::fields::{self, LONGEST_NAME, sane};
use crate::formats::{FormatError, Result, limits};

const MATERIAL_NAME: u32 = 0x1014;

/// What a file draws.
#[derive(Debug, Default)]
pub struct Model {
    pub nodes: Vec<Node>,
    /// The path or the name of its material, which is empty if it has none.
    pub material: String,
    /// Whether its meshes are in a second file, whose name has an `m` added.
    pub has_second_file: bool,
}

/// A node that shows a mesh.
#[derive(Debug)]
pub struct Node {
    pub to_model: Affine3A,
    pub geometry: Geometry,
}

#[derive(BinRead)]
struct NodeRecord {
    #[br(parse_with = fields::text, args(64))]
    name: String,
    object: i32,
    parent: i32,
    #[br(pad_before = 4)]
    material: i32,
    #[br(pad_before = 4)]
    rows: [[f32; 4]; 4],
}

impl Model {
    pub fn read(data: &[u8]) -> Result<Self> {
        let file = ChunkFile::read(data)?;
        let mut records = Vec::new();
        let mut position_of_id = HashMap::new();
        for chunk in file.of_kind(NODE) {
            position_of_id.insert(chunk.id(), limits::BONES.check(records.len())?);
            records.push(file.body(chunk, "node")?.read::<NodeRecord>()?);
        }
        let parent_of = |record: &NodeRecord| records.get(*position_of_id.get(&record.parent)?);

        let mut model = Self::default();
        let mut vertices = limits::VERTICES.budget();
        let mut indices = limits::INDICES.budget();
        for record in records.iter().filter(|record| record.is_drawn()) {
            let Some(chunk) = file.find(record.object, MESH) else {
                continue;
            };
            let mesh = MeshChunk::read(&file, chunk)?;
            if mesh.header.vertex_count == 0 || mesh.header.index_count == 0 {
                continue;
            }
            if model.material.is_empty() {
                model.material = material_name(&file, record.material)?;
            }
            if mesh.has_streams_elsewhere() {
                model.has_second_file = true;
                continue;
            }
            let geometry = mesh.geometry()?;
            vertices.spend(geometry.positions.len())?;
            indices.spend(3 * geometry.triangle_count())?;
            let line = std::iter::successors(Some(record), |record| parent_of(record));
            let to_model = product_of(line, records.len())?;
            model.nodes.push(Node { to_model, geometry });
        }
        Ok(model)
    }

    pub fn triangle_count(&self) -> usize {
        let nodes = self.nodes.iter();
        nodes.map(|node| node.geometry.triangle_count()).sum()
    }
}

impl NodeRecord {
    /// The others are for physics, or are lower levels of detail.
    fn is_drawn(&self) -> bool {
        !self.name.starts_with('$') && !self.name.contains("PhysicsProxy")
    }

    fn to_parent(&self) -> Affine3A {
        let [x, y, z, translation] = self.rows.map(|[x, y, z, _]| Vec3A::new(x, y, z));
        Affine3A::from_cols(x, y, z, translation * METRES_PER_CENTIMETRE)
    }
}

/// Multiplies the matrices of a node and its ancestors. The file has `node_count` nodes.
fn product_of<'a>(
    line: impl Iterator<Item = &'a NodeRecord>,
    node_count: usize,
) -> Result<Affine3A> {
    let damaged = |cause: &str| FormatError::Unsupported(format!("its nodes are damaged: {cause}"));
    let mut product = Affine3A::IDENTITY;
    for (depth, record) in line.enumerate() {
        if depth == node_count {
            return Err(damaged("one is its own ancestor"));
        }
        product = record.to_parent() * product;
    }
    sane(product.to_cols_array()).map_err(|damage| damaged(&damage.to_string()))?;
    Ok(product)
}

fn material_name(file: &ChunkFile, id: i32) -> Result<String> {
    let Some(chunk) = file.find(id, MATERIAL_NAME) else {
        return Ok(String::new());
    };
    let start = if chunk.version == 0x800 { 8 } else { 0 };
    let body = file.body(chunk, "material's name")?;
    body.ahead(start, "material's name").text(LONGEST_NAME)
}
