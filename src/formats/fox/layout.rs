//! What the clips of a type 2 archive share (the "common info"), and the headerless clip body that
//! depends on it.

use binrw::{binread, binrw};

use super::tracks::{LOOPS, TrackTable};
use crate::formats::reader::Reader;
use crate::formats::writer::to_bytes;
use crate::formats::{FormatError, Result, fields};

// These are the hashes of the nodes' names.
pub const LAYOUT_NODE: u32 = 0x4FBD_AAEF;
pub const POINT_PARENTS_NODE: u32 = 0x3B9A_7784;
pub const SKELETON_NODE: u32 = 0x91E4_534B;

const NODE_HEADER_SIZE: usize = 16;
const NODE_ALIGNMENT: usize = 16;
/// Three kinds of node are known; a longer list is a damaged one.
const MOST_NODES: usize = 16;

/// The hashes of `SLOPE_ANGLE` and `SLOPE_DIR`.
pub(super) const SLOPE_PARAMETERS: [u32; 2] = [0x0219_22A7, 0xCC39_A1F6];

const PARAMETER_SIZE: u32 = 8;
pub(super) const SEGMENT_WORD_SIZE: usize = 4;
/// So many zero bytes lie between the segment words of a body and its first stream.
pub(super) const GAP_BEFORE_STREAMS: usize = 16;
/// Some tools round the start of the first stream up to a multiple of this.
const REPACKED_STREAM_ALIGNMENT: usize = 16;

/// The common info of a type 2 archive.
#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    /// Only its names, segment types, rig flag and ticks count. The rest is left over from some
    /// clip.
    pub table: TrackTable,
    pub point_parents: Vec<PointParent>,
    /// Every node, as stored.
    pub nodes: Vec<LayoutNode>,
}

/// A motion point and the bone that it hangs from, each as the hash of its name.
#[binrw]
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PointParent {
    pub point: u32,
    pub parent: u32,
}

/// A number that describes a whole clip.
#[binrw]
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Parameter {
    /// The hash of its name.
    pub name: u32,
    pub value: f32,
}

/// A node of the common info, without its link to the next.
#[derive(Debug, Clone, PartialEq)]
pub struct LayoutNode {
    /// The hash of its name.
    pub name: u32,
    pub payload: Vec<u8>,
}

/// The stored bytes of a clip. Parts that it lacks are empty.
#[derive(Debug, Clone, Copy, Default)]
pub struct Parts<'a> {
    pub body: &'a [u8],
    pub points: &'a [u8],
    pub events: &'a [u8],
}

/// What the start of a body tells about its clip.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BodySummary {
    pub frames: u32,
    pub loops: bool,
}

/// A node of the common info, which is a linked list.
#[binrw]
struct Node {
    name: u32,
    #[br(temp)]
    #[bw(calc = payload.len() as u32)]
    size: u32,
    /// The distance from this node to the next, or 0 in the last.
    #[brw(pad_after = 4)]
    next: u32,
    #[br(parse_with = fields::bytes, args(size.into()))]
    #[bw(align_after = NODE_ALIGNMENT)]
    payload: Vec<u8>,
}

/// The payload of `POINT_PARENTS_NODE`.
#[binrw]
struct PointParents {
    #[br(temp)]
    #[bw(calc = pairs.len() as u32)]
    pair_count: u32,
    #[br(count = pair_count)]
    pairs: Vec<PointParent>,
}

/// The part of a body that can be read without the layout. The parameters are skipped.
#[binread]
struct BodyHeader {
    frames: u32,
    #[br(temp, pad_before = 1, pad_after = 2)]
    parameter_count: u8,
    #[br(temp, pad_after = PARAMETER_SIZE * u32::from(parameter_count))]
    _parameters: (),
}

/// The start of a body, read for its parameters.
#[binread]
struct BodyParameters {
    #[br(temp, pad_before = 5, pad_after = 2)]
    parameter_count: u8,
    #[br(count = parameter_count)]
    parameters: Vec<Parameter>,
}

/// What a body stores for each segment of the layout.
#[binread]
struct SegmentWord {
    #[br(temp, parse_with = fields::position)]
    start: u64,
    bits: u8,
    #[br(parse_with = binrw::helpers::read_u24)]
    #[br(map = |distance: u32| fields::link(start, distance as i32))]
    stream: Option<usize>,
}

/// A body that has been read as far as its segment words. Listing a clip takes no more than this,
/// so it allocates nothing.
struct BodyStart<'a> {
    frames: u32,
    unit_flags: &'a [u8],
    segment_words: Reader<'a>,
}

impl Parameter {
    /// Reads those of a headerless body.
    pub fn read_all(body: &[u8]) -> Result<Vec<Self>> {
        let start: BodyParameters = Reader::new(body, 0, "clip header").read()?;
        Ok(start.parameters)
    }

    /// Whether it only says that the ground is level, which a headerless body leaves unsaid.
    pub fn is_level_slope(&self) -> bool {
        SLOPE_PARAMETERS.contains(&self.name) && self.value == 0.0
    }
}

impl Layout {
    /// Reads the list of nodes that starts at `offset` in an archive.
    pub fn read(data: &[u8], offset: usize) -> Result<Self> {
        let mut nodes = Vec::new();
        read_nodes(data, offset, &mut nodes)?;
        Self::from_nodes(nodes, offset)
    }

    /// Reads MtarTool's `.trk`, which holds the first node, and `.chnk`, which holds the others.
    ///
    /// Each is cut at a guessed length, so a list that breaks off is no error.
    pub fn read_unpacked(trk: &[u8], chnk: &[u8]) -> Result<Self> {
        let first: Node = Reader::new(trk, 0, "common info").read()?;
        let mut nodes = vec![first];
        read_nodes(chnk, 0, &mut nodes).ok();
        Self::from_nodes(nodes, 0)
    }

    /// Reads the payloads of the nodes. `offset` is only for error messages.
    fn from_nodes(nodes: Vec<Node>, offset: usize) -> Result<Self> {
        let find = |name: u32| nodes.iter().find(|node| node.name == name);
        let Some(layout_node) = find(LAYOUT_NODE) else {
            let detail = "it has no track layout";
            return Err(FormatError::invalid("common info", offset, detail));
        };
        let table = TrackTable::read(&layout_node.payload, 0)?;

        let mut point_parents = Vec::new();
        if let Some(node) = find(POINT_PARENTS_NODE) {
            let list: PointParents = Reader::new(&node.payload, 0, "motion point list").read()?;
            point_parents = list.pairs;
        }
        let nodes = nodes.into_iter().map(|node| LayoutNode {
            name: node.name,
            payload: node.payload,
        });
        Ok(Self {
            table,
            point_parents,
            nodes: nodes.collect(),
        })
    }

    /// The hash of the bone that a motion point hangs from, if the layout lists the point.
    pub fn parent_of(&self, point: u32) -> Option<u32> {
        let pair = self.point_parents.iter().find(|pair| pair.point == point)?;
        Some(pair.parent)
    }

    /// Adds those of `points` that it does not list yet.
    pub fn adopt_points(&mut self, points: &[PointParent]) {
        let mut pairs = self.point_parents.clone();
        for pair in points {
            if self.parent_of(pair.point).is_none() {
                pairs.push(*pair);
            }
        }
        if pairs.len() == self.point_parents.len() {
            return;
        }
        let list = PointParents { pairs };
        self.nodes.retain(|node| node.name != POINT_PARENTS_NODE);
        self.nodes.push(LayoutNode {
            name: POINT_PARENTS_NODE,
            payload: to_bytes(&list),
        });
        self.point_parents = list.pairs;
    }

    /// Writes each node by itself. Joined in order, they are the common info of an archive.
    pub fn node_bytes(&self) -> Vec<Vec<u8>> {
        let mut written = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let is_last = index + 1 == self.nodes.len();
            let length = (NODE_HEADER_SIZE + node.payload.len()).next_multiple_of(NODE_ALIGNMENT);
            written.push(to_bytes(&Node {
                name: node.name,
                next: if is_last { 0 } else { length as u32 },
                payload: node.payload.clone(),
            }));
        }
        written
    }

    /// Reads a body's frame count and whether it loops, without building its table.
    pub fn peek(&self, body: &[u8]) -> Result<BodySummary> {
        let start = self.body_start(body)?;
        let first_flags = start.unit_flags.first().unwrap_or(&0);
        Ok(BodySummary {
            frames: start.frames,
            loops: first_flags & LOOPS != 0,
        })
    }

    /// The layout's table, with the length, flags, bit sizes and streams of one clip.
    pub fn table_of(&self, body: &[u8]) -> Result<TrackTable> {
        let mut start = self.body_start(body)?;
        let mut table = self.table.clone();
        table.frames = start.frames;
        for (unit, flags) in table.units.iter_mut().zip(start.unit_flags) {
            unit.flags = *flags;
            for segment in &mut unit.segments {
                let word: SegmentWord = start.segment_words.read()?;
                segment.bits = word.bits;
                segment.stream = word.stream;
            }
        }
        Ok(table)
    }

    /// Whether a loose body was made for this layout: its first stream then follows the segment
    /// words.
    pub fn fits(&self, body: &[u8]) -> bool {
        let Ok(start) = self.body_start(body) else {
            return false;
        };
        let Ok(table) = self.table_of(body) else {
            return false;
        };
        let Some(first_stream) = table.segments().filter_map(|segment| segment.stream).min() else {
            return true;
        };
        let words_end = start.segment_words.offset + SEGMENT_WORD_SIZE * table.segments().count();
        let expected = words_end + GAP_BEFORE_STREAMS;
        first_stream == expected
            || first_stream == expected.next_multiple_of(REPACKED_STREAM_ALIGNMENT)
    }

    fn body_start<'a>(&self, body: &'a [u8]) -> Result<BodyStart<'a>> {
        let mut reader = Reader::new(body, 0, "clip header");
        let header: BodyHeader = reader.read()?;
        let unit_flags = reader.take(self.table.units.len())?;
        reader.offset = reader.offset.next_multiple_of(SEGMENT_WORD_SIZE);
        Ok(BodyStart {
            frames: header.frames,
            unit_flags,
            segment_words: reader,
        })
    }
}

/// Adds the list at `offset` to `nodes`. On an error, the nodes before it have been added.
fn read_nodes(data: &[u8], offset: usize, nodes: &mut Vec<Node>) -> Result<()> {
    let mut start = Reader::new(data, offset, "common info");
    while nodes.len() < MOST_NODES {
        let node: Node = start.peek()?;
        let next = node.next;
        nodes.push(node);
        if next == 0 {
            return Ok(());
        }
        start = start.ahead(next, "common info");
    }
    Err(start.invalid("its list does not end"))
}
