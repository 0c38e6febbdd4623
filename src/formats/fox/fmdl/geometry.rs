//! The meshes of a model, and the triangles of their most detailed level.

use binrw::BinRead;

use super::directory::{Directory, Record};
use super::vertices::{self, Buffer, StoredVertex, VertexSource};
use crate::formats::{Damage, Result, limits};

// These are flags of a mesh.
const BLENDED: u32 = 0x10;
const TWO_SIDED: u32 = 0x20;
const DECAL: u32 = 0x40;
const CUT_OUT: u32 = 0x80;
const SHADOW_ONLY: u32 = 0x200;
/// These bits of the flags say how a blended mesh blends.
const BLEND_MODE: u32 = 0xF;
const ADDING_MODE: u32 = 1;

const INDEX_SIZE: usize = size_of::<u16>();
/// A byte of a file can stand for no more indices than this, even where meshes share them.
const MOST_INDICES_PER_BYTE: usize = 4;

/// How a mesh is combined with what lies behind it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Blending {
    Opaque,
    CutOut,
    Blended,
    Added,
}

impl Blending {
    fn of_flags(flags: u32) -> Self {
        if flags & BLENDED != 0 {
            if flags & (DECAL | BLEND_MODE) == ADDING_MODE {
                Self::Added
            } else {
                Self::Blended
            }
        } else if flags & CUT_OUT != 0 {
            Self::CutOut
        } else {
            Self::Opaque
        }
    }
}

/// Some triangles and their vertices.
#[derive(Debug, Clone, PartialEq)]
pub struct StoredMesh {
    /// The index of its mesh group, which is not yet checked.
    pub group: usize,
    /// The index of its material, which is not yet checked.
    pub material: usize,
    pub blending: Blending,
    pub is_two_sided: bool,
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
    material: u16,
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
                material: mesh.material.into(),
                blending: Blending::of_flags(mesh.flags),
                is_two_sided: mesh.flags & TWO_SIDED != 0,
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
