//! The meshes of a model, and the triangles of their most detailed level.

use binrw::BinRead;

use super::directory::{Directory, Record};
use super::vertices::{self, Buffer, StoredVertex, VertexSource};
use crate::formats::{Damage, Result, limits};

/// The flag of a mesh that only casts a shadow.
const SHADOW_ONLY: u32 = 0x200;
const INDEX_SIZE: usize = size_of::<u16>();
/// A byte of a file can stand for no more indices than this, even where meshes share them.
const MOST_INDICES_PER_BYTE: usize = 4;

/// Some triangles and their vertices.
#[derive(Debug, Clone, PartialEq)]
pub struct StoredMesh {
    /// The index of its mesh group, which is not yet checked.
    pub group: usize,
    pub vertices: Vec<StoredVertex>,
    /// Each corner is a valid index into `vertices`. Front faces wind clockwise.
    pub triangles: Vec<[u16; 3]>,
}

/// Some neighbouring meshes that belong to one group.
#[derive(BinRead)]
struct Run {
    #[br(pad_before = 4)]
    group: u16,
    mesh_count: u16,
    first_mesh: u16,
}

impl Record for Run {
    const TABLE_ID: u8 = 2;
    const SIZE: usize = 32;
    const TABLE_NAME: &'static str = "mesh run table";
}

/// A mesh as stored.
#[derive(BinRead)]
struct MeshRecord {
    flags: u32,
    #[br(pad_before = 2)]
    vertices: VertexSource,
    #[br(pad_before = 4)]
    first_index: u32,
    index_count: u32,
}

impl Record for MeshRecord {
    const TABLE_ID: u8 = 3;
    const SIZE: usize = 48;
    const TABLE_NAME: &'static str = "mesh table";
}

/// Reads every mesh that is drawn in colour.
pub fn read_meshes(directory: &Directory) -> Result<Vec<StoredMesh>> {
    let length = directory.data_length();
    let mut vertex_budget = limits::VERTICES.at_most(length).budget();
    let index_limit = limits::INDICES.at_most(MOST_INDICES_PER_BYTE * length);
    let mut index_budget = index_limit.budget();
    let buffers = directory.table::<Buffer>()?;
    let index_buffer = buffers.iter().find(|buffer| buffer.holds_indices());

    let mut meshes = Vec::new();
    for run in directory.table::<Run>()? {
        let first_mesh = usize::from(run.first_mesh);
        for index in first_mesh..first_mesh + usize::from(run.mesh_count) {
            let mesh: MeshRecord = directory.record(index)?;
            // Even an empty mesh costs something, or runs could repeat it without end.
            vertex_budget.spend(usize::from(mesh.vertices.count).max(1))?;
            if mesh.flags & SHADOW_ONLY != 0 {
                continue;
            }
            let Some(index_buffer) = index_buffer else {
                continue;
            };
            index_budget.spend(mesh.index_count as usize)?;
            meshes.push(StoredMesh {
                group: run.group.into(),
                triangles: read_triangles(directory, index_buffer, &mesh)?,
                vertices: vertices::read(directory, &mesh.vertices)?,
            });
        }
    }
    Ok(meshes)
}

fn read_triangles(
    directory: &Directory,
    index_buffer: &Buffer,
    mesh: &MeshRecord,
) -> Result<Vec<[u16; 3]>> {
    let distance = INDEX_SIZE * mesh.first_index as usize;
    let start = index_buffer.start(directory)?;
    let start = start.ahead(distance, "triangle list");
    let mut reader = start;
    let triangles: Vec<[u16; 3]> = reader.list(mesh.index_count / 3, 3 * INDEX_SIZE)?;
    for &corner in triangles.as_flattened() {
        if corner >= mesh.vertices.count {
            return Err(start.damaged(Damage::BadIndex {
                item: "vertex",
                index: corner.into(),
                count: mesh.vertices.count.into(),
            }));
        }
    }
    Ok(triangles)
}
