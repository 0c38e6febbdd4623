//! Closes the sequence or archives, and asks first if that would lose edits.

use std::path::Path;

use super::{editing, opening, previewing};
use crate::app::preview::Subject;
use crate::app::state::State;
use crate::app::state::dialog::{Departure, Dialog};
use crate::app::tasks::TaskKind;

/// Carries out `departure`, or asks first about archives and then the sequence that are unsaved.
pub fn request(state: &mut State, departure: Departure) {
    if state.unsaved_archives_closed_by(&departure).is_empty() {
        request_for_sequence(state, departure);
    } else {
        state.dialogs.show(Dialog::UnsavedArchives(departure));
    }
}

/// Carries out `departure`, or asks first if it closes a sequence that has not been saved.
pub fn request_for_sequence(state: &mut State, departure: Departure) {
    if departure.closes_sequence() && state.editing.is_modified() {
        state.dialogs.show(Dialog::Unsaved(departure));
    } else {
        carry_out(state, departure);
    }
}

/// Carries out `departure` without asking.
pub fn carry_out(state: &mut State, departure: Departure) {
    match departure {
        Departure::OpenSequence(path) => opening::open_sequence(state, Some(&path), None),
        Departure::ChangeSetup(setup) => {
            let sequence = state.editing.path().map(Path::to_owned);
            opening::open_sequence(state, sequence.as_deref(), Some(&setup));
        }
        Departure::NewSequenceOn(setup) => opening::start_on_setup(state, &setup),
        Departure::NewSequence => {
            editing::start_empty_sequence(state);
            // Until it is compiled it has no models, and a preview would say that it lacks them.
            state.tasks.cancel(TaskKind::Preview);
            previewing::set_subject(state, Subject::Sequence);
            state.playback.time = 0.0;
        }
        Departure::CloseArchive(id) => {
            state.files.library_mut().close_archive(id);
            editing::library_changed(state);
        }
        Departure::CloseGame(path) => opening::close_game(state, &path),
        Departure::CloseMod(file) => close_mod(state, file),
        Departure::CloseAll => close_all(state),
        Departure::Quit => state.is_quitting = true,
    }
}

fn close_mod(state: &mut State, file: u64) {
    let before = state.library().clone();
    let library = state.files.library_mut();
    for archive in before.archives() {
        if Departure::CloseMod(file).closes(&before, archive) {
            library.close_archive(archive.id);
        }
    }
    for asset in before.catalog().assets().all() {
        if asset.source.file_identity() == file {
            library.close_asset(asset.id);
        }
    }
    editing::library_changed(state);
}

fn close_all(state: &mut State) {
    state.tasks.cancel(TaskKind::Open);
    state.tasks.cancel(TaskKind::EditArchive);
    state.drafts = Default::default();
    state.editing.replace(None);
    state.actors.remove_all();
    state.view.overlay = None;
    state.viewer.last_clip = None;
    state.messages.clear_problems();
    state.files.notes_warnings.clear();
    state.files.library_mut().close_all();
    editing::library_changed(state);
}
