//! From the records of a `.mog` to graphs.

use super::clip_uses::clip_uses;
use crate::anim::graph::{
    Edge, EdgeEvent, Graph, GraphFile, GraphState, HashedName, Leave, Moment, StateKind,
};
use crate::formats::fox::hash::{str_code32, str_code64};
use crate::formats::fox::mog::{self, StoredEdge, StoredState, Trigger};
use crate::formats::text::counted;
use crate::storage::{ReadError, Source};

/// The tag of the state that a character starts in.
const INITIAL_TAG: &str = "init";

/// The events that mark the left foot and the right, which trade places in a mirrored clip.
const SIDED_EVENTS: [[&str; 2]; 2] = [
    ["MTEV_AG_START_L", "MTEV_AG_START_R"],
    ["MTEV_AG_SYNC_L", "MTEV_AG_SYNC_R"],
];

/// Reads the graphs of a file. Its states have no names yet.
pub fn read(source: &Source) -> Result<GraphFile, ReadError> {
    let mog = mog::read(&source.read()?)?;
    let mut file = GraphFile::default();
    for graph in &mog.graphs {
        file.graphs.push(Graph::new(
            HashedName::new(graph.name),
            graph.states.iter().map(state).collect(),
            graph.edges.iter().map(edge).collect(),
        ));
    }
    if mog.skipped_edges > 0 {
        file.warnings.push(format!(
            "it has {} with an end that is no state. Such edges are left out",
            counted(mog.skipped_edges, "edge")
        ));
    }
    Ok(file)
}

/// Describes a file in a few words, for lists.
pub fn summary(file: &GraphFile) -> String {
    let state_count = file.graphs.iter().map(|graph| graph.states.len()).sum();
    counted(state_count, "state")
}

fn state(stored: &StoredState) -> GraphState {
    let kind = match (stored.kind, stored.stands_for) {
        (1, _) => StateKind::Any,
        (3, _) => StateKind::Off,
        (5, _) => StateKind::Cutscene,
        (6, Some(other)) => StateKind::StandsFor(other),
        _ => StateKind::Ordinary,
    };
    GraphState {
        name: HashedName::new(stored.name),
        kind,
        tags: stored.tags.iter().copied().map(HashedName::new).collect(),
        is_initial: stored.tags.contains(&str_code64(INITIAL_TAG)),
        clips: clip_uses(stored),
        edges_out: Vec::new(),
        edges_in: Vec::new(),
    }
}

fn edge(stored: &StoredEdge) -> Edge {
    Edge {
        from: stored.from,
        to: stored.to,
        leave: match stored.trigger {
            Trigger::Frame(frame) => Leave::At(Moment::Frame(frame.into())),
            Trigger::End => Leave::AtEnd,
            Trigger::Request => Leave::OnRequest,
            Trigger::Event(name) => Leave::At(Moment::Event(event(name))),
            Trigger::Unknown => Leave::Unknown,
        },
        enter: match stored.start_event {
            Some(name) => Moment::Event(event(name)),
            None => Moment::Frame(stored.start_frame.into()),
        },
        blend_frames: stored.blend_frames.into(),
    }
}

fn event(name: u64) -> EdgeEvent {
    // A clip keeps only the low 32 bits of an event's hash.
    let hash = name as u32;
    for [left, right] in SIDED_EVENTS {
        for [own, other] in [[left, right], [right, left]] {
            if str_code32(own) == hash {
                return EdgeEvent {
                    name: own.into(),
                    hash,
                    mirrored_hash: str_code32(other),
                };
            }
        }
    }
    EdgeEvent {
        name: format!("event {hash:08x}"),
        hash,
        mirrored_hash: hash,
    }
}
