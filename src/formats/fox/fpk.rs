//! The package (`.fpk`, `.fpkd`): a flat, uncompressed list of files.

use std::ops::Range;

use binrw::BinRead;

use crate::formats::Result;
use crate::formats::limits::Limit;
use crate::formats::reader::Reader;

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

pub fn read(data: &[u8]) -> Result<Vec<Member>> {
    let start = Reader::new(data, 0, "package table");
    let mut reader = start;
    let header: Header = reader.read()?;
    let mut budget = Limit::overlap(data.len()).budget();
    let members = reader
        .list::<Entry>(header.entry_count, 48)?
        .into_iter()
        .map(|entry| {
            let path = start
                .ahead(entry.path, "member path")
                .text(entry.path_length.min(LONGEST_PATH as u64) as usize)?;
            let mut content = start.ahead(entry.offset, "member");
            let extent = content
                .take(entry.size)
                .map(|bytes| content.offset - bytes.len()..content.offset);
            budget.spend(extent.as_ref().map_or(0, Range::len))?;
            Ok(Member { path, extent })
        });
    members.collect()
}
