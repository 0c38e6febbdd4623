//! Collects the results of background work, and starts the work that has become due.

use super::{browsing, database, drafting, editing, gallery, graph};
use crate::analysis::Stances;
use crate::app::state::State;
use crate::app::state::browser::Tab;
use crate::app::tasks::{Outcome, TaskKind};

/// Takes in what background work has finished. It is called at the start of every frame.
pub fn receive(state: &mut State) {
    while let Some(outcome) = state.tasks.next_outcome() {
        match outcome {
            Outcome::Update(update) => update(state),
            Outcome::Failure(problem) => state.messages.report(problem),
        }
    }
    start_due_work(state);
}

pub fn start_due_work(state: &mut State) {
    // A search is left to finish: restarting it for each file that arrives would never show any
    // rows.
    if state.files.needs_listing && !state.tasks.is_running(TaskKind::Search) {
        browsing::list_clips(state);
    }
    if state.files.needs_model_listing
        && state.browser.shows(Tab::Models)
        && !state.tasks.is_running(TaskKind::ModelSearch)
    {
        browsing::list_models(state);
    }
    if state.files.needs_measuring && !state.tasks.is_running(TaskKind::Open) {
        state.files.watch();
        measure_clips(state);
    }
    if !state.tasks.is_running(TaskKind::Edit) {
        editing::start_batch(state);
    }
    drafting::keep_up(state);
    gallery::build_missing_tiles(state);
    graph::keep_up(state);
    database::keep_up(state);
}

/// Works out the speed, turn and stances of each clip. The library keeps them, and the list and the
/// search read them there.
fn measure_clips(state: &mut State) {
    state.files.needs_measuring = false;
    let library = state.library().clone();
    state.tasks.cancel(TaskKind::Measure);
    state.tasks.spawn(TaskKind::Measure, move |progress, _| {
        Stances::gather_with_facts(&library, progress)
    });
}
