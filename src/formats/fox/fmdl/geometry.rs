//! Vertices and triangles of a model's most detailed level.

use binrw::BinRead;

use super::{Fmdl, Table};
use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

const RUNS: Table = Table(2, 32, "mesh run table");
const MESHES: Table = Table(3, 48, "mesh table");
const BONE_GROUPS: Table = Table(5, 68, "bone group table");
const LAYOUTS: Table = Table(9, 8, "vertex layout table");
const STREAMS: Table = Table(10, 8, "vertex stream table");
const ELEMENTS: Table = Table(11, 4, "vertex element table");
const BUFFERS: Table = Table(14, 16, "buffer table");
const GEOMETRY_BLOB: u32 = 2;
const INDEX_BUFFER: u16 = 1;
const SHADOW_ONLY: u32 = 0x200;
/// The format defines 15 vertex attributes.
const MOST_ELEMENTS: usize = 32;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct StoredVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    /// Indices into the model's bones.
    pub bones: [u16; 4],
    pub weights: [u8; 4],
}

#[derive(Debug, Clone, PartialEq)]
pub struct StoredMesh {
    pub group: usize,
    pub vertices: Vec<StoredVertex>,
    /// Front faces wind clockwise.
    pub triangles: Vec<[u16; 3]>,
}

#[derive(BinRead)]
struct Run {
    #[br(pad_before = 4)]
    group: u16,
    mesh_count: u16,
    first_mesh: u16,
}

#[derive(BinRead)]
struct MeshRecord {
    flags: u32,
    #[br(pad_before = 2)]
    bone_group: u16,
    layout: u16,
    vertex_count: u16,
    #[br(pad_before = 4)]
    first_index: u32,
    index_count: u32,
}

#[derive(BinRead)]
struct BoneGroup {
    #[br(pad_before = 4)]
    bones: [u16; 32],
}

#[derive(BinRead)]
struct Layout {
    #[br(pad_after = 3)]
    stream_count: u8,
    first_stream: u16,
    first_element: u16,
}

#[derive(BinRead)]
struct Stream {
    buffer: u8,
    element_count: u8,
    #[br(pad_after = 1)]
    stride: u8,
    offset: u32,
}

#[derive(BinRead)]
struct Element {
    usage: u8,
    format: u8,
    offset: u16,
}

#[derive(BinRead)]
struct Buffer {
    kind: u16,
    #[br(pad_before = 6)]
    offset: u32,
}

impl<'a> Fmdl<'a> {
    /// Every mesh that is drawn in colour, those of hidden groups too.
    pub fn meshes(&self) -> Result<Vec<StoredMesh>> {
        let mut vertex_budget = limits::VERTICES.at_most(self.data.len()).budget();
        let mut index_budget = limits::INDICES.at_most(4 * self.data.len()).budget();
        let index_buffer = self
            .table::<Buffer>(BUFFERS)?
            .into_iter()
            .find(|buffer| buffer.kind == INDEX_BUFFER);
        let mut meshes = Vec::new();
        for run in self.table::<Run>(RUNS)? {
            for index in
                (0..run.mesh_count.into()).map(|step: usize| usize::from(run.first_mesh) + step)
            {
                let record: MeshRecord = self.record(MESHES, index)?;
                vertex_budget.spend(usize::from(record.vertex_count).max(1))?;
                let Some(buffer) = index_buffer
                    .as_ref()
                    .filter(|_| record.flags & SHADOW_ONLY == 0)
                else {
                    continue;
                };
                index_budget.spend(record.index_count as usize)?;
                let at = self
                    .buffer(buffer)?
                    .ahead(2 * u64::from(record.first_index), "triangle list");
                let triangles: Vec<[u16; 3]> = { at }.list(record.index_count / 3, 6)?;
                if let Some(corner) = triangles
                    .as_flattened()
                    .iter()
                    .find(|corner| **corner >= record.vertex_count)
                {
                    return Err(at.invalid(format_args!(
                        "it uses vertex {corner} of {}",
                        record.vertex_count
                    )));
                }
                meshes.push(StoredMesh {
                    group: run.group.into(),
                    vertices: self.vertices(&record)?,
                    triangles,
                });
            }
        }
        Ok(meshes)
    }

    fn buffer(&self, buffer: &Buffer) -> Result<Reader<'a>> {
        Ok(self.blob(GEOMETRY_BLOB)?.ahead(buffer.offset, "buffer"))
    }

    fn vertices(&self, mesh: &MeshRecord) -> Result<Vec<StoredVertex>> {
        let layout: Layout = self.record(LAYOUTS, mesh.layout.into())?;
        let mut vertices = vec![StoredVertex::default(); mesh.vertex_count.into()];
        let mut elements = (usize::from(layout.first_element)..).take(MOST_ELEMENTS);
        for index in (usize::from(layout.first_stream)..).take(layout.stream_count.into()) {
            let stream: Stream = self.record(STREAMS, index)?;
            let start = self
                .buffer(&self.record(BUFFERS, stream.buffer.into())?)?
                .ahead(stream.offset, "vertex");
            for index in elements.by_ref().take(stream.element_count.into()) {
                let element: Element = self.record(ELEMENTS, index)?;
                let palette = if element.usage == 7 {
                    self.record::<BoneGroup>(BONE_GROUPS, mesh.bone_group.into())?
                        .bones
                } else {
                    [0; 32]
                };
                for (number, vertex) in vertices.iter_mut().enumerate() {
                    let at = start.ahead(
                        number * usize::from(stream.stride) + usize::from(element.offset),
                        "vertex",
                    );
                    read_element(at, &element, &palette, vertex)?;
                }
            }
        }
        Ok(vertices)
    }
}

fn read_element(
    mut at: Reader,
    element: &Element,
    palette: &[u16; 32],
    vertex: &mut StoredVertex,
) -> Result<()> {
    let half = |bits: u16| half::f16::from_bits(bits).to_f32();
    match (element.usage, element.format) {
        (0, 1) => {
            vertex.position = at.read()?;
            at.require_sane(&vertex.position)?;
        }
        (1, 8) => vertex.weights = at.read()?,
        (2, 6) => vertex.normal = at.read::<[u16; 3]>()?.map(half),
        (7, 9) => {
            vertex.bones = at
                .read::<[u8; 4]>()?
                .map(|slot| palette.get(usize::from(slot)).copied().unwrap_or(0))
        }
        (8, 7) => vertex.uv = at.read::<[u16; 2]>()?.map(half),
        (8, 2) => vertex.uv = at.read()?,
        _ => {}
    }
    Ok(())
}
