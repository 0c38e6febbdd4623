//! Changes the sequence in the background, and keeps its warnings and its preview up to date.

use super::previewing;
use crate::app::preview::Subject;
use crate::app::state::State;
use crate::app::state::dialog::Dialog;
use crate::app::state::editing::{BatchResult, SequenceChange};
use crate::app::state::editor::Editor;
use crate::app::tasks::TaskKind;
use crate::library::Library;
use crate::problem::Problem;
use crate::sequence::Sequence;

/// Queues a change, after asking if the sequence would need a copy of its setup for it.
pub fn change(state: &mut State, change: SequenceChange) {
    match state.editing.editor() {
        Some(editor) if change.needs_copy_of_setup(editor) => {
            state.dialogs.show(Dialog::CopySetup(change));
        }
        _ => change_unasked(state, change),
    }
}

/// Queues a change. One that alters the sequence shows it, and starts one if there is none.
pub fn change_unasked(state: &mut State, change: SequenceChange) {
    if change.alters_sequence() {
        if state.editing.editor().is_none() {
            start_empty_sequence(state);
        }
        if state.shown_editor().is_none() {
            // The preview of the sequence is built once the change has been made.
            state.tasks.cancel(TaskKind::Preview);
            previewing::set_subject(state, Subject::Sequence);
        }
    }
    previewing::note_hidden_characters(state);
    match change {
        SequenceChange::Drag(_) => state.playback.hold_view(),
        _ => state.playback.release_view(),
    }
    state.editing.push(change, state.files.library());
}

/// Starts a sequence with no items, on the setup of the open one if that is a project's.
pub fn start_empty_sequence(state: &mut State) {
    let sequence = match state.editing.editor() {
        Some(editor) => editor.sequence.emptied(),
        None => Sequence::default(),
    };
    // Compiling indexes every clip of the library, so the real one is left to the background.
    let editor = Editor::new(sequence, &Library::default()).ok();
    state.editing.replace(editor);
    state
        .editing
        .push(SequenceChange::Recompile, state.files.library());
}

/// Brings the selection, the sequence and the preview in line with what is open now.
pub fn library_changed(state: &mut State) {
    let library = state.files.library();
    state
        .browser
        .selected
        .retain(|id| library.entry(*id).is_some());
    state.editing.push(SequenceChange::Recompile, library);
    // The preview of the sequence is built once that has been compiled.
    if state.shown_editor().is_none() {
        previewing::rebuild(state);
    }
}

/// Sends the changes that are waiting to the background.
pub fn start_batch(state: &mut State) {
    if let Some(batch) = state.editing.start_batch() {
        let library = state.library().clone();
        state
            .tasks
            .replace(TaskKind::Edit, move |_| batch.run(&library), finish_batch);
    }
}

/// Makes every pending change before it returns.
pub fn catch_up(state: &mut State) {
    if let Some(batch) = state.editing.restart_batch() {
        let result = batch.run(state.library());
        finish_batch(state, result);
    }
}

fn finish_batch(state: &mut State, result: BatchResult) {
    if let Some(failures) = state.editing.finish_batch(result) {
        sequence_changed(state);
        state.messages.report_all(failures);
    }
}

/// Replaces the warnings of the sequence with its present ones, and shows it as it is now.
pub fn sequence_changed(state: &mut State) {
    let Some(editor) = state.editing.editor() else {
        return;
    };
    let label = editor.sequence.label();
    state
        .messages
        .retract(|problem| problem.source == label && !editor.opening_problems.contains(problem));
    for warning in &editor.compiled.schedule.warnings {
        state.messages.report(Problem::warning(&label, warning));
    }
    if state.shown_editor().is_some() {
        previewing::rebuild(state);
    }
}
