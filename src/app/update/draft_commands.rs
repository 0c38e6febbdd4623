//! Turns what the user asks for into edits of archives, with a dialog where that takes details.

use std::sync::Arc;

use super::{departing, drafting, saving_archives};
use crate::app::draft_edit::{DraftEdit, EditKind, NewMotion};
use crate::app::state::State;
use crate::app::state::dialog::Dialog;
use crate::app::state::draft_forms::{AddForm, ReshapeForm};
use crate::app::state::drafts::DraftAction;
use crate::app::tasks::TaskKind;
use crate::catalog::{Archive, ArchiveId, ClipId};
use crate::edit::{Draft, Trim};
use crate::library::Library;
use crate::problem::Problem;

/// A new clip goes here if no clip of its archive has a known folder.
const USUAL_FOLDER: &str = "/Assets/tpp/motion/mod";

pub fn apply(state: &mut State, action: DraftAction) {
    match action {
        DraftAction::Edit(edit) => drafting::edit(state, edit),
        DraftAction::ToggleSource => {
            state.drafts.hides_source ^= true;
            state.view.frame_if_lost();
        }
        DraftAction::ToggleSourceGhost => state.drafts.source_is_ghost ^= true,
        DraftAction::DismissOffer => state.drafts.offer = None,
        DraftAction::ChangeAddForm(form) => show_add_form(state, form),
        DraftAction::ChangeReshapeForm(form) => state.dialogs.show(Dialog::Reshape(form)),
        DraftAction::ToggleSaved(id) => saving_archives::toggle(state, id),
        DraftAction::ChangeSaveChoices(choices) => saving_archives::change_choices(state, *choices),
        DraftAction::Save { replace } => saving_archives::save(state, replace),
        DraftAction::SaveBeforeDeparting => {
            if let Some(Dialog::UnsavedArchives(departure)) = state.dialogs.open.take() {
                saving_archives::show_dialog(state);
                state.dialogs.after_save = Some(departure);
            }
        }
        DraftAction::DepartUnsaved => {
            if let Some(Dialog::UnsavedArchives(departure)) = state.dialogs.open.take() {
                departing::request_for_sequence(state, departure);
            }
        }
        DraftAction::Discard(id) => {
            state.dialogs.cancel();
            drafting::discard(state, id);
        }
    }
}

/// Queues the replacement of a clip.
pub fn replace(state: &mut State, clip: ClipId, motion: NewMotion) {
    if let Some(entry) = state.library().entry(clip)
        && let Some(edit) = DraftEdit::replacing(entry, motion)
    {
        drafting::edit(state, edit);
    }
}

pub fn replace_current(state: &mut State, motion: NewMotion) {
    if let Some(clip) = state.viewer.current_clip() {
        replace(state, clip, motion);
    }
}

pub fn copy_current(state: &mut State) {
    let Some(entry) = state.current_entry().cloned() else {
        return;
    };
    let name = state.library().name(&entry).into_owned();
    state.messages.status = format!("Copied {name}. Paste it over a clip to replace that.");
    state.drafts.text_to_copy = Some(name);
    state.drafts.copied = Some(entry);
}

pub fn paste_over_current(state: &mut State) {
    if let Some(entry) = state.drafts.copied.clone() {
        replace_current(state, NewMotion::Clip(entry));
    }
}

/// Removes the clip that plays, with those of its archive that are selected along with it.
pub fn remove_selected(state: &mut State) {
    let Some(current) = state.current_entry() else {
        return;
    };
    let archive = current.id.archive;
    let mut clips = vec![current.clone()];
    if state.browser.selected.contains(&current.id) {
        clips = state.browser.selection(state.library());
        clips.retain(|entry| entry.id.archive == archive);
    }
    let keys = clips.iter().filter_map(|entry| entry.key).collect();
    let kind = EditKind::Remove { keys };
    drafting::edit(state, DraftEdit { archive, kind });
}

pub fn revert_current(state: &mut State) {
    if let Some(entry) = state.current_entry()
        && let Some(key) = entry.key
    {
        let archive = entry.id.archive;
        let kind = EditKind::Revert { key };
        drafting::edit(state, DraftEdit { archive, kind });
    }
}

/// Opens the dialog for the clip that plays. It starts trimmed to the loop range, if there is one.
pub fn ask_how_to_reshape(state: &mut State) {
    let Some(entry) = state.current_entry() else {
        return;
    };
    let (Some(key), Ok(timing)) = (entry.key, &entry.timing) else {
        return;
    };
    let last_frame = timing.last_frame().max(1);
    let mut kept = Trim {
        first: 0,
        last: last_frame,
    };
    if let Some(range) = state.playback.range {
        let [first, last] = range.map(|time| timing.frame_at(time).round() as u32);
        if first < last && last <= last_frame {
            kept = Trim { first, last };
        }
    }
    state.dialogs.show(Dialog::Reshape(ReshapeForm {
        archive: entry.id.archive,
        key,
        name: state.library().name(entry).into(),
        last_frame,
        frame_rate: timing.rate(),
        mirror: false,
        reverse: false,
        kept,
        frames: kept.last - kept.first,
        speed: 1.0,
    }));
}

/// Opens the dialog that adds the sequence, if that is shown, or else the clip that plays.
pub fn ask_where_to_add(state: &mut State) {
    let library = state.library();
    let (motion, motion_name) = match (state.shown_editor(), state.current_entry()) {
        (Some(editor), _) => (NewMotion::Sequence, editor.sequence.name()),
        (None, Some(entry)) => (NewMotion::Clip(entry.clone()), library.name(entry).into()),
        (None, None) => return,
    };
    let Some(archive) = likeliest_archive(state) else {
        let message = "no archive that can be edited is open. Open a .mtar, a .fpk or the game";
        state.messages.report(Problem::error(motion_name, message));
        return;
    };
    let form = AddForm {
        game_path: suggested_path(library, archive, &motion_name),
        archive: archive.id,
        motion,
        motion_name,
        draft: None,
    };
    show_add_form(state, form);
}

/// Picks the newest of the edited archives, or else that of the last clip, or else the first.
fn likeliest_archive(state: &State) -> Option<&Arc<Archive>> {
    let library = state.library();
    let edited = state.drafts.all().last().map(|archive| archive.id);
    let offered = state.drafts.offer.as_ref().map(|offer| offer.clip);
    let clips = offered.into_iter().chain(state.viewer.last_clip);
    let likely = edited.into_iter().chain(clips.map(|clip| clip.archive));
    let mut archives = likely
        .filter_map(|id| library.archive(id))
        .chain(library.archives());
    archives.find(|archive| Draft::refusal(archive).is_none())
}

/// Makes a path of `name` in the folder of the archive's clips.
fn suggested_path(library: &Library, archive: &Archive, name: &str) -> String {
    let clips = archive.clips.iter();
    let known = clips.filter_map(|entry| library.game_path(entry)).next();
    let folder = match known.and_then(|path| path.rsplit_once('/')) {
        Some((folder, _)) => folder,
        None => USUAL_FOLDER,
    };
    let is_refused = |letter: char| !letter.is_ascii_alphanumeric();
    format!("{folder}/{}_new", name.replace(is_refused, "_"))
}

/// Shows the form, and has its archive read if it has not been.
fn show_add_form(state: &mut State, mut form: AddForm) {
    let id = form.archive;
    form.draft.take_if(|draft| draft.original().id != id);
    if let Some(edited) = state.drafts.get(id) {
        form.draft = Some(edited.draft().clone());
    }
    if form.draft.is_none() {
        read_for_add_form(state, id);
    }
    state.dialogs.show(Dialog::AddClip(form));
}

fn read_for_add_form(state: &mut State, id: ArchiveId) {
    let library = state.library().clone();
    let open = move |_: &_| Draft::open(&library, id);
    state.tasks.replace(TaskKind::Review, open, |state, draft| {
        let Some(Dialog::AddClip(form)) = &mut state.dialogs.open else {
            return;
        };
        match draft {
            Ok(draft) if draft.original().id == form.archive => form.draft = Some(draft),
            Ok(_) => {}
            Err(problem) => {
                state.dialogs.cancel();
                state.messages.report(problem);
            }
        }
    });
}
