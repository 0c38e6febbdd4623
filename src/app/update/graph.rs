//! Reads the motion graphs in the background, plays their states, and keeps the selected state in
//! line with the clip that plays.

use std::sync::Arc;

use super::{browsing, editing, previewing};
use crate::anim::graph::FrameUse;
use crate::app::preview::Subject;
use crate::app::state::State;
use crate::app::state::centre::CentreTab;
use crate::app::state::editing::SequenceChange;
use crate::app::state::graph::{GraphAction, PlayedState};
use crate::app::tasks::TaskKind;
use crate::library::{GraphId, OpenGraphs, StateId, UseId};

pub fn apply(state: &mut State, action: GraphAction) {
    let library = state.library().clone();
    let view = &mut state.graph;
    match action {
        GraphAction::Show(id) => view.show(id, &library),
        GraphAction::Filter(text) => {
            view.filter = text;
            view.list(&library);
        }
        GraphAction::ToggleOnlyConnected => {
            view.only_connected = !view.only_connected;
            view.list(&library);
        }
        GraphAction::PlayState(id) => play_state(state, id),
        GraphAction::PlayClip(used) => play(state, used),
        GraphAction::AddStep => {
            if let Some(used) = view.selected() {
                view.add_step(used);
            }
        }
        GraphAction::WalkTo(next) => walk_to(state, next),
        GraphAction::RemoveStep(position) => view.remove_step(position),
        GraphAction::ClearWalk => view.walk = None,
        GraphAction::SendWalk => {
            if let Some(walk) = view.walk.clone() {
                editing::change(state, SequenceChange::AppendWalk(walk));
            }
        }
        GraphAction::Revealed => view.wants_reveal = false,
    }
}

/// Plays the state that is `distance` rows from the selected one, or else the first.
pub fn play_neighbouring_row(state: &mut State, distance: isize) {
    let view = &state.graph;
    let selected = view.selected().map(|used| used.state.state);
    let row = match view.rows.iter().position(|row| Some(*row) == selected) {
        Some(row) => row.saturating_add_signed(distance),
        None => 0,
    };
    if let Some(shown) = &view.shown
        && let Some(&position) = view.rows.get(row)
    {
        play_state(state, shown.state_id(position));
    }
}

fn play_state(state: &mut State, id: StateId) {
    play(state, state.graph.first_use(id, state.library()));
}

/// Selects a state, and plays one of its clips as the state does.
fn play(state: &mut State, id: UseId) {
    let library = state.library().clone();
    state.graph.select(id, &library);
    let label = state.graph.graphs.label(id.state);
    let Some(used) = state.graph.graphs.clip_use(id).copied() else {
        state.messages.status = format!("{label} plays no clip.");
        return;
    };
    let Some(entry) = library.catalog().entry_with_key(used.key) else {
        state.messages.status = format!("No open archive holds this clip of {label}.");
        return;
    };
    state.messages.status.clear();
    browsing::reveal_clip(state, entry.id);
    previewing::play(state, entry.id);
    // The clip may be the one that plays already, in another state or paused.
    state.playback.start(state.playback.timing);
    state.view.mirror = used.is_mirrored;
    state.graph.followed = Some(entry.id);
    state.graph.played = Some(PlayedState {
        clip: entry.id,
        is_mirrored: used.is_mirrored,
        frame_to_hold: match used.frames {
            FrameUse::Held(frame) => Some(frame),
            FrameUse::All | FrameUse::Grid { .. } => None,
        },
    });
}

fn walk_to(state: &mut State, next: StateId) {
    let library = state.library().clone();
    let view = &mut state.graph;
    if let Some(selected) = view.selected()
        && view.last_step().map(|last| last.state) != Some(selected.state)
        && view.can_walk(selected, &library)
    {
        view.add_step(selected);
    }
    let next = view.first_use(next, &library);
    view.add_step(next);
    play(state, next);
}

/// Catches up with what has been opened and played since the last call.
pub fn keep_up(state: &mut State) {
    // A game's graphs are read only once all its clips are listed.
    if state.graph.revision != state.files.revision() && !state.tasks.is_running(TaskKind::Open) {
        state.graph.revision = state.files.revision();
        let library = state.library().clone();
        state
            .tasks
            .replace(TaskKind::Graphs, move |_| library.graphs(), take_in);
    }
    follow_clip(state);
    finish_playing(state);
}

fn take_in(state: &mut State, graphs: Arc<OpenGraphs>) {
    let library = state.library().clone();
    // The library also changes with a choice of model, which leaves the graphs alone.
    if !Arc::ptr_eq(&graphs, &state.graph.graphs) {
        state.messages.report_all(graphs.problems.clone());
        state.graph.replace(graphs.clone(), &library);
    }
    if let Some(file) = state.graph.file_to_show.take()
        && let Some(open) = graphs
            .all()
            .iter()
            .find(|open| open.source.identity() == file)
    {
        show_opened(state, open.id);
    }
    if graphs.all().is_empty() && state.centre == CentreTab::Graph {
        state.centre = CentreTab::Viewport;
    }
}

/// Shows the graph that the user has just opened. If it does not use the clip that plays, that clip
/// does not lead back to another graph.
fn show_opened(state: &mut State, id: GraphId) {
    let library = state.library().clone();
    state.graph.show(id, &library);
    state.centre = CentreTab::Graph;
    let uses = state.graph.graphs.uses_of(current_key(state));
    if uses.iter().any(|used| used.state.graph == id) {
        state.graph.followed = None;
    } else {
        state.graph.followed = state.viewer.current_clip();
    }
}

fn current_key(state: &State) -> Option<u64> {
    state.library().entry(state.viewer.current_clip()?)?.key
}

/// Selects a state that uses the clip in the viewport, unless the selected one does.
fn follow_clip(state: &mut State) {
    let clip = state.viewer.current_clip();
    if clip == state.graph.followed {
        return;
    }
    let library = state.library().clone();
    let key = current_key(state);
    let view = &mut state.graph;
    view.followed = clip;
    let uses = view.graphs.uses_of(key);
    if view.selected().is_some_and(|used| uses.contains(&used)) {
        return;
    }
    let shown = view.shown.as_ref().map(|open| open.id);
    // `false` sorts first, so this is a use in the shown graph, and as the clip is stored.
    let best = uses.iter().min_by_key(|id| {
        let used = view.graphs.clip_use(**id);
        let is_plain = used.is_some_and(|used| used.is_body_motion() && !used.is_mirrored);
        (Some(id.state.graph) != shown, !is_plain)
    });
    if let Some(&used) = best {
        view.select(used, &library);
    }
}

/// Stops a held pose at its frame, and takes a state's mirror off whatever is shown after it.
fn finish_playing(state: &mut State) {
    let Some(played) = &mut state.graph.played else {
        return;
    };
    if state.viewer.subject() != Some(Subject::Clip(played.clip)) {
        if played.is_mirrored {
            state.view.mirror = false;
        }
        state.graph.played = None;
    } else if !state.tasks.is_running(TaskKind::Preview)
        && let Some(frame) = played.frame_to_hold.take()
    {
        let playback = &mut state.playback;
        playback.scrub(playback.timing.time_of(frame as f32));
        playback.end_scrub();
        playback.playing = false;
    }
}
