//! The nodes that say how a state mixes its clips.

use binrw::BinRead;

use super::pointers::{List, POINTER_SIZE, Pointer, Records};
use crate::formats::{Damage, Result};

const NODE_SIZE: usize = 0x2C;
const CHILD_SIZE: usize = 8;
/// A child is one byte, of which this value means none.
const NO_CHILD: u8 = 0xFF;
const MIRRORED_FLAG: u8 = 1;

// The hashes of the names of a modifier, an attribute and two classes of custom node.
const MIRROR: u64 = 0x6185_133C_3DCD;
const ROOT_ADJUST: u64 = 0x01F8_7F14_02F4;
const POSE_GRID: u64 = 0xE536_BA50_E909;
const LEFT_MIDDLE_RIGHT: u64 = 0x1C5F_6890_46F3;
const EMPTY_NAME: u64 = 0xB8A0_BF16_9F98;

/// Where a `CcRootAdjust` attribute names its motion point.
const ADJUSTED_POINT_OFFSET: usize = 0x14;

/// One node of a state.
#[derive(Debug, Clone, PartialEq)]
pub struct BlendNode {
    pub kind: NodeKind,
    /// Positions among the state's nodes, all in range. They may form a cycle.
    pub children: Vec<usize>,
    pub is_mirrored: bool,
    /// It is stored as a factor, and can be any number.
    pub speed: f32,
    /// The hash of the motion point by which the game lines the clip up.
    pub adjusted_point: Option<u64>,
}

/// What a node does. Only the first two kinds have a clip.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NodeKind {
    Clip {
        key: u64,
    },
    SinglePose {
        key: u64,
        frame: u32,
    },
    /// Each frame of its child's clip is one pose of a grid.
    PoseGrid {
        columns: u32,
        rows: u32,
    },
    /// It mixes a left, a middle and a right child.
    LeftMiddleRight,
    /// It lays its child over the earlier graphs.
    Layers,
    /// It gives its first child minus its second.
    Subtract,
    /// It picks among, mixes or adds its children.
    Other,
}

#[derive(BinRead)]
struct NodeRecord {
    #[br(pad_after = 1)]
    node_type: u8,
    #[br(pad_after = 1)]
    flags: u8,
    data: Pointer,
    #[br(pad_after = 8)]
    children: List,
    attributes: List,
    speed: f32,
    modifier: Pointer,
}

/// The start of an attribute or a modifier.
#[derive(BinRead)]
struct Named {
    #[br(pad_before = 4)]
    name: Pointer,
}

#[derive(BinRead)]
struct SinglePoseData {
    #[br(pad_after = 4)]
    clip: Pointer,
    frame: u32,
}

#[derive(BinRead)]
struct CustomData {
    #[br(pad_before = 4)]
    record: Pointer,
}

/// Reads the nodes of one state.
pub fn read_nodes(records: &mut Records, list: List) -> Result<Vec<BlendNode>> {
    let stored: Vec<NodeRecord> = records.list(list, NODE_SIZE, "blend node")?;
    let mut nodes = Vec::with_capacity(stored.len());
    for record in &stored {
        nodes.push(BlendNode {
            kind: read_kind(records, record)?,
            children: read_children(records, record.children, stored.len())?,
            is_mirrored: record.flags & MIRRORED_FLAG != 0
                || name_of(records, record.modifier)? == Some(MIRROR),
            speed: record.speed,
            adjusted_point: read_adjusted_point(records, record.attributes)?,
        });
    }
    Ok(nodes)
}

fn read_kind(records: &Records, node: &NodeRecord) -> Result<NodeKind> {
    let mut data = records.at(node.data, "data of a blend node");
    Ok(match node.node_type {
        0 => match read_key(records, data.read()?)? {
            Some(key) => NodeKind::Clip { key },
            None => NodeKind::Other,
        },
        9 => {
            let SinglePoseData { clip, frame } = data.read()?;
            match read_key(records, clip)? {
                Some(key) => NodeKind::SinglePose { key, frame },
                None => NodeKind::Other,
            }
        }
        2 => NodeKind::Layers,
        3 => read_custom_kind(records, data.read()?)?,
        7 => NodeKind::Subtract,
        _ => NodeKind::Other,
    })
}

/// A key whose top 16 bits are zero stands for no clip.
fn read_key(records: &Records, clip: Pointer) -> Result<Option<u64>> {
    let key: Option<u64> = records.optional(clip, "clip key")?;
    Ok(key.filter(|key| key >> 48 != 0))
}

fn read_custom_kind(records: &Records, data: CustomData) -> Result<NodeKind> {
    if data.record.0.is_none() {
        return Ok(NodeKind::Other);
    }
    let mut record = records.at(data.record, "custom blend node");
    let class_name: Pointer = records.at(record.read()?, "class").read()?;
    Ok(match records.name(class_name)? {
        POSE_GRID => NodeKind::PoseGrid {
            columns: record.read()?,
            rows: record.read()?,
        },
        LEFT_MIDDLE_RIGHT => NodeKind::LeftMiddleRight,
        _ => NodeKind::Other,
    })
}

fn read_children(records: &mut Records, list: List, node_count: usize) -> Result<Vec<usize>> {
    let mut children = Vec::new();
    for child in records.list::<u8>(list, CHILD_SIZE, "list of children")? {
        if child == NO_CHILD {
            continue;
        }
        if usize::from(child) >= node_count {
            let reader = records.at(list.first, "list of children");
            return Err(reader.damaged(Damage::BadIndex {
                item: "blend node",
                index: child.into(),
                count: node_count,
            }));
        }
        children.push(child.into());
    }
    Ok(children)
}

/// Reads the name of the attribute or modifier at `pointer`, if there is one.
fn name_of(records: &Records, pointer: Pointer) -> Result<Option<u64>> {
    match records.optional::<Named>(pointer, "attribute")? {
        Some(named) => Ok(Some(records.name(named.name)?)),
        None => Ok(None),
    }
}

fn read_adjusted_point(records: &mut Records, attributes: List) -> Result<Option<u64>> {
    for attribute in records.list(attributes, POINTER_SIZE, "list of attributes")? {
        if name_of(records, attribute)? == Some(ROOT_ADJUST) {
            let start = records.at(attribute, "attribute");
            let field = start.ahead(ADJUSTED_POINT_OFFSET, "attribute").read()?;
            // The record is known from a few files only, so another layout is no damage.
            let point = records.name(field).ok();
            return Ok(point.filter(|point| ![0, EMPTY_NAME].contains(point)));
        }
    }
    Ok(None)
}
