//! The chunk stream. The engine reads fields in order, so real files misstate sizes and only
//! missing data is an error.
//!
//! That is why the tree of chunks is walked by hand, and binrw declares only what is inside each.

use binrw::BinRead;

use crate::formats::reader::Reader;
use crate::formats::{FormatError, Result};

const HEADER_SIZE: usize = 12;

/// The numbers that say what a chunk holds.
pub mod id {
    pub const STRUCT: u32 = 0x01;
    pub const STRING: u32 = 0x02;
    pub const EXTENSION: u32 = 0x03;
    pub const TEXTURE: u32 = 0x06;
    pub const MATERIAL: u32 = 0x07;
    pub const MATERIAL_LIST: u32 = 0x08;
    pub const WORLD: u32 = 0x0B;
    pub const FRAME_LIST: u32 = 0x0E;
    pub const GEOMETRY: u32 = 0x0F;
    pub const CLUMP: u32 = 0x10;
    pub const ATOMIC: u32 = 0x14;
    pub const TEXTURE_DICTIONARY: u32 = 0x16;
    pub const GEOMETRY_LIST: u32 = 0x1A;
    pub const ANIMATION: u32 = 0x1B;
    pub const PORTABLE_TEXTURE_DICTIONARY: u32 = 0x23;
    pub const TABLE_OF_CONTENTS: u32 = 0x24;
    pub const GROUP_START: u32 = 0x29;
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

/// What every chunk starts with.
#[derive(BinRead)]
struct Header {
    id: u32,
    /// The size of the body, which follows.
    size: u32,
    #[br(map = version_of_stamp)]
    version: u32,
}

/// A chunk whose header has been read.
#[derive(Debug, Clone, Copy)]
pub struct Chunk<'a> {
    file: &'a [u8],
    pub id: u32,
    /// The version of the engine that wrote it, such as 0x36003 for 3.6.0.3.
    pub version: u32,
    pub declared_size: usize,
    /// Where its body starts in the file.
    start: usize,
    /// Where its body ends in the file. That is short of the declared size if the chunk is cut.
    pub end: usize,
}

impl<'a> Chunk<'a> {
    /// The chunk whose header is at `offset`, cut off at `limit`.
    pub fn at(file: &'a [u8], offset: usize, limit: usize) -> Option<Self> {
        let mut reader = Reader::new(file.get(..limit)?, offset, "chunk");
        // Every list of chunks ends here, and binrw would allocate for its error.
        reader.require_length(HEADER_SIZE).ok()?;
        let header: Header = reader.read().ok()?;
        let start = reader.offset;
        let declared_size = header.size as usize;
        Some(Self {
            file,
            id: header.id,
            version: header.version,
            declared_size,
            start,
            end: start.saturating_add(declared_size).min(limit),
        })
    }

    /// The chunk whose header is at `offset`, anywhere in the same file.
    pub fn sibling_at(&self, offset: usize) -> Option<Self> {
        Self::at(self.file, offset, self.file.len())
    }

    /// Whether a chunk really starts at `offset`. Other bytes are unlikely to spell this version.
    pub fn has_sibling_at(&self, offset: usize) -> bool {
        self.sibling_at(offset)
            .is_some_and(|next| next.version == self.version)
    }

    /// The child whose header is at `offset`.
    ///
    /// A parent may understate its size, so the child may run past it. It may do so by at most the
    /// parent's own length, which keeps children that all claim the rest of the file from
    /// multiplying the work.
    pub fn child_at(&self, offset: usize) -> Option<Self> {
        let clamped = Self::at(self.file, offset, self.end)?;
        let farthest = self.file.len().min(self.end + self.length());
        let whole = Self::at(self.file, offset, farthest)?;
        Some(if whole.is_cut() { clamped } else { whole })
    }

    /// Where the next chunk starts: at the declared end or, if none starts there, after the last
    /// child, or after the last child of that.
    pub fn next_offset(self) -> usize {
        let mut offset = self.end;
        let mut innermost = self;
        for _ in 0..DEEPEST_NESTING {
            if self.has_sibling_at(offset) || !CONTAINERS.contains(&innermost.id) {
                break;
            }
            let Some(last_child) = innermost.last_child() else {
                break;
            };
            offset = offset.max(last_child.end);
            innermost = last_child;
        }
        offset
    }

    /// The last child, going by declared sizes alone.
    fn last_child(&self) -> Option<Self> {
        let mut child = self.child_at(self.start)?;
        while let Some(next) = self.child_at(child.end) {
            child = next;
        }
        Some(child)
    }

    fn length(&self) -> usize {
        self.end - self.start
    }

    /// Whether the file or the parent ends before the declared size is reached.
    pub fn is_cut(&self) -> bool {
        self.length() < self.declared_size
    }

    /// A reader of the body, which stops at its end.
    pub fn reader(&self, what: &'static str) -> Reader<'a> {
        let up_to_end = self.file.get(..self.end).unwrap_or_default();
        Reader::new(up_to_end, self.start, what)
    }

    /// A reader from the body to the end of the file, whatever the declared size.
    pub fn unbounded(&self, what: &'static str) -> Reader<'a> {
        Reader::new(self.file, self.start, what)
    }

    /// The children with that id, in order.
    pub fn children(self, id: u32) -> impl Iterator<Item = Self> + use<'a> {
        let first = self.child_at(self.start);
        let all = std::iter::successors(first, move |child| self.child_at(child.next_offset()));
        all.filter(move |child| child.id == id)
    }

    /// The first child with that id.
    pub fn child(self, id: u32) -> Option<Self> {
        self.children(id).next()
    }

    /// The first child with that id, which must be there. `what` names this chunk in the error.
    pub fn require(self, id: u32, what: &'static str) -> Result<Self> {
        let detail = "a part of it is missing, or its sizes were falsified to lock the file";
        self.child(id)
            .ok_or_else(|| FormatError::invalid(what, self.start, detail))
    }

    /// A reader of a container's own fields, which are in its first struct chunk.
    pub fn fields(self, what: &'static str) -> Result<Reader<'a>> {
        Ok(self.require(id::STRUCT, what)?.reader(what))
    }

    /// The optional chunk with that id in a container's extension.
    pub fn plugin(self, id: u32) -> Option<Self> {
        self.child(id::EXTENSION)?.child(id)
    }
}

/// Unpacks the version from a chunk's stamp, and drops the build number.
fn version_of_stamp(stamp: u32) -> u32 {
    let packed = stamp >> 16;
    if packed == 0 {
        // Old files store the first three digits as they are.
        return stamp << 8;
    }
    let first_digits = 0x30000 + (packed >> 6 << 8);
    let revision = packed & 0x3F;
    first_digits | revision
}
