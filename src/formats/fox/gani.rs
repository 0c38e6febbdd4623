//! The self-contained clip: a tree of named nodes.

use std::collections::HashSet;

use binrw::BinRead;

use super::LONGEST_NAME;
use super::tracks::TrackTable;
use crate::formats::reader::Reader;
use crate::formats::{FormatError, Result, limits};

pub const VERSION: u32 = 201_106_130;
pub const MOTION: u32 = 0x0890_8348;
pub const UNIT: u32 = 0xC6E9_37B9;
const POINTS: u32 = 0x1D75_F6F3;
const POINT_NAMES: u32 = 0xEAB1_2D21;
const POINT_PARENTS: u32 = 0xF0F3_77D9;
const BONE_NAMES: u32 = 0x91E4_534B;
const EVENTS: u32 = 0x1622_762D;
const SHADER: u32 = 0x8629_79DE;
const TRACK_TABLE_PAYLOAD: u32 = 1;

#[derive(BinRead)]
struct Header {
    version: u32,
    first_node: u32,
    size: u32,
}

#[derive(BinRead)]
struct NodeRecord {
    name: u32,
    #[br(pad_before = 4)]
    payload_kind: u32,
    payload: i32,
    #[br(pad_before = 8)]
    first_child: i32,
    #[br(pad_before = 4, pad_after = 12)]
    next_sibling: i32,
}

#[derive(Debug)]
struct Node {
    name: u32,
    parent: Option<u32>,
    payload_kind: u32,
    payload: Option<usize>,
}

#[derive(Debug)]
pub struct Gani<'a> {
    data: &'a [u8],
    nodes: Vec<Node>,
}

impl<'a> Gani<'a> {
    pub fn read(data: &'a [u8]) -> Result<Self> {
        let start = Reader::new(data, 0, "clip header");
        let header: Header = { start }.read()?;
        if header.version != VERSION {
            return Err(start.invalid(format_args!("it starts with {:#010x}", header.version)));
        }
        start.ahead(0, "clip").take(header.size)?;

        let (mut nodes, mut seen) = (Vec::new(), HashSet::new());
        let mut pending = vec![(start.ahead(header.first_node, "node"), None)];
        while let Some((at, parent)) = pending.pop() {
            if !seen.insert(at.offset) {
                return Err(at.invalid("the nodes form a loop"));
            }
            limits::CURVES.check(seen.len())?;
            let record: NodeRecord = { at }.read()?;
            let link = |distance: i32| (distance != 0).then(|| at.ahead(distance, "node"));
            pending.extend(link(record.next_sibling).map(|next| (next, parent)));
            pending.extend(link(record.first_child).map(|child| (child, Some(record.name))));
            let payload = link(record.payload).map(|payload| payload.offset);
            nodes.push(Node {
                name: record.name,
                parent,
                payload_kind: record.payload_kind,
                payload,
            });
        }
        Ok(Self { data, nodes })
    }

    /// Other games start at a node `ROOT`.
    pub fn is_pes(&self) -> bool {
        self.nodes.first().is_some_and(|node| node.name == MOTION)
    }

    /// Interface, camera and cutscene tracks share the format, and have no body.
    pub fn has_body(&self) -> bool {
        self.payload(UNIT).is_some()
    }

    pub fn body(&self) -> Result<TrackTable> {
        let missing = || {
            FormatError::Unsupported(
                "it holds no skeletal animation (a camera, cutscene or interface track, perhaps)"
                    .into(),
            )
        };
        TrackTable::read(self.data, self.payload(UNIT).ok_or_else(missing)?)
    }

    pub fn points(&self) -> Result<Option<TrackTable>> {
        self.payload(POINTS)
            .map(|offset| TrackTable::read(self.data, offset))
            .transpose()
    }

    /// The parent bone of each unit of `points`.
    pub fn point_parents(&self) -> Result<Vec<u32>> {
        Ok(self
            .name_list(POINT_PARENTS)?
            .into_iter()
            .map(|(hash, _)| hash)
            .collect())
    }

    /// The event set, and whatever follows it.
    pub fn events(&self) -> Option<&'a [u8]> {
        self.payload(EVENTS)
            .map(|offset| self.data.get(offset..).unwrap_or_default())
    }

    /// Each animated material value, by the hash of its name.
    pub fn shader_tracks(&self) -> impl Iterator<Item = Result<(u32, TrackTable)>> {
        let nodes = self
            .nodes
            .iter()
            .filter(|node| node.parent == Some(SHADER) && node.payload_kind == TRACK_TABLE_PAYLOAD);
        nodes.filter_map(|node| {
            Some(TrackTable::read(self.data, node.payload?).map(|table| (node.name, table)))
        })
    }

    /// The names that the clip spells out.
    pub fn spelled_names(&self) -> Vec<(u32, String)> {
        let lists = [BONE_NAMES, POINT_NAMES]
            .into_iter()
            .flat_map(|node| self.name_list(node).unwrap_or_default());
        lists
            .filter_map(|(hash, text)| Some((hash, text.filter(|text| !text.is_empty())?)))
            .collect()
    }

    fn payload(&self, name: u32) -> Option<usize> {
        self.nodes.iter().find(|node| node.name == name)?.payload
    }

    fn name_list(&self, node: u32) -> Result<Vec<(u32, Option<String>)>> {
        let Some(offset) = self.payload(node) else {
            return Ok(Vec::new());
        };
        let mut reader = Reader::new(self.data, offset, "name list");
        let count = limits::CURVES.check(reader.read::<u32>()?)?;
        let entries = (0..count).map(|_| {
            let entry = reader;
            let [hash, text]: [u32; 2] = reader.read()?;
            Ok((
                hash,
                (text != 0)
                    .then(|| entry.ahead(text, "name").text(LONGEST_NAME).ok())
                    .flatten(),
            ))
        });
        entries.collect()
    }
}
