//! The file's header, its graphs, and their states and edges.

use binrw::BinRead;

use super::blend_node::{BlendNode, read_nodes};
use super::pointers::{List, POINTER_SIZE, Pointer, Records};
use crate::formats::Result;
use crate::formats::reader::Reader;

const GRAPH_SIZE: usize = 0x38;
const STATE_SIZE: usize = 0x48;
const EDGE_SIZE: usize = 0x28;

// The hashes of the two parameters that every file has.
const GRAPH_NAMES: u32 = 0x859B_D53E;
const TAG_TABLE: u32 = 0x185E_BB9F;
/// The parameters are a chain, which a damaged file can close into a ring.
const MOST_PARAMETERS: usize = 64;

/// A motion graph file.
#[derive(Debug, Clone, PartialEq)]
pub struct Mog {
    pub graphs: Vec<StoredGraph>,
    /// How many edges were left out, as an end of theirs is no state of their graph.
    pub skipped_edges: usize,
}

/// One of the graphs of a file. They all run at once, each in one state.
#[derive(Debug, Clone, PartialEq)]
pub struct StoredGraph {
    pub name: u64,
    pub states: Vec<StoredState>,
    pub edges: Vec<StoredEdge>,
}

/// A state. Its name and its tags are hashes.
#[derive(Debug, Clone, PartialEq)]
pub struct StoredState {
    pub name: u64,
    pub kind: u8,
    pub tags: Vec<u64>,
    pub nodes: Vec<BlendNode>,
    /// The position of the node that gives the state's pose. It may be out of range.
    pub top_node: usize,
    /// The position of the state that it stands for.
    pub stands_for: Option<usize>,
}

/// An edge between the states at two positions. What its other fields mean is inferred.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StoredEdge {
    pub from: usize,
    pub to: usize,
    pub trigger: Trigger,
    pub blend_frames: u8,
    /// The hash of the event at which the destination starts, if not at `start_frame`.
    pub start_event: Option<u64>,
    pub start_frame: u16,
}

/// When an edge is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    Frame(u16),
    End,
    Request,
    Event(u64),
    Unknown,
}

#[derive(BinRead)]
#[br(magic = b"FOXMOTIONGRAPH\0")]
struct Header {
    #[br(pad_before = 13)]
    graphs: List,
    #[br(pad_before = 12)]
    first_parameter: Pointer,
}

#[derive(BinRead)]
struct Parameter {
    next: Pointer,
    name: u32,
    elements: List,
}

#[derive(BinRead)]
struct GraphRecord {
    #[br(pad_after = 4)]
    mask: Pointer,
    states: List,
    edges: List,
}

#[derive(BinRead)]
struct StateRecord {
    #[br(pad_before = 8)]
    nodes: List,
    #[br(pad_after = 2)]
    top_node: u16,
    #[br(pad_after = 3)]
    kind: u8,
    name: Pointer,
    tags: List,
    stands_for: Pointer,
}

#[derive(BinRead)]
struct EdgeRecord {
    from: Pointer,
    to: Pointer,
    when: u8,
    #[br(pad_after = 2)]
    starts_at_event: u8,
    #[br(pad_after = 3)]
    blend_frames: u8,
    trigger: Pointer,
    start: Pointer,
}

/// What the parameters of a file hold.
#[derive(Default)]
struct Parameters {
    graph_names: Vec<Pointer>,
    tags: Vec<u64>,
}

/// Reads a whole file.
pub fn read(data: &[u8]) -> Result<Mog> {
    let header: Header = Reader::new(data, 0, "motion graph header").read()?;
    let mut records = Records::new(data);
    let parameters = read_parameters(&mut records, header.first_parameter)?;
    let mut mog = Mog {
        graphs: Vec::new(),
        skipped_edges: 0,
    };
    let stored: Vec<GraphRecord> = records.list(header.graphs, GRAPH_SIZE, "graph")?;
    for (position, record) in stored.iter().enumerate() {
        let name = parameters.graph_names.get(position).unwrap_or(&record.mask);
        let graph = StoredGraph {
            name: records.name(*name)?,
            states: read_states(&mut records, record.states, &parameters.tags)?,
            edges: read_edges(&mut records, record)?,
        };
        mog.skipped_edges += record.edges.count as usize - graph.edges.len();
        mog.graphs.push(graph);
    }
    Ok(mog)
}

fn read_parameters(records: &mut Records, first: Pointer) -> Result<Parameters> {
    let mut parameters = Parameters::default();
    let mut next = first;
    for _ in 0..MOST_PARAMETERS {
        let Some(parameter) = records.optional::<Parameter>(next, "parameter")? else {
            break;
        };
        let elements = parameter.elements;
        if parameter.name == GRAPH_NAMES {
            parameters.graph_names = records.list(elements, POINTER_SIZE, "list of graph names")?;
        } else if parameter.name == TAG_TABLE {
            parameters.tags = records.list(elements, size_of::<u64>(), "tag table")?;
        }
        next = parameter.next;
    }
    Ok(parameters)
}

fn read_states(records: &mut Records, list: List, tag_table: &[u64]) -> Result<Vec<StoredState>> {
    let mut states = Vec::new();
    for record in records.list::<StateRecord>(list, STATE_SIZE, "state")? {
        let tag_positions: Vec<u16> = records.list(record.tags, size_of::<u16>(), "tag set")?;
        let tag = |position: &u16| tag_table.get(usize::from(*position)).copied();
        states.push(StoredState {
            name: records.name(record.name)?,
            kind: record.kind,
            tags: tag_positions.iter().filter_map(tag).collect(),
            nodes: read_nodes(records, record.nodes)?,
            top_node: record.top_node.into(),
            stands_for: position_of(record.stands_for, list),
        });
    }
    Ok(states)
}

/// Returns the position among `states` of the state that `pointer` leads to.
fn position_of(pointer: Pointer, states: List) -> Option<usize> {
    let distance = pointer.0?.checked_sub(states.first.0?)?;
    let position = distance / STATE_SIZE;
    if distance % STATE_SIZE == 0 && position < states.count as usize {
        Some(position)
    } else {
        None
    }
}

fn read_edges(records: &mut Records, graph: &GraphRecord) -> Result<Vec<StoredEdge>> {
    let stored: Vec<EdgeRecord> = records.list(graph.edges, EDGE_SIZE, "edge")?;
    let read = |record: &EdgeRecord| read_edge(records, record, graph.states);
    Ok(stored.iter().filter_map(read).collect())
}

/// No source explains the trigger and the start, so one that cannot be read is no damage.
fn read_edge(records: &Records, record: &EdgeRecord, states: List) -> Option<StoredEdge> {
    let mut edge = StoredEdge {
        from: position_of(record.from, states)?,
        to: position_of(record.to, states)?,
        trigger: read_trigger(records, record).unwrap_or(Trigger::Unknown),
        blend_frames: record.blend_frames,
        start_event: None,
        start_frame: 0,
    };
    if record.starts_at_event == 1 {
        edge.start_event = read_event(records, record.start).ok();
    } else {
        edge.start_frame = records.at(record.start, "frame").read().unwrap_or(0);
    }
    Some(edge)
}

fn read_trigger(records: &Records, record: &EdgeRecord) -> Result<Trigger> {
    Ok(match record.when {
        0 => Trigger::Frame(records.at(record.trigger, "frame").read()?),
        1 => Trigger::End,
        2 => Trigger::Request,
        3 => Trigger::Event(read_event(records, record.trigger)?),
        _ => Trigger::Unknown,
    })
}

fn read_event(records: &Records, pointer: Pointer) -> Result<u64> {
    let name: Pointer = records.at(pointer, "event").read()?;
    records.at(name, "name").read()
}
