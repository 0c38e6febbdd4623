//! The motion archive (`.mtar`): a header and a table of clips.
//!
//! In type 1, each clip is a self-contained `.gani`. In type 2, the clips share one layout, and
//! their motion points and events are stored apart from their bodies.

use std::ops::Range;

use binrw::{BinRead, BinWrite};

use super::layout::Layout;
use crate::formats::Result;
use crate::formats::limits::Limit;
use crate::formats::reader::{Reader, u32_at};

pub const PHANTOM_PAIN_VERSION: u32 = 201_403_250;
/// PES has this version too.
pub const GROUND_ZEROES_VERSION: u32 = 201_304_220;
/// Versions are date stamps, and games that we have not seen may use others.
const PLAUSIBLE_VERSIONS: Range<u32> = 201_000_000..203_000_000;

/// The flag of a type 2 archive.
pub const TYPE_2: u16 = 0x1000;
/// The flag of an archive whose common info lists the bones.
pub const HAS_SKELETON_LIST: u16 = 0x4000;

pub const HEADER_SIZE: usize = 32;
const TYPE_1_ROW_SIZE: usize = 16;
const TYPE_2_ROW_SIZE: usize = 32;
/// Type 2 counts sizes in blocks of this many bytes.
pub(super) const BLOCK_SIZE: usize = 16;

/// The start of an archive. It has no magic, since its version may be any date.
#[derive(Debug, Clone, Default, PartialEq, BinRead, BinWrite)]
pub struct Header {
    pub version: u32,
    pub clip_count: u32,
    /// In type 1, this and the next count are only upper bounds.
    pub unit_count: u16,
    pub segment_count: u16,
    pub shader_node_count: u16,
    pub shader_unit_count: u16,
    /// The most motion points in any one clip. It may be 0 although clips have some.
    pub most_motion_points: u16,
    pub flags: u16,
    /// The offset of the common info in type 2.
    pub common_info: u32,
    pub reserved: [u8; 8],
}

/// What both types store about a clip.
#[derive(Debug, Clone, Copy, Default, PartialEq, BinRead, BinWrite)]
pub struct Entry {
    /// The hash of the clip's path.
    pub key: u64,
    /// Where its body starts in the archive.
    pub offset: u32,
    /// In type 1, the size of the body in bytes. In type 2, the low half is that size in blocks,
    /// and the high half the distance in blocks from the body to its motion points, or 0.
    pub size: u32,
}

/// What only type 2 stores about a clip.
#[derive(Debug, Clone, Copy, Default, PartialEq, BinRead, BinWrite)]
pub struct EntryTail {
    /// The size of its motion points, in blocks.
    pub points_size: u16,
    pub shader_fields: [u8; 6],
    /// Where its event set starts in the archive, or 0.
    pub events: u32,
    pub reserved: u32,
}

/// The header and the rows after it. Archives are read and written through this one declaration.
#[derive(BinRead, BinWrite)]
pub(super) struct ClipTable {
    pub header: Header,
    #[br(args { count: header.clip_count as usize, inner: (header.is_type_2(),) })]
    #[bw(args(header.is_type_2()))]
    pub rows: Vec<Row>,
}

/// The row of one clip in the table.
#[derive(Debug, Clone, Copy, PartialEq, BinRead, BinWrite)]
#[brw(import(is_type_2: bool))]
pub struct Row {
    pub entry: Entry,
    #[brw(if(is_type_2))]
    pub tail: EntryTail,
}

/// All of an archive but the bytes of its clips.
#[derive(Debug, Clone, PartialEq)]
pub struct Mtar {
    pub header: Header,
    /// In type 1, each tail is all zeros.
    pub entries: Vec<Row>,
    /// The common info of a type 2 archive, whose clips have no header of their own.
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

    /// The offset just past the last row of the clip table.
    pub fn table_end(&self) -> usize {
        let row_size = if self.is_type_2() {
            TYPE_2_ROW_SIZE
        } else {
            TYPE_1_ROW_SIZE
        };
        HEADER_SIZE + self.clip_count as usize * row_size
    }
}

impl Mtar {
    /// Whether `data` starts with a date from the years of the engine.
    pub fn has_plausible_version(data: &[u8]) -> bool {
        u32_at(data, 0).is_some_and(|version| PLAUSIBLE_VERSIONS.contains(&version))
    }

    /// Reads from the whole file.
    #[cfg(test)]
    pub fn read(data: &[u8]) -> Result<Self> {
        Self::read_start(data, data.len())
    }

    /// Reads from the start of a file of `file_length` bytes.
    ///
    /// It fails as truncated if `data` stops inside the table or the common info.
    pub fn read_start(data: &[u8], file_length: usize) -> Result<Self> {
        // A table that is not all there is refused before any row of it is read.
        let header: Header = Reader::new(data, 0, "archive header").read()?;
        slice(data, &(HEADER_SIZE..header.table_end()), "clip table")?;
        let table: ClipTable = Reader::new(data, 0, "clip table").read()?;

        let layout = if header.is_type_2() {
            Some(Layout::read(data, header.common_info as usize)?)
        } else {
            None
        };
        let archive = Self {
            header,
            boundaries: boundaries(&table, file_length),
            entries: table.rows,
            layout,
        };
        archive.limit_overlap(file_length)?;
        Ok(archive)
    }

    /// Refuses an archive whose clips share so many bytes that a small file could cause much work.
    fn limit_overlap(&self, file_length: usize) -> Result<()> {
        let mut budget = Limit::overlap(file_length).budget();
        for clip in self.extents() {
            let points = clip.points.unwrap_or_default();
            let events = clip.events.unwrap_or_default();
            for part in [clip.body, points, events] {
                // A part outside the file is never read, and spoils only its own clip.
                if part.end <= file_length {
                    budget.spend(part.len())?;
                }
            }
        }
        Ok(())
    }

    /// Where the parts of each clip lie, in the order of the table.
    pub fn extents(&self) -> impl Iterator<Item = Extents> {
        self.entries.iter().map(|row| self.extents_of(row))
    }

    /// Where the parts of one of `entries` lie.
    pub fn extents_of(&self, row: &Row) -> Extents {
        let Row { entry, tail } = row;
        let start = entry.offset as usize;
        if !self.header.is_type_2() {
            return Extents {
                body: start..start + entry.size as usize,
                points: None,
                events: None,
            };
        }

        let body_size = BLOCK_SIZE * (entry.size & 0xFFFF) as usize;
        let points_distance = BLOCK_SIZE * (entry.size >> 16) as usize;
        let points = if points_distance == 0 {
            None
        } else {
            let points_start = start + points_distance;
            Some(points_start..points_start + BLOCK_SIZE * usize::from(tail.points_size))
        };
        let events = match tail.events as usize {
            0 => None,
            // An event set stores no size: it runs to whatever comes next.
            events_start => Some(events_start..self.boundary_from(events_start + 1)),
        };
        Extents {
            body: start..start + body_size,
            points,
            events,
        }
    }

    /// The start of the first body or event set at or after `offset`, or else the end of the file.
    /// An offset past the end is returned as it is.
    pub fn boundary_from(&self, offset: usize) -> usize {
        let index = self.boundaries.partition_point(|&start| start < offset);
        self.boundaries.get(index).copied().unwrap_or(offset)
    }

    /// Whether the keys are in rising order, as the game's binary search needs them.
    pub fn is_sorted(&self) -> bool {
        self.entries.is_sorted_by_key(|row| row.entry.key)
    }
}

/// Works out `Mtar::boundaries`.
fn boundaries(table: &ClipTable, file_length: usize) -> Vec<usize> {
    let after_table = table.header.table_end()..file_length;
    let mut boundaries = Vec::with_capacity(2 * table.rows.len() + 1);
    for row in &table.rows {
        for start in [row.entry.offset as usize, row.tail.events as usize] {
            if after_table.contains(&start) {
                boundaries.push(start);
            }
        }
    }
    boundaries.push(file_length);
    boundaries.sort_unstable();
    boundaries.dedup();
    boundaries
}

/// The bytes of one part of an archive. `what` names the part if it lies outside `data`.
pub fn slice<'a>(data: &'a [u8], range: &Range<usize>, what: &'static str) -> Result<&'a [u8]> {
    Reader::new(data, range.start, what).take(range.len())
}
