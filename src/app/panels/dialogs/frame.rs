//! The frame that every dialog has, and the small dialogs.

use egui::{Align2, Color32, Frame, Id, Label, Modal, RichText, Ui};

use super::parts::{buttons, list};
use super::{add_clip, changes, compare, export, help, reshape, save, typed_path};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{hint, is_confirmed, primary};
use crate::app::state::dialog::Dialog;
use crate::app::theme;
use crate::problem::Problem;
use crate::sequence::Conflict;

/// Draws the dialog that is open, if one is.
pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    let Some(dialog) = &cx.state.dialogs.open else {
        return;
    };
    let modal = modal(dialog)
        .frame(Frame::window(ui.style()))
        .show(ui.ctx(), |ui| {
            theme::outline_controls(ui);
            ui.set_width(width(dialog));
            ui.heading(title(dialog));
            ui.add_space(8.0);
            contents(ui, cx, dialog);
        });
    if modal.should_close() {
        cx.emit(Action::CloseDialog);
    }
}

/// Most dialogs stand in the middle of a dimmed window. The one that reshapes a clip leaves the
/// figure in sight.
fn modal(dialog: &Dialog) -> Modal {
    let id = Id::unique(title(dialog));
    if !matches!(dialog, Dialog::Reshape(_)) {
        return Modal::new(id).backdrop_color(Color32::from_black_alpha(110));
    }
    let corner = Modal::default_area(id).anchor(Align2::LEFT_BOTTOM, [12.0, -36.0]);
    Modal::new(id)
        .area(corner)
        .backdrop_color(Color32::TRANSPARENT)
}

fn title(dialog: &Dialog) -> &'static str {
    match dialog {
        Dialog::Help => "Keys and search terms",
        Dialog::Problems => "Warnings and errors",
        Dialog::Export(_) => "Export",
        Dialog::Compare { .. } => "Compare two archives",
        Dialog::Path(form) if form.is_for_reading() => "Replace with a file",
        Dialog::Path(_) => "Save as",
        Dialog::Unsaved(_) => "Save the sequence?",
        Dialog::CopySetup(_) => "Change a copy of the setup?",
        Dialog::Replace { .. } => "Replace these files?",
        Dialog::AddClip(_) => "Add under a new path",
        Dialog::Reshape(_) => "Mirror, reverse, trim or retime",
        Dialog::SaveArchives(_) => "Save the changes",
        Dialog::UnsavedArchives(_) => "Save the changed archives?",
        Dialog::ChangedOnDisk(_) => "Keep your changes?",
    }
}

fn width(dialog: &Dialog) -> f32 {
    match dialog {
        Dialog::Help => 940.0,
        Dialog::Problems => 720.0,
        Dialog::Compare { .. } => 640.0,
        Dialog::Path(_) | Dialog::Replace { .. } => 520.0,
        Dialog::Export(_) | Dialog::CopySetup(_) => 480.0,
        Dialog::AddClip(_) | Dialog::SaveArchives(_) => 580.0,
        Dialog::ChangedOnDisk(_) => 420.0,
        Dialog::Reshape(_) => 340.0,
        Dialog::Unsaved(_) | Dialog::UnsavedArchives(_) => 380.0,
    }
}

fn contents(ui: &mut Ui, cx: &mut Cx, dialog: &Dialog) {
    match dialog {
        Dialog::Help => help::draw(ui, cx),
        Dialog::Problems => problems(ui, cx),
        Dialog::Export(form) => export::draw(ui, cx, form),
        Dialog::Compare { archives, diff } => compare::draw(ui, cx, *archives, diff.as_ref()),
        Dialog::Path(form) => typed_path::draw(ui, cx, form),
        Dialog::Unsaved(_) => unsaved(ui, cx),
        Dialog::CopySetup(_) => copy_setup(ui, cx),
        Dialog::Replace { conflicts, .. } => replace(ui, cx, conflicts),
        Dialog::AddClip(form) => add_clip::draw(ui, cx, form),
        Dialog::Reshape(form) => reshape::draw(ui, cx, form),
        Dialog::SaveArchives(form) => save::draw(ui, cx, form),
        Dialog::UnsavedArchives(departure) => changes::unsaved(ui, cx, departure),
        Dialog::ChangedOnDisk(id) => changes::changed_on_disk(ui, cx, *id),
    }
}

fn problems(ui: &mut Ui, cx: &mut Cx) {
    const SURROUND_HEIGHT: f32 = 240.0;
    let problems = cx.state.messages.problems();
    if problems.is_empty() {
        hint(ui, "There are none.");
    }
    list(ui, SURROUND_HEIGHT, |ui| {
        for problem in problems.iter().rev() {
            problem_row(ui, cx, problem);
        }
    });
    buttons(ui, cx, "Close", |ui, cx| {
        if ui.button("Clear").clicked() {
            cx.emit(Action::ClearProblems);
        }
        if ui.button("Copy").clicked() {
            let lines = problems.iter().map(|problem| format!("{problem}\n"));
            ui.ctx().copy_text(lines.collect());
        }
    });
}

fn problem_row(ui: &mut Ui, cx: &Cx, problem: &Problem) {
    let place = match &problem.clip {
        Some(clip) => format!("{}, clip {clip}", problem.source),
        None => problem.source.clone(),
    };
    let colour = if problem.is_error {
        cx.tones.error
    } else {
        cx.tones.accent
    };
    ui.add(Label::new(RichText::new(place).small().color(colour)).wrap());
    ui.add(Label::new(&problem.message).wrap());
    ui.add_space(5.0);
}

fn unsaved(ui: &mut Ui, cx: &mut Cx) {
    ui.label("It has changes that will be lost otherwise.");
    buttons(ui, cx, "Cancel", |ui, cx| {
        if ui.add(primary(ui, "Save it")).clicked() || is_confirmed(ui) {
            cx.emit(Action::SaveEdits);
        }
        if ui.button("Discard").clicked() {
            cx.emit(Action::DiscardEdits);
        }
    });
}

fn copy_setup(ui: &mut Ui, cx: &mut Cx) {
    ui.label(
        "Clips, blend times, looping and lanes are kept in the project's setup, which Ganiview \
         never writes. It can make this change in a copy that is saved inside the sequence, but \
         the Mannequin editor will not use that copy.",
    );
    ui.add_space(4.0);
    hint(
        ui,
        "To keep to that setup, cancel, and request a fragment from the Database tab.",
    );
    buttons(ui, cx, "Cancel", |ui, cx| {
        if ui.add(primary(ui, "Use a copy")).clicked() {
            cx.emit(Action::CopySetup);
        }
    });
}

/// Asks before a save replaces files. Enter takes the answer that loses nothing.
fn replace(ui: &mut Ui, cx: &mut Cx, conflicts: &[Conflict]) {
    const SURROUND_HEIGHT: f32 = 320.0;
    ui.label("Saving the sequence here replaces these:");
    ui.add_space(4.0);
    list(ui, SURROUND_HEIGHT, |ui| {
        for conflict in conflicts {
            let name = conflict.path.file_name().unwrap_or_default();
            let label = Label::new(RichText::new(name.to_string_lossy()).monospace()).truncate();
            ui.add(label)
                .on_hover_text(conflict.path.display().to_string());
            hint(ui, &format!("It {}.", conflict.cause));
            ui.add_space(3.0);
        }
    });
    buttons(ui, cx, "Cancel", |ui, cx| {
        if ui.add(primary(ui, "Save as…")).clicked() || is_confirmed(ui) {
            cx.emit(Action::SaveElsewhere);
        }
        if ui.button("Replace").clicked() {
            cx.emit(Action::ReplaceFiles);
        }
    });
}
