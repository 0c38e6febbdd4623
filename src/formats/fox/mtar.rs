//! The motion archive: a header and a table of clips.

use std::ops::Range;

use binrw::{BinRead, BinWrite};

use super::layout::Layout;
use crate::formats::Result;
use crate::formats::limits::Limit;
use crate::formats::reader::{Reader, u32_at};

pub const PHANTOM_PAIN_VERSION: u32 = 201_403_250;
/// Also that of PES.
pub const GROUND_ZEROES_VERSION: u32 = 201_304_220;
pub const TYPE_2: u16 = 0x1000;
pub const HAS_SKELETON_LIST: u16 = 0x4000;
pub const HEADER_SIZE: usize = 32;

#[derive(Debug, Clone, Default, PartialEq, BinRead, BinWrite)]
pub struct Header {
    pub version: u32,
    pub clip_count: u32,
    pub unit_count: u16,
    pub segment_count: u16,
    pub shader_node_count: u16,
    pub shader_unit_count: u16,
    pub most_motion_points: u16,
    pub flags: u16,
    pub common_info: u32,
    pub reserved: [u8; 8],
}

#[derive(Debug, Clone, Copy, Default, PartialEq, BinRead, BinWrite)]
pub struct Entry {
    pub key: u64,
    pub offset: u32,
    /// Type 1: the size in bytes. Type 2: the size and the motion points' offset, as two u16 in units of 16 bytes.
    pub size: u32,
}

/// The second half of a type 2 entry.
#[derive(Debug, Clone, Copy, Default, PartialEq, BinRead, BinWrite)]
pub struct EntryTail {
    pub points_size: u16,
    pub shader_fields: [u8; 6],
    pub events: u32,
    pub reserved: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Mtar {
    pub header: Header,
    pub entries: Vec<(Entry, EntryTail)>,
    /// Present in type 2, whose clips have no header of their own.
    pub layout: Option<Layout>,
    /// Where each body and event set starts, and where the file ends, in rising order.
    boundaries: Vec<usize>,
}

/// Where the parts of one clip lie in the archive. They are not yet checked against its length.
#[derive(Debug, Clone, PartialEq)]
pub struct Extents {
    pub body: Range<usize>,
    pub points: Option<Range<usize>>,
    pub events: Option<Range<usize>>,
}

impl Header {
    pub fn is_type_2(&self) -> bool {
        self.flags & TYPE_2 != 0
    }

    pub fn table_end(&self) -> usize {
        HEADER_SIZE + self.clip_count as usize * if self.is_type_2() { 32 } else { 16 }
    }
}

impl Mtar {
    /// Versions are date stamps, and games that we have not seen may use others.
    pub fn has_plausible_version(data: &[u8]) -> bool {
        u32_at(data, 0).is_some_and(|version| (201_000_000..203_000_000).contains(&version))
    }

    /// From the whole file.
    pub fn read(data: &[u8]) -> Result<Self> {
        Self::read_start(data, data.len())
    }

    /// From the start of a file of `file_length` bytes. It fails as truncated if `data` stops before the clips.
    pub fn read_start(data: &[u8], file_length: usize) -> Result<Self> {
        let header: Header = Reader::new(data, 0, "archive header").read()?;
        let mut table = Reader::new(data, HEADER_SIZE, "clip table");
        let (entries, layout): (Vec<(Entry, EntryTail)>, _) = if header.is_type_2() {
            (
                table.list(header.clip_count, 32)?,
                Some(Layout::read(data, header.common_info as usize)?),
            )
        } else {
            let entries = table.list(header.clip_count, 16)?;
            (
                entries
                    .into_iter()
                    .map(|entry| (entry, EntryTail::default()))
                    .collect(),
                None,
            )
        };
        let starts = entries
            .iter()
            .flat_map(|(entry, tail)| [entry.offset as usize, tail.events as usize]);
        let mut boundaries: Vec<usize> = starts
            .filter(|start| (table.offset..file_length).contains(start))
            .collect();
        boundaries.push(file_length);
        boundaries.sort_unstable();
        boundaries.dedup();

        let archive = Self {
            header,
            entries,
            layout,
            boundaries,
        };
        let mut budget = Limit::overlap(file_length).budget();
        for Extents {
            body,
            points,
            events,
        } in archive.extents()
        {
            let parts = [Some(body), points, events].into_iter().flatten();
            budget.spend(
                parts
                    .filter(|part| part.end <= file_length)
                    .map(|part| part.len())
                    .sum(),
            )?;
        }
        Ok(archive)
    }

    pub fn extents(&self) -> impl Iterator<Item = Extents> {
        self.entries.iter().map(|entry| self.extents_of(entry))
    }

    pub fn extents_of(&self, (entry, tail): &(Entry, EntryTail)) -> Extents {
        let start = entry.offset as usize;
        if !self.header.is_type_2() {
            return Extents {
                body: start..start + entry.size as usize,
                points: None,
                events: None,
            };
        }
        let (size, points) = (
            16 * (entry.size & 0xFFFF) as usize,
            16 * (entry.size >> 16) as usize,
        );
        let events = tail.events as usize;
        Extents {
            body: start..start + size,
            points: (points > 0)
                .then(|| start + points..start + points + 16 * usize::from(tail.points_size)),
            // An event set stores no size: it runs to whatever comes next.
            events: (events > 0).then(|| events..self.boundary_from(events + 1)),
        }
    }

    /// The start of the first body or event set at or after `offset`, else the end of the file.
    pub fn boundary_from(&self, offset: usize) -> usize {
        self.boundaries
            .get(self.boundaries.partition_point(|&start| start < offset))
            .copied()
            .unwrap_or(offset)
    }

    /// The game finds clips by binary search.
    pub fn is_sorted(&self) -> bool {
        self.entries.is_sorted_by_key(|(entry, _)| entry.key)
    }
}

pub fn slice<'a>(data: &'a [u8], range: &Range<usize>, what: &'static str) -> Result<&'a [u8]> {
    Reader::new(data, range.start, what).take(range.len())
}
