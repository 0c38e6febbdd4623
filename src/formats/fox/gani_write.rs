//! Writes a self-contained clip, with its nodes in the order of retail ones.

use binrw::BinWrite;

use super::clip_content::{ClipContent, Shader};
use super::gani::{
    BONE_NAMES, EVENT_SET_PAYLOAD, EVENTS, FLOAT_PARAMETER, MOTION, POINT_NAMES, POINT_PARENTS,
    POINTS, ROOT, SHADER, STRING_PARAMETER, SpelledName, TARGET_NAME, TRACK_TABLE_PAYLOAD, UNIT,
    VERSION,
};
use super::layout::{Parameter, SLOPE_PARAMETERS};
use super::mtar::BLOCK_SIZE;
use super::streams::Tracks;
use super::tracks_write;
use crate::formats::writer::{pad, to_bytes};
use crate::formats::{Result, limits};

const HEADER_SIZE: usize = 32;
/// The flag of a clip that has no list of bones.
const NO_BONE_NAMES: u32 = 1;
const NODE_SIZE: usize = 48;
const FLOAT_PARAMETER_SIZE: usize = 16;
/// Retail clips leave this much room for a parameter that is a string.
const STRING_PARAMETER_SIZE: usize = 48;
const NAME_COUNT_SIZE: usize = 4;
const NAME_ENTRY_SIZE: usize = 8;
/// At least so many zero bytes follow the entries of a name list.
const GAP_AFTER_NAMES: usize = 12;

/// A node with all that hangs from it. Each run of bytes is a whole number of blocks.
#[derive(Default)]
struct Node {
    name: u32,
    parameters: Vec<u8>,
    payload_kind: u32,
    payload: Vec<u8>,
    children: Vec<Node>,
}

/// A node as stored. Each link counts from the start of the node, and is 0 if there is none.
#[derive(Default, BinWrite)]
struct NodeRecord {
    #[bw(pad_after = 4)]
    name: u32,
    payload_kind: u32,
    payload: i32,
    payload_size: u32,
    parent: i32,
    first_child: i32,
    previous_sibling: i32,
    next_sibling: i32,
    #[bw(pad_after = 8)]
    first_parameter: i32,
}

pub fn write(content: &ClipContent) -> Result<Vec<u8>> {
    let mut root = Node {
        name: ROOT,
        children: vec![motion_node(content)?],
        ..Node::default()
    };
    root.children
        .extend(content.shaders.iter().map(shader_node));
    let size = limits::FILE_BYTES.check(HEADER_SIZE + root.size())?;
    let flags = if content.body.rig_driven {
        NO_BONE_NAMES
    } else {
        0
    };
    let header = [VERSION, HEADER_SIZE as u32, size as u32, 0, 0, flags, 0, 0];
    let mut bytes = to_bytes(&header);
    root.write(&mut bytes, NodeRecord::default());
    Ok(bytes)
}

fn motion_node(content: &ClipContent) -> Result<Node> {
    let spelled = &content.spelled_names;
    let point_tracks = content.point_tracks();
    let mut children = Vec::new();
    if let Some(tracks) = &point_tracks {
        children.push(table_node(POINTS, tracks));
    }
    if !content.body.rig_driven {
        let bones = content.body.units.iter().filter(|unit| !unit.is_root());
        let names = bones.map(|unit| unit.name);
        children.push(name_list_node(BONE_NAMES, names, spelled));
    }
    children.push(table_node(UNIT, &content.body));
    if point_tracks.is_some() {
        let parents = content.points.iter().map(|point| point.parent);
        children.push(name_list_node(POINT_PARENTS, parents, &[]));
        let names = content.points.iter().map(|point| point.unit.name);
        children.push(name_list_node(POINT_NAMES, names, spelled));
    }
    if content.events.is_some() {
        let mut payload = content.event_bytes()?;
        pad(&mut payload, BLOCK_SIZE);
        children.push(Node {
            name: EVENTS,
            payload_kind: EVENT_SET_PAYLOAD,
            payload,
            ..Node::default()
        });
    }
    Ok(Node {
        name: MOTION,
        parameters: float_parameters(&content.parameters),
        children,
        ..Node::default()
    })
}

/// Writes the two parameters of the slope, which every clip has, and then any others.
fn float_parameters(given: &[Parameter]) -> Vec<u8> {
    let mut parameters = Vec::new();
    for name in SLOPE_PARAMETERS {
        let found = given.iter().find(|parameter| parameter.name == name);
        parameters.push(found.copied().unwrap_or(Parameter { name, value: 0.0 }));
    }
    let is_other = |parameter: &&Parameter| !SLOPE_PARAMETERS.contains(&parameter.name);
    parameters.extend(given.iter().filter(is_other));

    let mut bytes = Vec::new();
    for (position, parameter) in parameters.iter().enumerate() {
        let is_last = position + 1 == parameters.len();
        let next = if is_last { 0 } else { FLOAT_PARAMETER_SIZE };
        bytes.extend(to_bytes(&[FLOAT_PARAMETER, next as u16]));
        bytes.extend(to_bytes(&[parameter.name, 0, parameter.value.to_bits()]));
    }
    bytes
}

fn shader_node(shader: &Shader) -> Node {
    let mut node = Node {
        name: SHADER,
        ..Node::default()
    };
    if let Some(target) = shader.target {
        node.parameters = to_bytes(&[STRING_PARAMETER.into(), TARGET_NAME, 0, target]);
        node.parameters.resize(STRING_PARAMETER_SIZE, 0);
    }
    for value in &shader.values {
        node.children.push(table_node(value.name, &value.tracks));
    }
    node
}

fn table_node(name: u32, tracks: &Tracks) -> Node {
    Node {
        name,
        payload_kind: TRACK_TABLE_PAYLOAD,
        payload: tracks_write::table(tracks),
        ..Node::default()
    }
}

/// Makes a list of `hashes`, with the text of each that is among `spelled`.
fn name_list_node(name: u32, hashes: impl Iterator<Item = u32>, spelled: &[SpelledName]) -> Node {
    let hashes: Vec<u32> = hashes.collect();
    let texts_start = NAME_COUNT_SIZE + NAME_ENTRY_SIZE * hashes.len() + GAP_AFTER_NAMES;
    let mut payload = to_bytes(&(hashes.len() as u32));
    let mut texts = Vec::new();
    for hash in hashes {
        let mut text_offset = 0;
        if let Some(known) = spelled.iter().find(|known| known.hash == hash) {
            text_offset = texts_start + texts.len() - payload.len();
            texts.extend(known.text.as_bytes());
            texts.push(0);
        }
        payload.extend(to_bytes(&[hash, text_offset as u32]));
    }
    payload.resize(texts_start, 0);
    payload.extend(texts);
    pad(&mut payload, BLOCK_SIZE);
    Node {
        name,
        payload,
        ..Node::default()
    }
}

impl Node {
    /// How many bytes it takes with all its descendants.
    fn size(&self) -> usize {
        let children: usize = self.children.iter().map(Self::size).sum();
        self.own_size() + children
    }

    fn own_size(&self) -> usize {
        NODE_SIZE + self.parameters.len() + self.payload.len()
    }

    /// Appends the node and its descendants. `record` has the links to its parent and siblings.
    fn write(&self, bytes: &mut Vec<u8>, mut record: NodeRecord) {
        record.name = self.name;
        record.payload_kind = self.payload_kind;
        if !self.parameters.is_empty() {
            record.first_parameter = NODE_SIZE as i32;
        }
        if !self.payload.is_empty() {
            record.payload = (NODE_SIZE + self.parameters.len()) as i32;
        }
        // Retail clips state no size for an event set.
        if self.payload_kind != EVENT_SET_PAYLOAD {
            record.payload_size = self.payload.len() as u32;
        }
        if !self.children.is_empty() {
            record.first_child = self.own_size() as i32;
        }
        let start = bytes.len();
        bytes.extend(to_bytes(&record));
        bytes.extend(&self.parameters);
        bytes.extend(&self.payload);

        let mut previous_size = 0;
        for (position, child) in self.children.iter().enumerate() {
            let size = child.size() as i32;
            let is_last = position + 1 == self.children.len();
            let links = NodeRecord {
                parent: -((bytes.len() - start) as i32),
                previous_sibling: -previous_size,
                next_sibling: if is_last { 0 } else { size },
                ..NodeRecord::default()
            };
            child.write(bytes, links);
            previous_size = size;
        }
    }
}
