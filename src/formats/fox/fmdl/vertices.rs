//! The vertices of a mesh.
//!
//! A vertex has no fixed shape that could be declared: the file describes it. A layout lists
//! streams, a stream lists elements, and an element is one attribute, such as the normal. So the
//! vertices are filled by a loop, one element at a time.

use binrw::BinRead;
use half::f16;

use super::directory::{Directory, Record};
use crate::formats::Result;
use crate::formats::reader::Reader;

const GEOMETRY_BLOB: u32 = 2;
const INDEX_BUFFER: u16 = 1;
/// The format defines 15 vertex attributes.
const MOST_ELEMENTS: usize = 32;

/// What an element means.
mod usage {
    pub const POSITION: u8 = 0;
    pub const WEIGHTS: u8 = 1;
    pub const NORMAL: u8 = 2;
    pub const BONES: u8 = 7;
    pub const FIRST_UV: u8 = 8;
    pub const SECOND_UV: u8 = 9;
    pub const THIRD_UV: u8 = 10;
    pub const TANGENT: u8 = 14;
}

/// How an element is stored.
mod format {
    pub const THREE_FLOATS: u8 = 1;
    pub const TWO_FLOATS: u8 = 2;
    pub const FOUR_HALVES: u8 = 6;
    pub const TWO_HALVES: u8 = 7;
    pub const FOUR_BYTE_FRACTIONS: u8 = 8;
    pub const FOUR_BYTES: u8 = 9;
}

/// A vertex at rest. An attribute that the mesh lacks is zero, and only the position is checked.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct StoredVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// The direction of rising u, then the sign of the bitangent.
    pub tangent: [f32; 4],
    /// The first three UV sets. One that the mesh lacks is a copy of the first.
    pub uvs: [[f32; 2]; 3],
    /// Indices into the model's bones.
    pub bones: [u16; 4],
    /// The weight of each of `bones`, out of 255.
    pub weights: [u8; 4],
}

/// The part of a mesh's record that leads to its vertices.
#[derive(BinRead)]
pub struct VertexSource {
    bone_group: u16,
    layout: u16,
    pub count: u16,
}

/// The bones that one mesh uses. Its vertices store places in this list.
#[derive(Default, BinRead)]
struct BoneGroup {
    #[br(pad_before = 4)]
    bones: [u16; 32],
}

impl Record for BoneGroup {
    const TABLE_ID: u8 = 5;
    const SIZE: usize = 68;
    const TABLE_NAME: &'static str = "bone group table";
}

/// The streams of a mesh. Each takes its elements from where the one before it stopped.
#[derive(BinRead)]
struct Layout {
    #[br(pad_after = 3)]
    stream_count: u8,
    first_stream: u16,
    first_element: u16,
}

impl Record for Layout {
    const TABLE_ID: u8 = 9;
    const SIZE: usize = 8;
    const TABLE_NAME: &'static str = "vertex layout table";
}

/// Some interleaved elements of all the vertices of a mesh.
#[derive(BinRead)]
struct Stream {
    buffer: u8,
    element_count: u8,
    #[br(pad_after = 1)]
    stride: u8,
    /// Where the first vertex is in the buffer.
    offset: u32,
}

impl Record for Stream {
    const TABLE_ID: u8 = 10;
    const SIZE: usize = 8;
    const TABLE_NAME: &'static str = "vertex stream table";
}

/// One attribute of a vertex.
#[derive(BinRead)]
struct Element {
    usage: u8,
    format: u8,
    /// Where it is within a vertex.
    offset: u16,
}

impl Record for Element {
    const TABLE_ID: u8 = 11;
    const SIZE: usize = 4;
    const TABLE_NAME: &'static str = "vertex element table";
}

/// A part of the geometry blob that holds vertices or indices.
#[derive(BinRead)]
pub struct Buffer {
    kind: u16,
    #[br(pad_before = 6)]
    offset: u32,
}

impl Record for Buffer {
    const TABLE_ID: u8 = 14;
    const SIZE: usize = 16;
    const TABLE_NAME: &'static str = "buffer table";
}

impl Buffer {
    pub fn holds_indices(&self) -> bool {
        self.kind == INDEX_BUFFER
    }

    /// A reader at its first byte.
    pub fn start<'a>(&self, directory: &Directory<'a>) -> Result<Reader<'a>> {
        Ok(directory.blob(GEOMETRY_BLOB)?.ahead(self.offset, "buffer"))
    }
}

impl BoneGroup {
    /// The model's bone for a place in this group, or its first bone if there is no such place.
    fn bone(&self, place: u8) -> u16 {
        self.bones.get(usize::from(place)).copied().unwrap_or(0)
    }
}

/// Reads the vertices of one mesh.
pub fn read(directory: &Directory, source: &VertexSource) -> Result<Vec<StoredVertex>> {
    let layout: Layout = directory.record(source.layout.into())?;
    let first_stream = usize::from(layout.first_stream);
    let first_element = usize::from(layout.first_element);
    let mut element_indices = first_element..first_element + MOST_ELEMENTS;

    let mut vertices = vec![StoredVertex::default(); source.count.into()];
    for stream_index in first_stream..first_stream + usize::from(layout.stream_count) {
        let stream: Stream = directory.record(stream_index)?;
        let buffer: Buffer = directory.record(stream.buffer.into())?;
        let stream_start = buffer.start(directory)?.ahead(stream.offset, "vertex");

        for element_index in element_indices.by_ref().take(stream.element_count.into()) {
            let element: Element = directory.record(element_index)?;
            // A mesh without bone indices may name a bone group that is not there.
            let bone_group = match element.usage {
                usage::BONES => directory.record(source.bone_group.into())?,
                _ => BoneGroup::default(),
            };
            let mut field = stream_start.ahead(usize::from(element.offset), "vertex");
            for vertex in &mut vertices {
                read_element(field, &element, &bone_group, vertex)?;
                field = field.ahead(stream.stride, "vertex");
            }
        }
    }
    Ok(vertices)
}

/// Sets one attribute of `vertex` from `field`. An element that is not known sets nothing.
fn read_element(
    field: Reader,
    element: &Element,
    bone_group: &BoneGroup,
    vertex: &mut StoredVertex,
) -> Result<()> {
    match (element.usage, element.format) {
        (usage::POSITION, format::THREE_FLOATS) => {
            vertex.position = field.peek()?;
            field.require_sane(&vertex.position)?;
        }
        (usage::WEIGHTS, format::FOUR_BYTE_FRACTIONS) => vertex.weights = field.peek()?,
        (usage::NORMAL, format::FOUR_HALVES) => vertex.normal = read_halves(field)?,
        (usage::BONES, format::FOUR_BYTES) => {
            let places: [u8; 4] = field.peek()?;
            vertex.bones = places.map(|place| bone_group.bone(place));
        }
        (usage::TANGENT, format::FOUR_HALVES) => vertex.tangent = read_halves(field)?,
        (usage::FIRST_UV..=usage::THIRD_UV, format::TWO_HALVES | format::TWO_FLOATS) => {
            let uv = match element.format {
                format::TWO_HALVES => read_halves(field)?,
                _ => field.peek()?,
            };
            match element.usage {
                // The sets are stored in order, so those that the mesh has replace these copies.
                usage::FIRST_UV => vertex.uvs = [uv; 3],
                usage::SECOND_UV => vertex.uvs[1] = uv,
                _ => vertex.uvs[2] = uv,
            }
        }
        _ => {}
    }
    Ok(())
}

/// Reads IEEE halves, which the 16-bit components of keys are not.
fn read_halves<const COUNT: usize>(field: Reader) -> Result<[f32; COUNT]> {
    let halves: [u16; COUNT] = field.peek()?;
    Ok(halves.map(|bits| f16::from_bits(bits).to_f32()))
}
