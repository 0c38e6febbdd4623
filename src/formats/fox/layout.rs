//! What the clips of a type 2 archive share (the "common info"), and the headerless clip body that depends on it.

use binrw::BinRead;

use super::tracks::{LOOPS, TrackTable};
use crate::formats::reader::Reader;
use crate::formats::{FormatError, Result};

pub const LAYOUT_NODE: u32 = 0x4FBD_AAEF;
pub const POINT_PARENTS_NODE: u32 = 0x3B9A_7784;
pub const SKELETON_NODE: u32 = 0x91E4_534B;
const NODE_HEADER: usize = 16;
/// Three kinds of node are known; a longer list is a damaged one.
const MOST_NODES: usize = 16;

#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    /// Only names, segment types, the rig flag and the ticks count; the rest is left over from some clip.
    pub table: TrackTable,
    /// Motion point and parent bone.
    pub point_parents: Vec<[u32; 2]>,
    /// Every node as stored: its name and payload.
    pub nodes: Vec<(u32, Vec<u8>)>,
}

#[derive(BinRead)]
struct NodeHeader {
    name: u32,
    size: u32,
    #[br(pad_after = 4)]
    next: u32,
}

#[derive(BinRead)]
struct BodyHeader {
    frames: u32,
    #[br(pad_before = 1, pad_after = 2)]
    parameter_count: u8,
}

impl Layout {
    pub fn read(data: &[u8], offset: usize) -> Result<Self> {
        let mut nodes = Vec::new();
        read_nodes(data, offset, &mut nodes)?;
        Self::from_nodes(nodes, offset)
    }

    /// From MtarTool's `.trk` and `.chnk`. Each is cut at a guessed length, so a list that breaks off is no error.
    pub fn read_unpacked(trk: &[u8], chnk: &[u8]) -> Result<Self> {
        let mut nodes = Vec::new();
        let outcome = read_nodes(trk, 0, &mut nodes);
        if nodes.is_empty() {
            outcome?;
        }
        nodes.truncate(1);
        read_nodes(chnk, 0, &mut nodes).ok();
        Self::from_nodes(nodes, 0)
    }

    fn from_nodes(nodes: Vec<(u32, Vec<u8>)>, offset: usize) -> Result<Self> {
        let payload = |name: u32| {
            nodes
                .iter()
                .find(|node| node.0 == name)
                .map(|node| node.1.as_slice())
        };
        let table = payload(LAYOUT_NODE)
            .ok_or_else(|| FormatError::invalid("common info", offset, "it has no track layout"))?;
        let parents = payload(POINT_PARENTS_NODE)
            .map(|list| Reader::new(list, 0, "motion point list").counted_list(8));
        Ok(Self {
            table: TrackTable::read(table, 0)?,
            point_parents: parents.transpose()?.unwrap_or_default(),
            nodes,
        })
    }

    /// Adds the motion points that only `other` knows.
    pub fn adopt_points(&mut self, other: &Self) {
        let known = self.point_parents.clone();
        self.point_parents.extend(
            other
                .point_parents
                .iter()
                .filter(|new| known.iter().all(|old| old[0] != new[0])),
        );
        if self.point_parents.len() > known.len() {
            let words =
                std::iter::once(self.point_parents.len() as u32).chain(self.point_parents.concat());
            self.nodes.retain(|node| node.0 != POINT_PARENTS_NODE);
            self.nodes.push((
                POINT_PARENTS_NODE,
                words.flat_map(u32::to_le_bytes).collect(),
            ));
        }
    }

    /// The nodes as a linked list, each in its own piece.
    pub fn node_bytes(&self) -> Vec<Vec<u8>> {
        let write = |(index, (name, payload)): (usize, &(u32, Vec<u8>))| {
            let length = (NODE_HEADER + payload.len()).next_multiple_of(16);
            let next = if index + 1 < self.nodes.len() {
                length
            } else {
                0
            };
            let mut bytes = [*name, payload.len() as u32, next as u32, 0]
                .map(u32::to_le_bytes)
                .concat();
            bytes.extend(payload);
            bytes.resize(length, 0);
            bytes
        };
        self.nodes.iter().enumerate().map(write).collect()
    }

    /// A body's frame count and whether it loops, without building its table.
    pub fn peek(&self, body: &[u8]) -> Result<(u32, bool)> {
        let (frames, flags, _) = self.body_header(body)?;
        Ok((
            frames,
            flags.first().is_some_and(|flags| flags & LOOPS != 0),
        ))
    }

    /// The layout's table, with the length, flags, bit sizes and streams of one clip.
    pub fn table_of(&self, body: &[u8]) -> Result<TrackTable> {
        let (frames, flags, mut words) = self.body_header(body)?;
        let mut table = TrackTable {
            frames,
            ..self.table.clone()
        };
        for (unit, flags) in table.units.iter_mut().zip(flags) {
            unit.flags = *flags;
            for segment in &mut unit.segments {
                let start = words.offset;
                let word: u32 = words.read()?;
                segment.bits = word as u8;
                segment.stream = (word >> 8 != 0).then_some(start + (word >> 8) as usize);
            }
        }
        Ok(table)
    }

    /// Whether a loose body was made for this layout: its first stream then follows the segment words.
    pub fn fits(&self, body: &[u8]) -> bool {
        let (Ok((_, _, words)), Ok(table)) = (self.body_header(body), self.table_of(body)) else {
            return false;
        };
        let expected = words.offset + 4 * table.segments().count() + 16;
        let first = table.segments().filter_map(|segment| segment.stream).min();
        first.is_none_or(|first| first == expected || first == expected.next_multiple_of(16))
    }

    fn body_header<'a>(&self, body: &'a [u8]) -> Result<(u32, &'a [u8], Reader<'a>)> {
        let mut reader = Reader::new(body, 0, "clip header");
        let header: BodyHeader = reader.read()?;
        reader.take(8 * usize::from(header.parameter_count))?;
        let flags = reader.take(self.table.units.len())?;
        reader.offset = reader.offset.next_multiple_of(4);
        Ok((header.frames, flags, reader))
    }
}

fn read_nodes(data: &[u8], offset: usize, nodes: &mut Vec<(u32, Vec<u8>)>) -> Result<()> {
    let mut start = Reader::new(data, offset, "common info");
    while nodes.len() < MOST_NODES {
        let mut reader = start;
        let header: NodeHeader = reader.read()?;
        nodes.push((header.name, reader.take(header.size)?.to_vec()));
        if header.next == 0 {
            return Ok(());
        }
        start = start.ahead(header.next, "common info");
    }
    Err(start.invalid("its list does not end"))
}
