//! The self-contained clip (`.gani`): a tree of named nodes.

use std::collections::HashSet;
use std::io::SeekFrom;

use binrw::{BinRead, binread};

use super::tracks::TrackTable;
use crate::formats::reader::Reader;
use crate::formats::{FormatError, Result, fields, limits};

/// The date stamp that a clip starts with.
pub const VERSION: u32 = 201_106_130;

// These are the hashes of the nodes' names.
pub const MOTION: u32 = 0x0890_8348;
pub const UNIT: u32 = 0xC6E9_37B9;
const POINTS: u32 = 0x1D75_F6F3;
const POINT_NAMES: u32 = 0xEAB1_2D21;
const POINT_PARENTS: u32 = 0xF0F3_77D9;
const BONE_NAMES: u32 = 0x91E4_534B;
const EVENTS: u32 = 0x1622_762D;
const SHADER: u32 = 0x8629_79DE;

const TRACK_TABLE_PAYLOAD: u32 = 1;
const NO_BODY: &str =
    "it holds no skeletal animation (a camera, cutscene or interface track, perhaps)";

/// The start of a clip.
#[derive(BinRead)]
#[br(magic = 201_106_130u32)]
struct Header {
    first_node: u32,
    size: u32,
}

/// A node as stored, with its links turned into offsets in the clip.
#[binread]
struct NodeRecord {
    #[br(temp, parse_with = fields::position)]
    start: u64,
    name: u32,
    #[br(pad_before = 4)]
    payload_kind: u32,
    #[br(map = |distance| fields::link(start, distance))]
    payload: Option<usize>,
    #[br(pad_before = 8, map = |distance| fields::link(start, distance))]
    first_child: Option<usize>,
    #[br(pad_before = 4, pad_after = 12, map = |distance| fields::link(start, distance))]
    next_sibling: Option<usize>,
}

/// The payload of a node that lists bones or motion points.
#[binread]
struct NameList {
    #[br(temp, try_map = |count: u32| limits::CURVES.check(count))]
    name_count: usize,
    #[br(count = name_count)]
    names: Vec<Name>,
}

/// An entry of a name list.
#[binread]
struct Name {
    #[br(temp, parse_with = fields::position)]
    start: u64,
    hash: u32,
    #[br(temp)]
    text_offset: u32,
    /// This is empty if the clip has only the hash, or the text cannot be read.
    #[br(if(text_offset != 0), try, parse_with = fields::name)]
    #[br(seek_before = SeekFrom::Start(start + u64::from(text_offset)), restore_position)]
    text: String,
}

/// A node that the walk of the tree has reached.
#[derive(Debug)]
struct Node {
    name: u32,
    parent_name: Option<u32>,
    payload_kind: u32,
    payload: Option<usize>,
}

/// A node that the walk of the tree has yet to read.
struct PendingNode {
    offset: usize,
    parent_name: Option<u32>,
}

/// The tracks of one animated material value.
#[derive(Debug)]
pub struct ShaderTrack {
    /// The hash of the value's name.
    pub name: u32,
    pub table: TrackTable,
}

/// The name of a bone or a motion point that a clip stores as text, beside its hash.
#[derive(Debug)]
pub struct SpelledName {
    pub hash: u32,
    pub text: String,
}

/// A clip whose tree has been walked. Each payload is read when it is asked for.
#[derive(Debug)]
pub struct Gani<'a> {
    data: &'a [u8],
    nodes: Vec<Node>,
}

impl<'a> Gani<'a> {
    /// Reads the tree of the clip at the start of `data`, which must hold all of the clip.
    pub fn read(data: &'a [u8]) -> Result<Self> {
        let header: Header = Reader::new(data, 0, "clip header").read()?;
        Reader::new(data, 0, "clip").require_length(header.size)?;
        let nodes = read_tree(data, header.first_node as usize)?;
        Ok(Self { data, nodes })
    }

    /// Whether the clip is from PES. Those of the other games start at a node `ROOT`.
    pub fn is_pes(&self) -> bool {
        self.nodes.first().is_some_and(|node| node.name == MOTION)
    }

    /// Whether the clip moves a skeleton. Interface, camera and cutscene tracks share the format.
    pub fn has_body(&self) -> bool {
        self.payload(UNIT).is_some()
    }

    /// Reads the tracks that move the skeleton.
    pub fn body(&self) -> Result<TrackTable> {
        match self.payload(UNIT) {
            Some(offset) => TrackTable::read(self.data, offset),
            None => Err(FormatError::Unsupported(NO_BODY.into())),
        }
    }

    /// Reads the tracks of the motion points, if the clip has any.
    pub fn points(&self) -> Result<Option<TrackTable>> {
        match self.payload(POINTS) {
            Some(offset) => Ok(Some(TrackTable::read(self.data, offset)?)),
            None => Ok(None),
        }
    }

    /// Reads the hash of the parent bone of each unit of `points`.
    pub fn point_parents(&self) -> Result<Vec<u32>> {
        let names = self.name_list(POINT_PARENTS)?;
        Ok(names.iter().map(|name| name.hash).collect())
    }

    /// The bytes of the event set, and whatever follows it.
    pub fn events(&self) -> Option<&'a [u8]> {
        let offset = self.payload(EVENTS)?;
        Some(self.data.get(offset..).unwrap_or_default())
    }

    /// Reads each animated material value in turn.
    pub fn shader_tracks(&self) -> impl Iterator<Item = Result<ShaderTrack>> {
        self.nodes.iter().filter_map(|node| {
            if node.parent_name != Some(SHADER) || node.payload_kind != TRACK_TABLE_PAYLOAD {
                return None;
            }
            let table = TrackTable::read(self.data, node.payload?);
            Some(table.map(|table| ShaderTrack {
                name: node.name,
                table,
            }))
        })
    }

    /// Lists the names that the clip spells out. A damaged list gives none.
    pub fn spelled_names(&self) -> Vec<SpelledName> {
        let mut spelled = Vec::new();
        for list in [BONE_NAMES, POINT_NAMES] {
            for name in self.name_list(list).unwrap_or_default() {
                if !name.text.is_empty() {
                    spelled.push(SpelledName {
                        hash: name.hash,
                        text: name.text,
                    });
                }
            }
        }
        spelled
    }

    /// Where the payload of the first node of that name starts.
    fn payload(&self, name: u32) -> Option<usize> {
        self.nodes.iter().find(|node| node.name == name)?.payload
    }

    fn name_list(&self, node_name: u32) -> Result<Vec<Name>> {
        let Some(offset) = self.payload(node_name) else {
            return Ok(Vec::new());
        };
        let list: NameList = Reader::new(self.data, offset, "name list").read()?;
        Ok(list.names)
    }
}

/// Lists the nodes depth first.
///
/// The links are followed here, and not by binrw, which would recurse for ever on a loop.
fn read_tree(data: &[u8], first_node: usize) -> Result<Vec<Node>> {
    let mut nodes = Vec::new();
    let mut visited = HashSet::new();
    let mut pending = vec![PendingNode {
        offset: first_node,
        parent_name: None,
    }];
    while let Some(next) = pending.pop() {
        let start = Reader::new(data, next.offset, "node");
        if !visited.insert(next.offset) {
            return Err(start.invalid("the nodes form a loop"));
        }
        limits::CURVES.check(visited.len())?;

        let record: NodeRecord = start.peek()?;
        if let Some(offset) = record.next_sibling {
            pending.push(PendingNode {
                offset,
                parent_name: next.parent_name,
            });
        }
        if let Some(offset) = record.first_child {
            pending.push(PendingNode {
                offset,
                parent_name: Some(record.name),
            });
        }
        nodes.push(Node {
            name: record.name,
            parent_name: next.parent_name,
            payload_kind: record.payload_kind,
            payload: record.payload,
        });
    }
    Ok(nodes)
}
