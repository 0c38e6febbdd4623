//! The container that skeletons, meshes and clips share: a table of typed, numbered chunks.

use std::collections::HashMap;
use std::ops::Range;

use binrw::BinRead;

use crate::formats::limits::{self, Limit};
use crate::formats::reader::Reader;
use crate::formats::{Damage, FormatError, Result};

pub const MESH: u32 = 0x1000;
pub const NODE: u32 = 0x100B;
pub const CONTROLLER: u32 = 0x100D;
pub const TIMING: u32 = 0x100E;
pub const COMPILED_BONES: u32 = 0x2000;
pub const MOTION_PARAMETERS: u32 = 0x3002;

/// Node matrices and uncompressed keys are in centimetres.
pub const METRES_PER_CENTIMETRE: f32 = 0.01;

const MAGIC: &[u8] = b"CrCh";
const OLD_MAGIC: &[u8] = b"CryTek\0";
const BIG_ENDIAN: u32 = 1 << 31;
/// In the old versions, most chunks start with a copy of their entry.
const ENTRY_COPY: usize = 16;

/// One entry of the table.
#[derive(Debug, Clone)]
pub struct Chunk {
    pub kind: u32,
    pub version: u32,
    id: i32,
    /// Where its body lies in the file. The file may be shorter.
    pub body: Range<usize>,
}

/// A file whose table has been read.
#[derive(Debug)]
pub struct ChunkFile<'a> {
    data: &'a [u8],
    chunks: Vec<Chunk>,
    position_of_id: HashMap<i32, usize>,
}

#[derive(BinRead)]
struct Header {
    #[br(pad_before = 8)]
    count: u32,
    table: u32,
}

#[derive(BinRead)]
struct Entry {
    kind: u16,
    version: u16,
    id: i32,
    size: u32,
    offset: u32,
}

#[derive(BinRead)]
struct OldHeader {
    #[br(pad_before = 12)]
    version: u32,
    table: u32,
}

#[derive(BinRead)]
struct OldEntry {
    kind: u32,
    version: u32,
    offset: u32,
    id: i32,
}

/// Tells whether a file that starts with `head` is a chunk file.
pub fn recognises(head: &[u8]) -> bool {
    head.starts_with(MAGIC) || head.starts_with(OLD_MAGIC)
}

impl<'a> ChunkFile<'a> {
    pub fn read(data: &'a [u8]) -> Result<Self> {
        let chunks = if data.starts_with(MAGIC) {
            read_table(data)?
        } else if data.starts_with(OLD_MAGIC) {
            read_old_table(data)?
        } else {
            let header = Reader::new(data, 0, "header");
            let found = header.peek()?;
            return Err(header.damaged(Damage::WrongMagic { found }));
        };
        let mut covered = Limit::overlap(data.len()).budget();
        let mut position_of_id = HashMap::new();
        for (position, chunk) in chunks.iter().enumerate() {
            if chunk.version & BIG_ENDIAN != 0 {
                let cause = "it is big-endian, as on consoles. Open the PC version of the file";
                return Err(FormatError::Unsupported(cause.into()));
            }
            covered.spend(chunk.body.len().min(data.len()))?;
            position_of_id.entry(chunk.id).or_insert(position);
        }
        Ok(Self {
            data,
            chunks,
            position_of_id,
        })
    }

    pub fn of_kind(&self, kind: u32) -> impl Iterator<Item = &Chunk> {
        self.chunks.iter().filter(move |chunk| chunk.kind == kind)
    }

    pub fn first(&self, kind: u32) -> Option<&Chunk> {
        self.of_kind(kind).next()
    }

    /// Returns the chunk that another refers to by `id`, if it is of that `kind`.
    pub fn find(&self, id: i32, kind: u32) -> Option<&Chunk> {
        let chunk = self.chunks.get(*self.position_of_id.get(&id)?)?;
        if id > 0 && chunk.kind == kind {
            Some(chunk)
        } else {
            None
        }
    }

    /// Returns a reader at the start of a chunk's body, which cannot read past its end.
    pub fn body(&self, chunk: &Chunk, what: &'static str) -> Result<Reader<'a>> {
        match self.data.get(..chunk.body.end) {
            Some(data) => Ok(Reader::new(data, chunk.body.start, what)),
            None => Err(Reader::new(self.data, chunk.body.start, what).truncated()),
        }
    }
}

impl Chunk {
    pub fn id(&self) -> i32 {
        self.id
    }

    /// Makes the error for a version of the chunk that is not read. `what` names its kind.
    pub fn unknown_version(&self, what: &str) -> FormatError {
        let Self { id, version, .. } = self;
        FormatError::Unsupported(format!(
            "its {what} (chunk {id}) has version {version:#x}, which is not read"
        ))
    }
}

fn read_table(data: &[u8]) -> Result<Vec<Chunk>> {
    let header: Header = Reader::new(data, 0, "header").read()?;
    let count = limits::ARCHIVE_ENTRIES.check(header.count)?;
    let mut table = Reader::new(data, header.table as usize, "chunk table");
    let mut chunks = Vec::new();
    for entry in table.list::<Entry>(count, 16)? {
        let start = entry.offset as usize;
        let big_endian = (u32::from(entry.version) << 16) & BIG_ENDIAN;
        chunks.push(Chunk {
            kind: entry.kind.into(),
            version: u32::from(entry.version) | big_endian,
            id: entry.id,
            body: start..start.saturating_add(entry.size as usize),
        });
    }
    Ok(chunks)
}

fn read_old_table(data: &[u8]) -> Result<Vec<Chunk>> {
    let start = Reader::new(data, 0, "header");
    let header: OldHeader = start.peek()?;
    let mut table = Reader::new(data, header.table as usize, "chunk table");
    let count = limits::ARCHIVE_ENTRIES.check(table.read::<u32>()?)?;
    let mut chunks = Vec::new();
    match header.version {
        0x745 => {
            for (entry, size) in table.list::<(OldEntry, u32)>(count, 20)? {
                let end = (entry.offset as usize).saturating_add(size as usize);
                chunks.push(entry.chunk(end));
            }
        }
        // This version stores no sizes, so a chunk ends where the next thing starts.
        0x744 => {
            let entries: Vec<OldEntry> = table.list(count, 16)?;
            let mut starts: Vec<u32> = entries.iter().map(|entry| entry.offset).collect();
            starts.push(header.table);
            starts.sort_unstable();
            for entry in entries {
                let next = starts.partition_point(|start| *start <= entry.offset);
                chunks.push(match starts.get(next) {
                    Some(&end) => entry.chunk(end as usize),
                    None => entry.chunk(data.len()),
                });
            }
        }
        value => {
            return Err(start.damaged(Damage::BadValue {
                field: "version",
                value,
                expected: "0x744 or 0x745",
            }));
        }
    }
    Ok(chunks)
}

impl OldEntry {
    fn chunk(&self, end: usize) -> Chunk {
        let number = self.kind & 0xFFFF;
        let kind = match self.kind >> 16 {
            0xCCCC => 0x1000 + number,
            0xACDC => 0x2000 + number,
            0xAAFC => 0x3000 + number,
            _ => self.kind,
        };
        let lacks_copy = matches!(
            (kind, self.version),
            (0x1013, _) | (CONTROLLER, 0x827) | (0x1005, 0x745) | (0x1011 | 0x1012, 1)
        );
        let mut start = self.offset as usize;
        if !lacks_copy {
            start = start.saturating_add(ENTRY_COPY);
        }
        Chunk {
            kind,
            version: self.version,
            id: self.id,
            body: start..end,
        }
    }
}
