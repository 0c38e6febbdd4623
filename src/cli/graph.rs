//! `graph`: prints the states and edges of motion graphs.

use std::collections::HashSet;

use serde::Serialize;

use super::arguments::Inputs;
use super::session::{Failure, Session};
use super::table::table;
use crate::anim::graph::{ClipUse, Edge, FrameUse, Mix, StateKind};
use crate::families::Depth;
use crate::formats::text::counted;
use crate::library::{Library, OpenGraph};

const CAUTION: &str = "\
States, clips and the ends of edges are stored in the file. When an edge is taken, where it enters,
how long it blends, and speeds are inferred. Names are guessed from their hashes; a state in
(brackets) has none, and goes by its clip. The game asks for most states by name, so few have edges.
";

const NO_GRAPH: &str = "No motion graph is among the files, or beside their archives. \
    Give a .mog, or the package or game that holds it.\n";

#[derive(Serialize)]
struct Output<'a> {
    graphs: Vec<GraphRow<'a>>,
    /// The fields whose meaning no source confirms.
    inferred: [&'static str; 5],
}

#[derive(Serialize)]
struct GraphRow<'a> {
    source: String,
    /// Its position in its file.
    index: usize,
    name: Option<&'a str>,
    states: Vec<StateRow<'a>>,
    edges: Vec<EdgeRow>,
}

#[derive(Serialize)]
struct StateRow<'a> {
    hash: String,
    name: Option<&'a str>,
    label: &'a str,
    tags: Vec<String>,
    initial: bool,
    /// The position of the state whose clips it plays, if it has none of its own.
    stands_for: Option<usize>,
    clips: Vec<ClipRow>,
}

#[derive(Serialize)]
struct ClipRow {
    key: String,
    /// It is null unless an open archive holds the clip.
    name: Option<String>,
    mirrored: bool,
    speed: f32,
    held_frame: Option<u32>,
    grid: Option<[u32; 2]>,
    mix: &'static str,
}

#[derive(Serialize)]
struct EdgeRow {
    from: usize,
    to: usize,
    blend: u32,
    when: String,
    enters_at: String,
}

pub fn run(session: &mut Session, inputs: &Inputs) -> Result<(), Failure> {
    session.open(&inputs.paths, Depth::Clips);
    let graphs = session.library.graphs();
    session.problems.extend_from_slice(&graphs.problems);
    let library = &session.library;
    let rows = graphs.all().iter().map(|open| graph_row(library, open));
    let output = Output {
        graphs: rows.collect(),
        inferred: ["blend", "when", "enters_at", "speed", "initial"],
    };
    session.print(&output, || {
        if graphs.all().is_empty() {
            return NO_GRAPH.into();
        }
        let texts = graphs.all().iter().map(|open| describe(library, open));
        texts.collect::<String>() + CAUTION
    })
}

fn graph_row<'a>(library: &Library, open: &'a OpenGraph) -> GraphRow<'a> {
    let mut states = Vec::new();
    for (state, label) in open.graph.states.iter().zip(&open.labels) {
        let clips = state.clips.iter().map(|clip| clip_row(library, clip));
        states.push(StateRow {
            hash: state.name.digits(),
            name: state.name.text.as_deref(),
            label,
            tags: state.tags.iter().map(ToString::to_string).collect(),
            initial: state.is_initial,
            stands_for: match state.kind {
                StateKind::StandsFor(other) => Some(other),
                _ => None,
            },
            clips: clips.collect(),
        });
    }
    GraphRow {
        source: open.source.to_string(),
        index: open.id.position,
        name: open.graph.name.text.as_deref(),
        states,
        edges: open.graph.edges.iter().map(edge_row).collect(),
    }
}

fn clip_row(library: &Library, clip: &ClipUse) -> ClipRow {
    let entry = library.catalog().entry_with_key(clip.key);
    let mut row = ClipRow {
        key: format!("{:016x}", clip.key),
        name: entry.map(|entry| library.name(entry).into()),
        mirrored: clip.is_mirrored,
        speed: clip.speed,
        held_frame: None,
        grid: None,
        mix: match clip.mix {
            Mix::Body => "body",
            Mix::Overlay => "overlay",
            Mix::Difference => "difference",
        },
    };
    match clip.frames {
        FrameUse::All => {}
        FrameUse::Held(frame) => row.held_frame = Some(frame),
        FrameUse::Grid { columns, rows } => row.grid = Some([columns, rows]),
    }
    row
}

fn edge_row(edge: &Edge) -> EdgeRow {
    EdgeRow {
        from: edge.from,
        to: edge.to,
        blend: edge.blend_frames,
        when: edge.leave.to_string(),
        enters_at: edge.enter.to_string(),
    }
}

fn describe(library: &Library, open: &OpenGraph) -> String {
    let graph = &open.graph;
    let clips = graph.states.iter().flat_map(|state| &state.clips);
    let keys: HashSet<u64> = clips.map(|clip| clip.key).collect();
    let is_open = |key: &&u64| library.catalog().entry_with_key(**key).is_some();
    let mut text = format!(
        "{}, graph {} ({}): {}, {}, {} of which {} open\n\n",
        open.source,
        open.id.position,
        graph.name,
        counted(graph.states.len(), "state"),
        counted(graph.edges.len(), "edge"),
        counted(keys.len(), "clip"),
        keys.iter().filter(is_open).count()
    );
    let rows = (0..graph.states.len()).flat_map(|state| state_cells(library, open, state));
    text += &table([">#", "state", "clip", "use"], rows);
    if !graph.edges.is_empty() {
        let rows = graph.edges.iter().map(|edge| edge_cells(open, edge));
        text += "\n";
        text += &table(["from", "to", "when", "enters at", ">blend frames"], rows);
    }
    text + "\n"
}

/// Makes a row for each clip of a state, of which the first names the state.
fn state_cells(library: &Library, open: &OpenGraph, position: usize) -> Vec<[String; 4]> {
    let state = &open.graph.states[position];
    let mut rows = Vec::new();
    for clip in &state.clips {
        let name = open.clip_name(library.names(), clip);
        let remarks = clip.remarks().join(", ");
        rows.push([String::new(), String::new(), name, remarks]);
    }
    if rows.is_empty() {
        let remark = match state.kind {
            StateKind::StandsFor(other) => format!("stands for state {other}"),
            kind => kind.remark().unwrap_or_default().into(),
        };
        rows.push([String::new(), String::new(), "-".into(), remark]);
    }
    rows[0][0] = position.to_string();
    rows[0][1] = state_name(open, position);
    rows
}

fn edge_cells(open: &OpenGraph, edge: &Edge) -> [String; 5] {
    [
        format!("{} {}", edge.from, state_name(open, edge.from)),
        format!("{} {}", edge.to, state_name(open, edge.to)),
        edge.leave.to_string(),
        edge.enter.to_string(),
        edge.blend_frames.to_string(),
    ]
}

fn state_name(open: &OpenGraph, state: usize) -> String {
    let label = &open.labels[state];
    match open.graph.states[state].name.text {
        Some(_) => label.clone(),
        None => format!("({label})"),
    }
}
