//! The package (`.fpk`, `.fpkd`): a flat, uncompressed list of files.

use std::ops::Range;

use binrw::BinRead;

use crate::formats::limits::Limit;
use crate::formats::reader::{Reader, terminated_text};
use crate::formats::{FormatError, Result};

pub const MAGIC: &[u8] = b"foxfpk";
const LONGEST_PATH: usize = 512;

#[derive(BinRead)]
struct Header {
    #[br(pad_before = 36, pad_after = 8)]
    entry_count: u32,
}

#[derive(BinRead)]
struct Entry {
    offset: u64,
    size: u64,
    path: u64,
    path_length: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Member {
    /// Untrusted, and in Ground Zeroes perhaps scrambled.
    pub path: String,
    /// An error if the member lies outside the package.
    pub extent: Result<Range<usize>>,
}

/// From the start of a package of `file_length` bytes. It fails as truncated if `data` stops before the last path.
pub fn read_start(data: &[u8], file_length: usize) -> Result<Vec<Member>> {
    let start = Reader::new(data, 0, "package table");
    let mut reader = start;
    let header: Header = reader.read()?;
    let mut budget = Limit::overlap(file_length).budget();
    let mut members = Vec::new();
    for entry in reader.list::<Entry>(header.entry_count, 48)? {
        let path_length = entry.path_length.min(LONGEST_PATH as u64);
        let path = terminated_text(start.ahead(entry.path, "member path").take(path_length)?);
        let extent = match entry.offset.checked_add(entry.size) {
            Some(end) if end <= file_length as u64 => Ok(entry.offset as usize..end as usize),
            _ => Err(FormatError::Truncated {
                what: "member",
                offset: entry.offset as usize,
                length: file_length,
            }),
        };
        budget.spend(extent.as_ref().map_or(0, Range::len))?;
        members.push(Member { path, extent });
    }
    Ok(members)
}
