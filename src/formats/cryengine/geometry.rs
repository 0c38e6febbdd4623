//! The triangles of one mesh chunk, gathered from its streams.

use binrw::BinRead;
use glam::{Vec2, Vec3};
use half::f16;

use super::chunk::{Chunk, ChunkFile};
use crate::formats::limits::{self, Limit};
use crate::formats::reader::Reader;
use crate::formats::{Damage, FormatError, Result};

const DATA_STREAM: u32 = 0x1016;
const SUBSETS: u32 = 0x1017;

const POSITIONS: usize = 0;
const NORMALS: usize = 1;
const TEXTURE_COORDINATES: usize = 2;
const INDICES: usize = 5;
const INFLUENCES: usize = 9;

/// The mesh flag that says that its streams are in a second file.
const STREAMS_ELSEWHERE: u32 = 1;
/// The flag of the subsets that says that each has a table of joints.
const HAS_JOINT_TABLES: u32 = 2;
const JOINT_TABLE_SIZE: usize = 260;
const UNCOMPILED: &str = "its mesh is an exporter's output. Run it through CryEngine's resource \
    compiler";

/// A triangle list. A list of the vertices is empty if the mesh lacks that stream.
#[derive(Debug, Default)]
pub struct Geometry {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// The four strongest of each vertex.
    pub influences: Vec<[Influence; 4]>,
    pub subsets: Vec<Subset>,
}

/// How much one of the file's own joints moves a vertex, out of 255.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Influence {
    pub joint: u16,
    pub weight: u8,
}

/// The triangles of one material.
#[derive(Debug)]
pub struct Subset {
    /// Each is the position of a vertex that is there.
    pub indices: Vec<u32>,
    pub material: usize,
}

/// The start of a mesh chunk.
#[derive(BinRead)]
pub struct MeshHeader {
    flags: u32,
    #[br(pad_before = 4)]
    pub vertex_count: u32,
    pub index_count: u32,
    #[br(pad_before = 4, pad_after = 4)]
    subsets: i32,
}

#[derive(BinRead)]
struct SubsetRecord {
    first_index: u32,
    index_count: u32,
    first_vertex: u32,
    vertex_count: u32,
    material: u32,
}

#[derive(BinRead)]
struct JointTable {
    #[br(pad_before = 4)]
    joints: [u16; 128],
}

/// The elements of one stream.
struct Stream<'a> {
    reader: Reader<'a>,
    count: usize,
    element_size: u16,
}

/// A mesh chunk whose header has been read.
pub struct MeshChunk<'a> {
    file: &'a ChunkFile<'a>,
    pub header: MeshHeader,
    /// The chunk id of each type of stream.
    streams: Vec<i32>,
}

impl Geometry {
    pub fn triangle_count(&self) -> usize {
        let subsets = self.subsets.iter();
        subsets.map(|subset| subset.indices.len() / 3).sum()
    }
}

impl<'a> MeshChunk<'a> {
    pub fn read(file: &'a ChunkFile<'a>, chunk: &Chunk) -> Result<Self> {
        let stride = match chunk.version {
            0x800 | 0x801 => 4,
            // It has eight streams of each type, of which the first counts.
            0x802 => 32,
            0x744 | 0x745 => return Err(FormatError::Unsupported(UNCOMPILED.into())),
            _ => return Err(chunk.unknown_version("mesh")),
        };
        let mut body = file.body(chunk, "mesh")?;
        Ok(Self {
            file,
            header: body.read()?,
            streams: body.list(16, stride)?,
        })
    }

    pub fn has_streams_elsewhere(&self) -> bool {
        self.header.flags & STREAMS_ELSEWHERE != 0
    }

    pub fn geometry(&self) -> Result<Geometry> {
        let count = limits::VERTICES.check(self.header.vertex_count)?;
        let (Some(positions), Some(indices)) = (self.stream(POSITIONS)?, self.stream(INDICES)?)
        else {
            let cause = "its mesh has no stream of positions or triangles that is read";
            return Err(FormatError::Unsupported(cause.into()));
        };
        let mut geometry = Geometry {
            positions: positions.vectors(count)?,
            ..Geometry::default()
        };
        if let Some(normals) = self.stream(NORMALS)?
            && normals.element_size == 12
        {
            geometry.normals = normals.vectors(count)?;
        }
        if let Some(mut uvs) = self.stream(TEXTURE_COORDINATES)?
            && uvs.element_size == 8
        {
            let pairs: Vec<[f32; 2]> = uvs.reader.list(count, 8)?;
            geometry.uvs = pairs.into_iter().map(Vec2::from).collect();
        }
        let mut goes_through_tables = false;
        if let Some(influences) = self.stream(INFLUENCES)? {
            goes_through_tables = influences.element_size == 8;
            geometry.influences = influences.influences(count)?;
        }
        self.add_subsets(&mut geometry, &indices.indices(count)?, goes_through_tables)?;
        Ok(geometry)
    }

    fn stream(&self, kind: usize) -> Result<Option<Stream<'a>>> {
        let id = self.streams.get(kind).copied().unwrap_or_default();
        let Some(chunk) = self.file.find(id, DATA_STREAM) else {
            return Ok(None);
        };
        let start = match chunk.version {
            0x800 => 8,
            0x801 => 12,
            _ => return Err(chunk.unknown_version("stream")),
        };
        let mut header = self.file.body(chunk, "stream")?.ahead(start, "stream");
        let reader = header.ahead(16, "stream");
        Ok(Some(Stream {
            reader,
            count: header.read::<u32>()? as usize,
            element_size: header.read()?,
        }))
    }

    fn add_subsets(
        &self,
        geometry: &mut Geometry,
        indices: &[u32],
        goes_through_tables: bool,
    ) -> Result<()> {
        let Some(chunk) = self.file.find(self.header.subsets, SUBSETS) else {
            return Err(FormatError::Unsupported("its mesh has no subsets".into()));
        };
        let mut body = self.file.body(chunk, "list of subsets")?;
        let [flags, count, _, _]: [u32; 4] = body.read()?;
        let records: Vec<SubsetRecord> = body.list(limits::MATERIALS.check(count)?, 36)?;
        let mut covered = Limit::overlap(indices.len()).budget();
        for record in &records {
            let start = record.first_index as usize;
            let length = record.index_count as usize / 3 * 3;
            let Some(own) = indices.get(start..start.saturating_add(length)) else {
                return Err(body.invalid("a subset has more triangles than its mesh"));
            };
            covered.spend(length)?;
            geometry.subsets.push(Subset {
                indices: own.into(),
                material: record.material as usize,
            });
        }
        if goes_through_tables && flags & HAS_JOINT_TABLES != 0 {
            let tables: Vec<JointTable> = body.list(count, JOINT_TABLE_SIZE)?;
            look_up_joints(&mut geometry.influences, &records, &tables)?;
        }
        Ok(())
    }
}

/// Replaces each joint number by its entry in the table of the vertex's subset.
fn look_up_joints(
    influences: &mut [[Influence; 4]],
    subsets: &[SubsetRecord],
    tables: &[JointTable],
) -> Result<()> {
    let stored = influences.to_vec();
    let mut covered = Limit::overlap(stored.len()).budget();
    for (subset, table) in subsets.iter().zip(tables) {
        let pairs = influences.iter_mut().zip(&stored);
        let own = pairs.skip(subset.first_vertex as usize);
        for (vertex, stored) in own.take(subset.vertex_count as usize) {
            covered.spend(1)?;
            for (influence, stored) in vertex.iter_mut().zip(stored) {
                let joint = table.joints.get(usize::from(stored.joint));
                influence.joint = joint.copied().unwrap_or_default();
            }
        }
    }
    Ok(())
}

impl Stream<'_> {
    fn vectors(mut self, count: usize) -> Result<Vec<Vec3>> {
        let vectors: Vec<[f32; 3]> = match self.element_size {
            12 => self.reader.list(count, 12)?,
            8 => {
                let halves = self.reader.list::<[u16; 3]>(count, 8)?.into_iter();
                let widen = |bits: u16| f16::from_bits(bits).to_f32();
                halves.map(|vector| vector.map(widen)).collect()
            }
            _ => return Err(self.wrong_size("8 or 12")),
        };
        self.reader.require_sane(vectors.as_flattened())?;
        Ok(vectors.into_iter().map(Vec3::from).collect())
    }

    fn indices(mut self, vertex_count: usize) -> Result<Vec<u32>> {
        let count = limits::INDICES.check(self.count)?;
        let indices: Vec<u32> = match self.element_size {
            4 => self.reader.list(count, 4)?,
            2 => {
                let short = self.reader.list::<u16>(count, 2)?;
                short.into_iter().map(u32::from).collect()
            }
            _ => return Err(self.wrong_size("2 or 4")),
        };
        match indices
            .iter()
            .find(|index| **index as usize >= vertex_count)
        {
            Some(&index) => Err(self.reader.damaged(Damage::BadIndex {
                item: "vertex",
                index: index as usize,
                count: vertex_count,
            })),
            None => Ok(indices),
        }
    }

    fn influences(mut self, vertex_count: usize) -> Result<Vec<[Influence; 4]>> {
        let mut influences = self.next_influences(vertex_count)?;
        // A stream of twice the length has four more for each vertex.
        if self.count == 2 * vertex_count {
            let further = self.next_influences(vertex_count)?;
            for (vertex, further) in influences.iter_mut().zip(further) {
                let mut all = [*vertex, further].concat();
                all.sort_by_key(|influence| std::cmp::Reverse(influence.weight));
                *vertex = all.first_chunk().copied().unwrap_or_default();
            }
        }
        Ok(influences)
    }

    fn next_influences(&mut self, count: usize) -> Result<Vec<[Influence; 4]>> {
        let mut influences = Vec::new();
        for _ in 0..count {
            let joints: [u16; 4] = match self.element_size {
                12 => self.reader.read()?,
                8 => self.reader.read::<[u8; 4]>()?.map(u16::from),
                _ => return Err(self.wrong_size("8 or 12")),
            };
            let weights: [u8; 4] = self.reader.read()?;
            let mut vertex = [Influence::default(); 4];
            for (influence, (joint, weight)) in
                vertex.iter_mut().zip(joints.into_iter().zip(weights))
            {
                *influence = Influence { joint, weight };
            }
            influences.push(vertex);
        }
        Ok(influences)
    }

    fn wrong_size(&self, expected: &'static str) -> FormatError {
        self.reader.damaged(Damage::BadValue {
            field: "size of an element",
            value: self.element_size.into(),
            expected,
        })
    }
}
