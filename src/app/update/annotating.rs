//! Changes the user's notes and stars, keeps them on disk, and exports them.

use std::path::Path;
use std::sync::{Arc, Mutex};

use super::browsing::search_again;
use super::previewing;
use crate::app::settings::{AnnotationChange, AnnotationEdit, AnnotationFile};
use crate::app::state::State;
use crate::app::tasks::TaskKind;
use crate::cache::lock;
use crate::catalog::ClipId;
use crate::formats::notes::on_one_line;
use crate::formats::text::counted;
use crate::library::{ClipKey, NotesList};
use crate::problem::Problem;
use crate::storage::atomic;

/// Begins to read the notes and stars of earlier runs.
pub fn load(state: &mut State) {
    let file = AnnotationFile::new(state.settings.folders.data.clone());
    state.annotating.file = Arc::new(Mutex::new(file));
    synchronise(state, Vec::new());
}

pub fn set_note(state: &mut State, clip: ClipId, text: &str) {
    let library = state.library();
    let Some(entry) = library.entry(clip) else {
        return;
    };
    let annotation = library.annotations().get(entry);
    let change = AnnotationChange {
        key: ClipKey::of(entry),
        edit: AnnotationEdit::Note {
            before: annotation.cloned().unwrap_or_default().note,
            after: on_one_line(text),
        },
    };
    make_changes(state, vec![change]);
}

/// Stars `clip`, or takes its star off. If it is selected, the whole selection goes with it.
pub fn toggle_selected_stars(state: &mut State, clip: ClipId) {
    let selected = &state.browser.selected;
    if selected.contains(&clip) {
        toggle_stars(state, clip, &Vec::from_iter(selected.iter().copied()));
    } else {
        toggle_stars(state, clip, &[clip]);
    }
}

/// Stars `clips`, or takes their stars off if `leader` has one.
pub fn toggle_stars(state: &mut State, leader: ClipId, clips: &[ClipId]) {
    let library = state.library();
    let Some(leader) = library.entry(leader) else {
        return;
    };
    let is_starred = !library.is_starred(leader);
    let mut changes = Vec::new();
    for entry in clips.iter().filter_map(|id| library.entry(*id)) {
        changes.push(AnnotationChange {
            key: ClipKey::of(entry),
            edit: AnnotationEdit::Star(is_starred),
        });
    }
    make_changes(state, changes);
}

/// Shows `clip` in the inspector, with the keyboard in its note.
pub fn edit_note(state: &mut State, clip: ClipId) {
    if state.viewer.current_clip() != Some(clip) {
        previewing::play(state, clip);
    }
    state.settings.layout.inspector = true;
    state.annotating.note_to_focus = Some(clip);
}

fn make_changes(state: &mut State, changes: Vec<AnnotationChange>) {
    let annotations = state.files.annotations_mut();
    for change in &changes {
        change.apply(annotations);
    }
    search_again(state);
    synchronise(state, changes);
}

/// Saves `changes` in the background, and takes in what other windows have saved.
pub fn synchronise(state: &mut State, changes: Vec<AnnotationChange>) {
    state.annotating.request_count += 1;
    let request = state.annotating.request_count;
    let file = state.annotating.file.clone();
    state.tasks.spawn(TaskKind::Annotate, move |_, reporter| {
        let mut file = lock(&file);
        let problems = file.synchronise(changes);
        let known = file.known().clone();
        reporter.send(move |state| {
            state.messages.report_all(problems);
            let is_last = request == state.annotating.request_count;
            if is_last && *state.library().annotations() != known {
                *state.files.annotations_mut() = known;
                search_again(state);
            }
        });
    });
}

/// Gives the notes files to their archives, once a scan has brought all that it will.
pub fn assign_notes_files(state: &mut State) {
    if state.library().catalog().notes_files().is_empty() {
        return;
    }
    let warnings = state.files.library_mut().assign_notes_files();
    let outdated = std::mem::replace(&mut state.files.notes_warnings, warnings.clone());
    state
        .messages
        .retract(|problem| outdated.contains(problem) && !warnings.contains(problem));
    for warning in warnings {
        if !outdated.contains(&warning) {
            state.messages.report(warning);
        }
    }
}

/// Returns the notes on the archive that plays. If there are none to write, the user is told why.
pub fn notes_to_export(state: &mut State) -> Option<NotesList> {
    let library = state.library();
    let archive = library.archive(state.viewer.current_clip()?.archive)?;
    let list = library.notes_list(archive);
    if list.count > 0 {
        return Some(list);
    }
    let name = &archive.name;
    state.messages.status = if list.unnumbered > 0 {
        format!("The clips of {name} have no numbers to list notes by. Open their .mtar.")
    } else {
        format!("No clip of {name} has a note yet. Write one in the inspector.")
    };
    None
}

/// Writes the notes on the archive that plays to `path`, which the user has agreed to replace.
pub fn export_notes(state: &mut State, path: &Path) {
    let Some(list) = notes_to_export(state) else {
        return;
    };
    let path = path.to_owned();
    state.tasks.spawn(TaskKind::Write, move |_, reporter| {
        let outcome = atomic::write(&path, list.text.as_bytes(), true);
        reporter.send(move |state| match outcome {
            Ok(()) => state.messages.status = export_status(&list, &path),
            Err(error) => state.messages.report(Problem::error("Notes", error)),
        });
    });
}

fn export_status(list: &NotesList, path: &Path) -> String {
    let mut status = format!(
        "Saved {} as {}.",
        counted(list.count, "note"),
        path.display()
    );
    if list.unnumbered > 0 {
        let left_out = counted(list.unnumbered, "clip");
        status += &format!(" Left out {left_out} with no number.");
    }
    status
}
