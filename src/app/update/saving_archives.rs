//! Fills in the dialog that saves edited archives, and saves them in the background.

use std::sync::Arc;

use super::departing;
use crate::app::draft_edit::DraftVersion;
use crate::app::state::State;
use crate::app::state::dialog::Dialog;
use crate::app::state::draft_forms::{SaveChoices, SaveForm};
use crate::app::tasks::TaskKind;
use crate::catalog::ArchiveId;
use crate::edit::Draft;
use crate::edit::save::{self, SaveOptions, Saved};
use crate::problem::Problem;
use crate::storage::folder_of;

pub fn show_dialog(state: &mut State) {
    state.dialogs.show(Dialog::SaveArchives(Box::new(SaveForm {
        choices: state.drafts.last_save.clone(),
        ..SaveForm::default()
    })));
    review(state);
}

/// Leaves an archive out of what is saved, or takes it back in.
pub fn toggle(state: &mut State, id: ArchiveId) {
    if let Some(form) = state.dialogs.save_form() {
        if form.left_out.contains(&id) {
            form.left_out.retain(|other| *other != id);
        } else {
            form.left_out.push(id);
        }
        review(state);
    }
}

/// The versions that the open dialog would save.
fn versions_to_save(state: &State) -> Vec<Arc<DraftVersion>> {
    let Some(Dialog::SaveArchives(form)) = &state.dialogs.open else {
        return Vec::new();
    };
    let mut versions = Vec::new();
    for archive in state.drafts.changed() {
        if !form.left_out.contains(&archive.id) {
            versions.push(archive.version.clone());
        }
    }
    versions
}

fn drafts_of(versions: &[Arc<DraftVersion>]) -> Vec<Draft> {
    versions.iter().map(|each| each.draft.clone()).collect()
}

/// Works out how the archives can be saved and what they would break, if the dialog is open.
pub fn review(state: &mut State) {
    let drafts = drafts_of(&versions_to_save(state));
    let Some(form) = state.dialogs.save_form() else {
        return;
    };
    form.hazards = None;
    form.failure = None;
    let library = state.library().clone();
    state.tasks.cancel(TaskKind::Review);
    state
        .tasks
        .spawn(TaskKind::Review, move |progress, reporter| {
            let options = SaveOptions::of(&library, &drafts);
            let own = progress.clone();
            reporter.send(move |state| {
                if !own.is_cancelled() {
                    take_options(state, options);
                }
            });
            let mut hazards = Vec::new();
            for draft in &drafts {
                hazards.extend(save::hazards(&library, draft, progress));
            }
            let own = progress.clone();
            reporter.send(move |state| {
                if let Some(form) = state.dialogs.save_form()
                    && !own.is_cancelled()
                {
                    form.hazards = Some(hazards);
                }
            });
        });
}

fn take_options(state: &mut State, options: SaveOptions) {
    let folder = state.settings.folder_to_save_in();
    let Some(form) = state.dialogs.save_form() else {
        return;
    };
    let usual = || SaveChoices::usual(&options, &folder);
    let choices = form.choices.get_or_insert_with(usual);
    choices.adapt_to(&options);
    form.options = Some(options);
    look_for_existing_file(state);
}

pub fn change_choices(state: &mut State, mut choices: SaveChoices) {
    if let Some(form) = state.dialogs.save_form() {
        if let Some(options) = &form.options {
            choices.suggest_name(options);
        }
        form.choices = Some(choices);
        form.failure = None;
        look_for_existing_file(state);
    }
}

/// Finds out whether saving would replace a file. A slow disk must not hold up the window for that.
fn look_for_existing_file(state: &mut State) {
    if let Some(form) = state.dialogs.save_form()
        && let (Some(options), Some(choices)) = (&form.options, &form.choices)
        && let Ok(request) = choices.request(options)
    {
        state.tasks.replace(
            TaskKind::FindFile,
            move |_| {
                if request.path.exists() {
                    Some(request.path)
                } else {
                    None
                }
            },
            |state, file| {
                if let Some(form) = state.dialogs.save_form() {
                    form.existing_file = file;
                }
            },
        );
    }
}

/// Saves as the dialog says.
pub fn save(state: &mut State, replace: bool) {
    let versions = versions_to_save(state);
    let Some(form) = state.dialogs.save_form() else {
        return;
    };
    let (Some(options), Some(choices)) = (&form.options, form.choices.clone()) else {
        return;
    };
    let Ok(mut request) = choices.request(options) else {
        return;
    };
    request.overwrite = replace;
    let library = state.library().clone();
    state.tasks.spawn(TaskKind::Write, move |_, reporter| {
        let outcome = save::save(&library, &drafts_of(&versions), &request);
        reporter.send(move |state| match outcome {
            Ok(saved) => finish(state, saved, versions, choices),
            Err(problem) => fail(state, problem),
        });
    });
}

/// Records the save, and then does whatever was waiting for it.
fn finish(state: &mut State, saved: Saved, versions: Vec<Arc<DraftVersion>>, choices: SaveChoices) {
    state.drafts.mark_saved(versions, &saved.path);
    state.drafts.last_save = Some(choices);
    state.settings.export_folder = Some(folder_of(&saved.path).into());
    state.settings.add_recent(&saved.path);
    state.messages.status = format!("Saved {}.", saved.path.display());
    state.messages.report_all(saved.warnings);
    if state.dialogs.save_form().is_some() {
        state.dialogs.open = None;
        if let Some(departure) = state.dialogs.after_save.take() {
            departing::request(state, departure);
        }
    }
}

fn fail(state: &mut State, problem: Problem) {
    match state.dialogs.save_form() {
        Some(form) => form.failure = Some(problem.brief()),
        None => state.messages.report(problem),
    }
    look_for_existing_file(state);
}
