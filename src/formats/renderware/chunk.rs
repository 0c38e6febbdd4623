//! The chunk stream. The engine reads fields in order, so real files misstate sizes and only missing data is an error.

use crate::formats::reader::Reader;
use crate::formats::{FormatError, Result};

pub mod id {
    pub const STRUCT: u32 = 0x01;
    pub const STRING: u32 = 0x02;
    pub const EXTENSION: u32 = 0x03;
    pub const TEXTURE: u32 = 0x06;
    pub const MATERIAL: u32 = 0x07;
    pub const MATERIAL_LIST: u32 = 0x08;
    pub const FRAME_LIST: u32 = 0x0E;
    pub const GEOMETRY: u32 = 0x0F;
    pub const CLUMP: u32 = 0x10;
    pub const ATOMIC: u32 = 0x14;
    pub const GEOMETRY_LIST: u32 = 0x1A;
    pub const ANIMATION: u32 = 0x1B;
    pub const UV_DICTIONARY: u32 = 0x2B;
    pub const SKIN: u32 = 0x116;
    pub const HANIM: u32 = 0x11E;
    pub const USER_DATA: u32 = 0x11F;
    pub const MATERIAL_EFFECTS: u32 = 0x120;
    pub const UV_ANIMATION: u32 = 0x135;
    pub const VECTOR_ANIMATION: u32 = 0x1B1;
    pub const BIN_MESH: u32 = 0x50E;
    pub const NODE_NAME: u32 = 0x0253_F2FE;
}

/// The chunks whose bodies are chunks.
const CONTAINERS: [u32; 9] = [
    id::EXTENSION,
    id::TEXTURE,
    id::MATERIAL,
    id::MATERIAL_LIST,
    id::FRAME_LIST,
    id::GEOMETRY,
    id::CLUMP,
    id::ATOMIC,
    id::GEOMETRY_LIST,
];
/// From a clump down to a texture's extension there are seven levels.
const DEEPEST_NESTING: usize = 7;
#[derive(Debug, Clone, Copy)]
pub struct Chunk<'a> {
    file: &'a [u8],
    pub id: u32,
    pub version: u32,
    pub declared_size: usize,
    start: usize,
    pub end: usize,
}

impl<'a> Chunk<'a> {
    /// The chunk whose header is at `offset`, cut off at `limit`.
    pub fn at(file: &'a [u8], offset: usize, limit: usize) -> Option<Self> {
        let mut reader = Reader::new(file.get(..limit)?, offset, "chunk");
        let [id, size, stamp]: [u32; 3] = reader.read().ok()?;
        let version = if stamp >> 16 == 0 {
            stamp << 8
        } else {
            (((stamp >> 14) & 0x3FF00) + 0x30000) | ((stamp >> 16) & 0x3F)
        };
        let (start, declared_size) = (reader.offset, size as usize);
        Some(Self {
            file,
            id,
            version,
            declared_size,
            start,
            end: start.saturating_add(declared_size).min(limit),
        })
    }

    pub fn sibling_at(&self, offset: usize) -> Option<Self> {
        Self::at(self.file, offset, self.file.len())
    }

    /// The child whose header is at `offset`.
    ///
    /// A parent may understate its size, so the child may run past it: by at most the parent's own length, which keeps
    /// children that all claim the rest of the file from multiplying the work.
    pub fn inner_at(&self, offset: usize) -> Option<Self> {
        let clamped = Self::at(self.file, offset, self.end)?;
        let farthest = self.file.len().min(self.end + (self.end - self.start));
        let whole = Self::at(self.file, offset, farthest)?;
        Some(if whole.is_cut() { clamped } else { whole })
    }

    /// Where the next chunk starts: at the declared end or, if none starts there, after the last child.
    pub fn next_offset(self) -> usize {
        let mut offset = self.end;
        let mut innermost = self;
        for _ in 0..DEEPEST_NESTING {
            let is_followed = self
                .sibling_at(offset)
                .is_some_and(|next| next.version == self.version);
            if is_followed || !CONTAINERS.contains(&innermost.id) {
                break;
            }
            let first_child = innermost.inner_at(innermost.start);
            let children =
                std::iter::successors(first_child, |child| innermost.inner_at(child.end));
            let Some(last_child) = children.last() else {
                break;
            };
            offset = offset.max(last_child.end);
            innermost = last_child;
        }
        offset
    }

    pub fn is_cut(&self) -> bool {
        self.end - self.start < self.declared_size
    }

    pub fn reader(&self, what: &'static str) -> Reader<'a> {
        Reader::new(
            self.file.get(..self.end).unwrap_or_default(),
            self.start,
            what,
        )
    }

    /// Reads from the body to the end of the file, whatever the declared size.
    pub fn unbounded(&self, what: &'static str) -> Reader<'a> {
        Reader::new(self.file, self.start, what)
    }

    pub fn children(self, id: u32) -> impl Iterator<Item = Self> + use<'a> {
        std::iter::successors(self.inner_at(self.start), move |child| {
            self.inner_at(child.next_offset())
        })
        .filter(move |child| child.id == id)
    }

    pub fn child(self, id: u32) -> Option<Self> {
        self.children(id).next()
    }

    pub fn require(self, id: u32, what: &'static str) -> Result<Self> {
        let detail = "a part of it is missing, or its sizes were falsified to lock the file";
        self.child(id)
            .ok_or_else(|| FormatError::invalid(what, self.start, detail))
    }

    /// The chunk's own fields.
    pub fn fields(self, what: &'static str) -> Result<Reader<'a>> {
        Ok(self.require(id::STRUCT, what)?.reader(what))
    }

    pub fn plugin(self, id: u32) -> Option<Self> {
        self.child(id::EXTENSION)?.child(id)
    }
}
