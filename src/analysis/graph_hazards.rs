//! What a changed clip can get wrong for the motion graphs that use it.
//!
//! All of it is advice: the game was not run, and what a graph needs of a clip is inferred.

use crate::anim::Clip;
use crate::anim::graph::{ClipUse, Edge, FrameUse, Leave, Moment};
use crate::families::Hazard;
use crate::library::{Library, OpenGraph};

/// The word for scripts that every hazard here has.
const KIND: &str = "graph";
/// One clip is given no more hazards than this.
const MOST_FAULTS: usize = 8;

/// Lists how the graphs would suffer if the clip of `key` went from `old` to `new`.
///
/// With no `new` the clip has been removed. With no `old` only what is wrong in itself is listed.
pub fn graph_hazards(
    library: &Library,
    key: Option<u64>,
    old: Option<&Clip>,
    new: Option<&Clip>,
) -> Vec<Hazard> {
    let graphs = library.graphs();
    let mut faults: Vec<Fault> = Vec::new();
    for id in graphs.uses_of(key) {
        let Some(open) = graphs.graph(id.state.graph) else {
            continue;
        };
        if open.is_superseded {
            continue;
        }
        let state_use = StateUse {
            library,
            open,
            state: id.state.state,
            used: &open.graph.clips_of(id.state.state)[id.clip],
        };
        for cause in state_use.faults_of_change(old, new) {
            match faults.iter_mut().find(|fault| fault.cause == cause) {
                Some(fault) => fault.has_other_states |= fault.state != state_use.state_name(),
                None => faults.push(Fault {
                    cause,
                    state: state_use.state_name(),
                    has_other_states: false,
                }),
            }
            if faults.len() == MOST_FAULTS {
                return faults.iter().map(Fault::hazard).collect();
            }
        }
    }
    faults.iter().map(Fault::hazard).collect()
}

/// Something that is wrong with a clip, and the first state that it is wrong for.
struct Fault {
    cause: String,
    state: String,
    has_other_states: bool,
}

impl Fault {
    fn hazard(&self) -> Hazard {
        let mut message = format!("{}, for the state {}", self.cause, self.state);
        if self.has_other_states {
            message += " and others";
        }
        Hazard::new(KIND, message)
    }
}

/// One use of a clip by a state.
struct StateUse<'a> {
    library: &'a Library,
    open: &'a OpenGraph,
    state: usize,
    used: &'a ClipUse,
}

impl StateUse<'_> {
    fn state_name(&self) -> String {
        let label = &self.open.labels[self.state];
        format!("{label} of {}", self.open.source.file_name())
    }

    fn faults_of_change(&self, old: Option<&Clip>, new: Option<&Clip>) -> Vec<String> {
        let Some(new) = new else {
            return vec!["it is gone, but a motion graph needs it".into()];
        };
        let Some(old) = old else {
            return self.length_faults(new);
        };
        let mut faults = self.losses(old, new);
        // What was as wrong before is not the fault of the change.
        if old.timing.last_frame() != new.timing.last_frame() {
            faults.extend(self.length_faults(new));
        }
        faults
    }

    fn length_faults(&self, clip: &Clip) -> Vec<String> {
        let last = clip.timing.last_frame();
        let mut faults = Vec::new();
        match self.used.frames {
            FrameUse::Grid { columns, rows } => {
                let needed = (u64::from(columns) * u64::from(rows)).saturating_sub(1);
                if needed != u64::from(last) {
                    faults.push(format!(
                        "it ends at frame {last}, but must end at {needed} to be a \
                         {columns}×{rows} pose grid"
                    ));
                }
            }
            FrameUse::Held(frame) if frame > last => {
                faults.push(format!(
                    "it ends at frame {last}, but frame {frame} is held"
                ));
            }
            FrameUse::Held(_) | FrameUse::All => {}
        }
        for moment in self.moments() {
            if let Moment::Frame(frame) = moment
                && *frame > last
            {
                faults.push(format!(
                    "it ends at frame {last}, but a transition is at frame {frame}"
                ));
            }
        }
        faults
    }

    /// Lists the events and the motion point that the state needs, and that only `old` has.
    fn losses(&self, old: &Clip, new: &Clip) -> Vec<String> {
        let mut faults = Vec::new();
        for moment in self.moments() {
            if let Moment::Event(event) = moment
                && fires(old, event.hash_in(self.used))
                && !fires(new, event.hash_in(self.used))
            {
                let name = self.library.names().word(event.hash_in(self.used));
                faults.push(format!(
                    "it lost the event {name}, which times a transition"
                ));
            }
        }
        if let Some(anchor) = self.used.anchor
            && has_point(old, anchor)
            && !has_point(new, anchor)
        {
            let name = self.library.names().word(anchor);
            faults.push(format!(
                "it lost the motion point {name}, which lines it up"
            ));
        }
        faults
    }

    /// Lists the moments of the clip at which an edge leaves or enters the state.
    fn moments(&self) -> Vec<&Moment> {
        let mut moments = Vec::new();
        if !self.used.is_body_motion() || self.used.frames != FrameUse::All {
            return moments;
        }
        let graph = &self.open.graph;
        let state = &graph.states[self.state];
        let edge = |position: &usize| -> &Edge { &graph.edges[*position] };
        for leaving in state.edges_out.iter().map(edge) {
            if let Leave::At(moment) = &leaving.leave {
                moments.push(moment);
            }
        }
        moments.extend(state.edges_in.iter().map(|arriving| &edge(arriving).enter));
        moments
    }
}

fn fires(clip: &Clip, hash: u32) -> bool {
    let mut events = clip.events.iter();
    events.any(|event| event.hash == hash && !event.spans.is_empty())
}

fn has_point(clip: &Clip, hash: u32) -> bool {
    clip.points.iter().any(|point| point.hash == hash)
}
