//! The motion graphs as the window shows them: the listed states, the selected one with its
//! neighbours, and the walk that is being built.

use std::collections::HashMap;
use std::sync::Arc;

use crate::analysis::Walk;
use crate::anim::graph::{ClipUse, Edge};
use crate::catalog::ClipId;
use crate::library::{GraphId, Library, OpenGraph, OpenGraphs, StateId, UseId};

/// Something that the user does in the Graph tab, or in the inspector's part on graphs.
#[derive(Debug, Clone)]
pub enum GraphAction {
    Show(GraphId),
    Filter(String),
    ToggleOnlyConnected,
    /// Selects a state, and plays the first of its clips that is open.
    PlayState(StateId),
    PlayClip(UseId),
    /// Adds the selected state to the walk.
    AddStep,
    /// Goes on from the selected state to this one, and has the walk do the same.
    WalkTo(StateId),
    RemoveStep(usize),
    ClearWalk,
    SendWalk,
    /// The list has scrolled to the selected state.
    Revealed,
}

/// A state that has edges to or from the selected one.
#[derive(Debug, Clone)]
pub struct Neighbour {
    pub state: StateId,
    /// Those edges, of which there is at least one.
    pub edges: Vec<Edge>,
}

/// The selected state, and what lies around it.
#[derive(Debug, Clone)]
pub struct Selection {
    /// The state, with the one of its clips that was chosen. It may have no clip at all.
    pub used: UseId,
    pub before: Vec<Neighbour>,
    pub after: Vec<Neighbour>,
}

/// What playing a state has done to the view, and has yet to do.
#[derive(Debug, Clone, Copy)]
pub struct PlayedState {
    pub clip: ClipId,
    pub is_mirrored: bool,
    /// The frame to stop at, once the clip is shown.
    pub frame_to_hold: Option<u32>,
}

/// The state of the Graph tab.
#[derive(Default)]
pub struct GraphView {
    pub graphs: Arc<OpenGraphs>,
    /// The revision of the library that `graphs` were last asked for.
    pub revision: u64,
    /// The identity of a file that the user has just opened, whose graph is to be shown.
    pub file_to_show: Option<u64>,
    pub shown: Option<Arc<OpenGraph>>,
    pub filter: String,
    /// Whether only the states that have an edge are listed.
    pub only_connected: bool,
    /// The positions of the listed states of the shown graph.
    pub rows: Vec<usize>,
    pub selection: Option<Selection>,
    /// Whether the list is to scroll to the selected state, or to its top if that is not listed.
    pub wants_reveal: bool,
    /// The clip in the viewport that the selection has last been brought in line with.
    pub followed: Option<ClipId>,
    pub played: Option<PlayedState>,
    pub walk: Option<Walk>,
}

impl GraphView {
    /// Takes in the graphs as they are now. What was shown, selected and walked stays if it can.
    pub fn replace(&mut self, graphs: Arc<OpenGraphs>, library: &Library) {
        self.graphs = graphs.clone();
        self.followed = None;
        if let Some(walk) = self.walk.take()
            && let Some(graph) = graphs.graph(walk.graph.id)
            && graph.source.version() == walk.graph.source.version()
        {
            let graph = graph.clone();
            self.walk = Some(Walk { graph, ..walk });
        }
        let selected = self.selection.take().map(|selection| selection.used);
        let same = self.shown.take().and_then(|old| graphs.graph(old.id));
        if let Some(graph) = same.or(graphs.all().first()) {
            self.show(graph.id, library);
        }
        if let Some(used) = selected {
            self.select(used, library);
        }
    }

    /// Shows a graph with the state that it starts in selected, or else its first row.
    pub fn show(&mut self, id: GraphId, library: &Library) {
        let Some(open) = self.graphs.graph(id).cloned() else {
            return;
        };
        self.shown = Some(open.clone());
        self.selection = None;
        self.list(library);
        let initial = open.graph.states.iter().position(|state| state.is_initial);
        if let Some(state) = initial.or(self.rows.first().copied()) {
            self.select(self.first_use(open.state_id(state), library), library);
        }
    }

    /// Selects a state, in whichever graph, if it is still there.
    pub fn select(&mut self, used: UseId, library: &Library) {
        let graphs = self.graphs.clone();
        let Some(state) = graphs.state(used.state) else {
            return;
        };
        let Some(open) = graphs.graph(used.state.graph) else {
            return;
        };
        if self.shown.as_ref().is_none_or(|shown| shown.id != open.id) {
            self.shown = Some(open.clone());
            self.list(library);
        }
        self.wants_reveal = true;
        self.selection = Some(Selection {
            used,
            before: neighbours(open, &state.edges_in, |edge| edge.from),
            after: neighbours(open, &state.edges_out, |edge| edge.to),
        });
    }

    /// Makes the rows: first the states that can be played, and among those the named ones.
    pub fn list(&mut self, library: &Library) {
        let Some(open) = self.shown.clone() else {
            return;
        };
        let filter = self.filter.to_lowercase();
        let mut rows = Vec::new();
        for (position, state) in open.graph.states.iter().enumerate() {
            let is_connected = !state.edges_in.is_empty() || !state.edges_out.is_empty();
            if (is_connected || !self.only_connected) && matches(&open, position, &filter, library)
            {
                rows.push(position);
            }
        }
        rows.sort_by_cached_key(|&state| {
            let is_unplayable = !self.can_play(open.state_id(state), library);
            let is_unnamed = open.graph.states[state].name.text.is_none();
            (is_unplayable, is_unnamed, open.labels[state].to_lowercase())
        });
        self.rows = rows;
        self.wants_reveal = true;
    }

    pub fn selected(&self) -> Option<UseId> {
        Some(self.selection.as_ref()?.used)
    }

    /// Returns the first clip of a state that is open, or else its first.
    pub fn first_use(&self, state: StateId, library: &Library) -> UseId {
        let mut clips = self.graphs.clips_of(state).iter();
        let clip = clips.position(|clip| is_open(clip, library)).unwrap_or(0);
        UseId { state, clip }
    }

    /// Tells whether an open archive holds one of the state's clips.
    pub fn can_play(&self, state: StateId, library: &Library) -> bool {
        let mut clips = self.graphs.clips_of(state).iter();
        clips.any(|clip| is_open(clip, library))
    }

    /// Tells whether a clip can be a step of a walk: it is open, and a motion of the body.
    pub fn can_walk(&self, used: UseId, library: &Library) -> bool {
        let clip = self.graphs.clip_use(used);
        clip.is_some_and(|clip| clip.is_body_motion() && is_open(clip, library))
    }

    /// Adds a step to the walk. A walk stays in one graph, so one in another starts a new walk.
    pub fn add_step(&mut self, used: UseId) {
        let Some(graph) = self.graphs.graph(used.state.graph) else {
            return;
        };
        match &mut self.walk {
            Some(walk) if walk.graph.id == graph.id => walk.steps.push(used),
            _ => {
                self.walk = Some(Walk {
                    graph: graph.clone(),
                    steps: vec![used],
                });
            }
        }
    }

    pub fn remove_step(&mut self, position: usize) {
        if let Some(walk) = &mut self.walk
            && position < walk.steps.len()
        {
            walk.steps.remove(position);
        }
        self.walk.take_if(|walk| walk.steps.is_empty());
    }

    pub fn last_step(&self) -> Option<UseId> {
        self.walk.as_ref()?.steps.last().copied()
    }
}

/// Tells whether an open archive holds the clip.
pub fn is_open(clip: &ClipUse, library: &Library) -> bool {
    library.catalog().entry_with_key(clip.key).is_some()
}

/// Tells whether each word of `filter` is in the state's label, hash, tags or clips' names.
fn matches(open: &OpenGraph, position: usize, filter: &str, library: &Library) -> bool {
    if filter.is_empty() {
        return true;
    }
    let state = &open.graph.states[position];
    let mut texts = vec![open.labels[position].clone(), state.name.digits()];
    texts.extend(state.tags.iter().map(ToString::to_string));
    for clip in open.graph.clips_of(position) {
        texts.push(open.clip_name(library.names(), clip));
    }
    let text = texts.join(" ").to_lowercase();
    filter.split_whitespace().all(|word| text.contains(word))
}

/// Groups the edges at `positions` by the state at their `far_end`, in the order of its label.
fn neighbours(
    open: &OpenGraph,
    positions: &[usize],
    far_end: fn(&Edge) -> usize,
) -> Vec<Neighbour> {
    let mut edges_by_state: HashMap<usize, Vec<Edge>> = HashMap::new();
    for position in positions {
        let edge = &open.graph.edges[*position];
        let edges = edges_by_state.entry(far_end(edge)).or_default();
        edges.push(edge.clone());
    }
    let mut neighbours = Vec::new();
    for (state, edges) in edges_by_state {
        let state = open.state_id(state);
        neighbours.push(Neighbour { state, edges });
    }
    neighbours.sort_by_key(|each| (&open.labels[each.state.state], each.state.state));
    neighbours
}
