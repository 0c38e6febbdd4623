//! Fills in the export dialog, and exports in the background.

use std::sync::Arc;

use super::opening::save_settings;
use crate::app::preview::Subject;
use crate::app::state::State;
use crate::app::state::browser::Tab;
use crate::app::state::dialog::Dialog;
use crate::app::state::export_form::ExportForm;
use crate::app::tasks::TaskKind;
use crate::export::{self, Format, Options, Preset, Report, Selection};
use crate::formats::text::counted;
use crate::problem::Problem;
use crate::scene::AddedActors;

/// The model, sequence or layered pair that the viewport shows, or else the selected clips.
fn what_to_export(state: &State) -> Selection {
    // A model may still be in the viewport when the user has gone back to their selected clips.
    let is_at_selected_clips =
        state.browser.shows(Tab::Clips) && !state.browser.selected.is_empty();
    if !is_at_selected_clips
        && let Some(id) = state.viewer.current_model()
        && let Some(model) = state.library().asset(id)
    {
        return Selection::Model(model.clone());
    }
    if let Some(preview) = &state.viewer.preview {
        let is_layered_pair = preview.overlay.is_some() && state.browser.selected.len() <= 1;
        if matches!(preview.subject, Subject::Sequence | Subject::Fragment(_)) || is_layered_pair {
            return Selection::Motion(export::Subject {
                name: preview.title.clone(),
                motion: preview.actor.motion.clone(),
                resolved: preview.resolved.clone(),
            });
        }
    }
    Selection::Clips(state.browser.selection(state.library()))
}

/// The actors that are exported with `selection`: those in the viewport, if it is what that shows.
fn actors_to_export(state: &State, selection: &Selection) -> AddedActors {
    let is_shown = match selection {
        Selection::Clips(clips) => {
            clips.len() == 1 && state.viewer.current_clip() == Some(clips[0].id)
        }
        Selection::Motion(_) | Selection::Model(_) => true,
    };
    if is_shown {
        state.actors.as_they_play()
    } else {
        AddedActors::default()
    }
}

/// Opens the dialog with the options of the last export, and the root mode and mirror of the view.
/// The first export starts from the preset for Blender.
pub fn show_dialog(state: &mut State) {
    let selection = what_to_export(state);
    let formats: Vec<Format> = Format::ALL
        .into_iter()
        .filter(|format| format.can_hold(&selection))
        .collect();
    let mut options = Options {
        root: state.settings.root,
        mirror: state.view.mirror,
        ..state.settings.export.clone()
    };
    if state.settings.export_folder.is_none() {
        Preset::Blender.apply(&mut options);
    }
    if !formats.contains(&options.format) {
        options.format = Format::default();
    }

    let is_at_rest = matches!(selection, Selection::Model(_));
    if is_at_rest {
        options.mirror = false;
    }
    let added_count = actors_to_export(state, &selection).shown_count();
    let mut what;
    let name;
    let mut is_many = false;
    match selection {
        Selection::Motion(subject) => {
            what = format!("{}, baked as it plays", subject.name);
            name = subject.name;
        }
        Selection::Model(model) => {
            name = model.source.stem().into();
            what = format!("{name}, at rest");
        }
        Selection::Clips(clips) if clips.len() == 1 => {
            name = state.library().name(&clips[0]).into_owned();
            what = name.clone();
        }
        Selection::Clips(clips) => {
            what = counted(clips.len(), "clip");
            name = "clips".into();
            is_many = true;
        }
    }
    if added_count > 0 {
        what += &format!(", with {}", counted(added_count, "more actor"));
    }
    state.dialogs.show(Dialog::Export(ExportForm {
        what,
        is_many,
        is_at_rest,
        formats,
        options,
        one_file: state.settings.export_one_file,
        folder: state.settings.folder_to_save_in().display().to_string(),
        name,
        report: None,
    }));
}

/// Exports as the dialog says, and remembers its options for the next time.
pub fn export(state: &mut State, replace: bool) {
    let Some(form) = state.dialogs.export_form() else {
        return;
    };
    form.report = None;
    let destination = form.destination();
    let options = Options {
        force: replace,
        ..form.options.clone()
    };

    // A range suits only the clip that it was chosen for.
    state.settings.export = Options {
        range: None,
        ..form.options.clone()
    };
    state.settings.export_one_file = form.one_file;
    state.settings.export_folder = Some(form.folder_path());
    save_settings(state);

    let selection = what_to_export(state);
    let added = actors_to_export(state, &selection);
    let library = state.library().clone();
    state
        .tasks
        .spawn(TaskKind::Write, move |progress, reporter| {
            let report = export::export_scenes(
                &library,
                &selection,
                &added,
                &destination,
                &options,
                progress,
            );
            reporter.send(|state| finish(state, report));
        });
}

/// Shows the report in the dialog. If that has been closed, what was skipped is listed as errors.
fn finish(state: &mut State, report: Report) {
    state.messages.status = report.summary();
    if let Some(form) = state.dialogs.export_form() {
        form.report = Some(Arc::new(report));
        return;
    }
    for skipped in &report.skipped {
        let source = format!("Skipped {}", skipped.clip);
        state
            .messages
            .report(Problem::error(source, &skipped.reason));
    }
}
