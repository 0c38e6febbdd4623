//! The package (`.fpk`, `.fpkd`): a flat, uncompressed list of files.

use std::io::SeekFrom;
use std::ops::Range;

use binrw::binread;

use crate::formats::limits::Limit;
use crate::formats::reader::Reader;
use crate::formats::{FormatError, Result, fields};

pub const MAGIC: &[u8] = b"foxfpk";
const LONGEST_PATH: u64 = 512;

/// The header and the entries, with which a package starts.
#[binread]
#[br(magic = b"foxfpk")]
struct Directory {
    #[br(temp, pad_before = 30, pad_after = 8)]
    entry_count: u32,
    #[br(count = entry_count)]
    entries: Vec<Entry>,
}

/// A member as stored. Both of its offsets count from the start of the package.
#[binread]
struct Entry {
    offset: u64,
    size: u64,
    #[br(temp)]
    path_offset: u64,
    #[br(temp)]
    path_length: u64,
    path_digest: [u8; 16],
    #[br(seek_before = SeekFrom::Start(path_offset), restore_position)]
    #[br(parse_with = fields::text, args(path_length.min(LONGEST_PATH)))]
    path: String,
}

/// A file in a package.
#[derive(Debug, Clone, PartialEq)]
pub struct Member {
    /// Its game path, which is untrusted, and in Ground Zeroes perhaps scrambled.
    pub path: String,
    /// The MD5 of its true path.
    pub path_digest: [u8; 16],
    /// Where its bytes are, or an error if that is outside the package.
    pub extent: Result<Range<usize>>,
}

impl Entry {
    fn extent(&self, file_length: usize) -> Result<Range<usize>> {
        match self.offset.checked_add(self.size) {
            Some(end) if end <= file_length as u64 => Ok(self.offset as usize..end as usize),
            _ => Err(FormatError::Truncated {
                what: "member",
                offset: self.offset as usize,
                length: file_length,
            }),
        }
    }
}

/// Lists the members from the start of a package of `file_length` bytes.
///
/// It fails as truncated if `data` stops before the end of the last path.
pub fn read_start(data: &[u8], file_length: usize) -> Result<Vec<Member>> {
    let directory: Directory = Reader::new(data, 0, "package table").read()?;
    let mut budget = Limit::overlap(file_length).budget();
    let mut members = Vec::with_capacity(directory.entries.len());
    for entry in directory.entries {
        let extent = entry.extent(file_length);
        if let Ok(extent) = &extent {
            budget.spend(extent.len())?;
        }
        members.push(Member {
            path: entry.path,
            path_digest: entry.path_digest,
            extent,
        });
    }
    Ok(members)
}
