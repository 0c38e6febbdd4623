//! The self-contained clip (`.gani`): a tree of named nodes.

use std::collections::HashSet;
use std::io::SeekFrom;

use binrw::{BinRead, binread};

use super::layout::Parameter;
use super::tracks::TrackTable;
use crate::formats::reader::Reader;
use crate::formats::{FormatError, Result, fields, limits};

/// The date stamp that a clip starts with.
pub const VERSION: u32 = 201_106_130;

// These are the hashes of the nodes' names.
pub const ROOT: u32 = 0xEA72_054A;
pub const MOTION: u32 = 0x0890_8348;
pub const UNIT: u32 = 0xC6E9_37B9;
pub(super) const POINTS: u32 = 0x1D75_F6F3;
pub(super) const POINT_NAMES: u32 = 0xEAB1_2D21;
pub(super) const POINT_PARENTS: u32 = 0xF0F3_77D9;
pub(super) const BONE_NAMES: u32 = 0x91E4_534B;
pub(super) const EVENTS: u32 = 0x1622_762D;
pub(super) const SHADER: u32 = 0x8629_79DE;
const KNOWN_NODES: [u32; 9] = [
    ROOT,
    MOTION,
    UNIT,
    POINTS,
    POINT_NAMES,
    POINT_PARENTS,
    BONE_NAMES,
    EVENTS,
    SHADER,
];

/// The hash of the name of the parameter that says which material a `SHADER` node is for.
pub(super) const TARGET_NAME: u32 = 0x9932_327B;
// These are the types of the parameters' values.
pub(super) const STRING_PARAMETER: u16 = 1;
pub(super) const FLOAT_PARAMETER: u16 = 2;
/// A headerless body counts its parameters in a byte, and no node has nearly so many.
const MOST_PARAMETERS: usize = 255;

pub(super) const TRACK_TABLE_PAYLOAD: u32 = 1;
pub(super) const EVENT_SET_PAYLOAD: u32 = 3;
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
    #[br(pad_before = 4, map = |distance| fields::link(start, distance))]
    next_sibling: Option<usize>,
    #[br(pad_after = 8, map = |distance| fields::link(start, distance))]
    first_parameter: Option<usize>,
}

/// A named value of a node. The value of a string is its hash.
#[binread]
struct ParameterRecord {
    #[br(temp, parse_with = fields::position)]
    start: u64,
    value_type: u16,
    #[br(map = |distance: i16| fields::link(start, distance.into()))]
    next: Option<usize>,
    #[br(pad_after = 4)]
    name: u32,
    value: u32,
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
    /// The position of its parent among the nodes.
    parent: Option<usize>,
    payload_kind: u32,
    payload: Option<usize>,
    first_parameter: Option<usize>,
}

/// A node that the walk of the tree has yet to read.
struct PendingNode {
    offset: usize,
    parent: Option<usize>,
}

/// The tracks of one animated material value.
#[derive(Debug)]
pub struct ShaderTrack {
    /// The hash of the value's name.
    pub name: u32,
    pub table: TrackTable,
    /// The position of its `SHADER` node, which all the values of one material share.
    pub shader_node: usize,
}

/// The name of a bone or a motion point that a clip stores as text, beside its hash.
#[derive(Debug, Clone, PartialEq)]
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
            let shader_node = self.shader_node_of(node)?;
            let table = TrackTable::read(self.data, node.payload?);
            Some(table.map(|table| ShaderTrack {
                name: node.name,
                table,
                shader_node,
            }))
        })
    }

    /// The position of the `SHADER` node above `node`, if that holds a material's value.
    fn shader_node_of(&self, node: &Node) -> Option<usize> {
        let parent = node.parent?;
        if self.nodes.get(parent)?.name == SHADER && node.payload_kind == TRACK_TABLE_PAYLOAD {
            Some(parent)
        } else {
            None
        }
    }

    /// Reads the hash of the material that a track's `shader_node` names.
    pub fn shader_target(&self, shader_node: usize) -> Result<Option<u32>> {
        let records = self.parameter_records(self.nodes.get(shader_node))?;
        let target = records.iter().find(|record| record.name == TARGET_NAME);
        Ok(target.map(|record| record.value))
    }

    /// Reads the numbers that describe the whole clip.
    pub fn parameters(&self) -> Result<Vec<Parameter>> {
        let mut parameters = Vec::new();
        for record in self.parameter_records(self.node(MOTION))? {
            if record.value_type == FLOAT_PARAMETER {
                parameters.push(Parameter {
                    name: record.name,
                    value: f32::from_bits(record.value),
                });
            }
        }
        Ok(parameters)
    }

    fn parameter_records(&self, node: Option<&Node>) -> Result<Vec<ParameterRecord>> {
        let mut records = Vec::new();
        let mut next = node.and_then(|node| node.first_parameter);
        while let Some(offset) = next {
            let start = Reader::new(self.data, offset, "parameter");
            if records.len() == MOST_PARAMETERS {
                return Err(start.invalid("its list does not end"));
            }
            let record: ParameterRecord = start.peek()?;
            next = record.next;
            records.push(record);
        }
        Ok(records)
    }

    /// Counts the nodes that no method here reads.
    pub fn unknown_node_count(&self) -> usize {
        let is_unknown =
            |node: &&Node| !KNOWN_NODES.contains(&node.name) && self.shader_node_of(node).is_none();
        self.nodes.iter().filter(is_unknown).count()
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

    fn node(&self, name: u32) -> Option<&Node> {
        self.nodes.iter().find(|node| node.name == name)
    }

    /// Where the payload of the first node of that name starts.
    fn payload(&self, name: u32) -> Option<usize> {
        self.node(name)?.payload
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
        parent: None,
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
                parent: next.parent,
            });
        }
        if let Some(offset) = record.first_child {
            pending.push(PendingNode {
                offset,
                parent: Some(nodes.len()),
            });
        }
        nodes.push(Node {
            name: record.name,
            parent: next.parent,
            payload_kind: record.payload_kind,
            payload: record.payload,
            first_parameter: record.first_parameter,
        });
    }
    Ok(nodes)
}
