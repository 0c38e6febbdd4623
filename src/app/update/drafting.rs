//! Edits archives in the background, one edit after another, and shows what comes of each.

use super::{browsing, editing, previewing, saving_archives};
use crate::app::draft_edit::{DraftEdit, EditJob, MadeEdit, entry_of_key};
use crate::app::state::State;
use crate::app::state::dialog::Dialog;
use crate::app::state::drafts::DraftStep;
use crate::app::state::editing::SequenceChange;
use crate::app::state::view::Framing;
use crate::app::tasks::TaskKind;
use crate::app::wording::sentence;
use crate::catalog::{ArchiveId, ClipId};
use crate::problem::Problem;

/// Queues an edit, and closes the dialog that it was made in.
pub fn edit(state: &mut State, edit: DraftEdit) {
    state
        .dialogs
        .open
        .take_if(|dialog| matches!(dialog, Dialog::AddClip(_) | Dialog::Reshape(_)));
    state.messages.alert = None;
    state.drafts.offer = None;
    state.drafts.waiting.push_back(edit);
}

/// Follows the files of the edited archives, and starts the next edit that waits.
pub fn keep_up(state: &mut State) {
    if !state.tasks.is_running(TaskKind::EditArchive) {
        state.drafts.started = None;
    }
    follow_files(state);
    // An edit that takes the sequence must get it with the changes that came before.
    if state.drafts.started.is_some() || state.tasks.is_running(TaskKind::Edit) {
        return;
    }
    let Some(edit) = state.drafts.waiting.pop_front() else {
        return;
    };
    state.drafts.started = Some(edit.archive);
    // With no changes left the file is shown, and that may be newer than the draft.
    let edited = state.drafts.changed().find(|each| each.id == edit.archive);
    let job = EditJob {
        library: state.library().clone(),
        version: edited.map(|archive| archive.version.clone()),
        sequence: previewing::sequence_in_editor(state),
        edit,
    };
    let work = move |progress: &_| job.run(progress);
    state.tasks.replace(TaskKind::EditArchive, work, finish);
}

fn finish(state: &mut State, outcome: Result<MadeEdit, Problem>) {
    state.drafts.started = None;
    let made = match outcome {
        Ok(made) => made,
        Err(problem) => {
            state.messages.status = "Nothing was changed.".into();
            state.messages.report(problem);
            return;
        }
    };
    let archive = made.archive;
    let key = made.key;
    if state.library().archive(archive).is_some() {
        state.messages.status = sentence(&made.description);
        state.drafts.hides_source = false;
        if made.after.sources.contains_key(&key) {
            state.view.framing = Framing::Now;
        }
        state.drafts.push(made);
        show_version(state, archive, key);
    }
}

/// Takes back the latest edit, be it to an archive or to the sequence.
pub fn undo(state: &mut State) {
    if state.drafts.has_pending() {
        if state.drafts.waiting.pop_back().is_none() {
            cancel_started(state);
        }
        state.messages.status = "The edit was stopped before it was made.".into();
    } else if state.drafts.undo_time() > state.editing.undo_time() {
        let step = state.drafts.undo();
        show_step(state, step, "Undone");
    } else {
        editing::change(state, SequenceChange::Undo);
    }
}

/// Makes the edit again that was undone last, be it to an archive or to the sequence.
pub fn redo(state: &mut State) {
    if state.drafts.redo_time() <= state.editing.redo_time() {
        editing::change(state, SequenceChange::Redo);
    } else if !state.drafts.has_pending() {
        let step = state.drafts.redo();
        show_step(state, step, "Redone");
    }
}

fn cancel_started(state: &mut State) {
    state.tasks.cancel(TaskKind::EditArchive);
    state.drafts.started = None;
}

fn show_step(state: &mut State, step: Option<DraftStep>, what_happened: &str) {
    if let Some(step) = step {
        state.messages.status = format!("{what_happened}: {}.", step.description);
        show_version(state, step.archive, step.key);
    }
}

/// Lists an archive as its edits have left it, and plays the clip that has `key`. If that is gone
/// and was playing, the next listed clip plays.
fn show_version(state: &mut State, id: ArchiveId, key: u64) {
    let Some(edited) = state.drafts.get(id) else {
        return;
    };
    let playing = state.current_entry().cloned();
    let library = state.files.library_mut();
    match &edited.version.overlay {
        Some(overlay) => library.show_overlay(overlay),
        None => library.remove_overlay(id),
    }
    let library = state.library();
    let mut to_play = entry_of_key(library, id, key).map(|entry| entry.id);
    if to_play.is_none()
        && let Some(playing) = playing
        && library.entry(playing.id).is_none()
        && let Some(archive) = library.archive(id)
    {
        let in_its_place = archive.clips.get(playing.index).or(archive.clips.last());
        to_play = listed_beside(state, playing.id).or(in_its_place.map(|entry| entry.id));
    }
    if let Some(clip) = to_play {
        previewing::play(state, clip);
        browsing::reveal_clip(state, clip);
        state.playback.start(state.playback.timing);
    }
    editing::library_changed(state);
    saving_archives::review(state);
}

/// The nearest clip under the row of `gone` that is still there, or else the nearest above it.
fn listed_beside(state: &State, gone: ClipId) -> Option<ClipId> {
    let listed: Vec<ClipId> = state.browser.shown.clips().collect();
    let row = listed.iter().position(|clip| *clip == gone)?;
    let (above, below) = listed.split_at(row);
    let mut nearest_first = below.iter().chain(above.iter().rev()).copied();
    nearest_first.find(|clip| state.library().entry(*clip).is_some())
}

/// Gives up the edits to an archive, and shows what its file holds.
pub fn discard(state: &mut State, id: ArchiveId) {
    if state.drafts.started == Some(id) {
        cancel_started(state);
    }
    state.drafts.forget(id);
    state.files.library_mut().remove_overlay(id);
    editing::library_changed(state);
    saving_archives::review(state);
}

/// Forgets the archives that have been closed. One whose file has changed follows that, after a
/// question if it has edits to lose.
fn follow_files(state: &mut State) {
    let ids: Vec<ArchiveId> = state.drafts.all().iter().map(|each| each.id).collect();
    for id in ids {
        let Some(original) = state.library().original_archive(id) else {
            state.drafts.forget(id);
            continue;
        };
        let file_version = original.source().map(|source| source.version());
        let is_unsaved = state.drafts.is_unsaved(id);
        let Some(edited) = state.drafts.get_mut(id) else {
            continue;
        };
        // A save over the file counts as one only when its task has reported.
        if edited.file_version == file_version || state.tasks.is_running(TaskKind::Write) {
            continue;
        }
        if !is_unsaved {
            discard(state, id);
        } else if state.dialogs.open.is_none() {
            edited.file_version = file_version;
            state.dialogs.show(Dialog::ChangedOnDisk(id));
        }
    }
}
