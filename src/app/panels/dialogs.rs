//! The frame that every dialog has, and the small dialogs.

use std::path::Path;

use egui::{Color32, Frame, Id, Key, Label, Modal, RichText, Role, ScrollArea, TextEdit, Ui};

use super::widgets::{self, hint, primary, right_aligned};
use super::{Cx, compare, export, help};
use crate::app::Action;
use crate::app::saving::Purpose;
use crate::app::state::Dialog;
use crate::sequence::Conflict;

const SCROLL_BAR_ROOM: f32 = 14.0;

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    let Some(dialog) = &cx.state.dialog else {
        return;
    };
    let (title, width) = match dialog {
        Dialog::Help => ("Keys and search terms", 940.0),
        Dialog::Problems => ("Warnings and errors", 720.0),
        Dialog::Export(_) => ("Export", 480.0),
        Dialog::Compare { .. } => ("Compare two archives", 640.0),
        Dialog::Path(..) => ("Save as", 520.0),
        Dialog::Unsaved(_) => ("Save the sequence?", 380.0),
        Dialog::Replace { .. } => ("Replace these files?", 520.0),
    };
    let modal = Modal::new(Id::unique(title))
        .frame(Frame::window(ui.style()))
        .backdrop_color(Color32::from_black_alpha(110))
        .show(ui.ctx(), |ui| {
            ui.set_width(width);
            ui.heading(title);
            ui.add_space(8.0);
            match dialog {
                Dialog::Help => help::draw(ui, cx),
                Dialog::Problems => problems(ui, cx),
                Dialog::Export(form) => export::draw(ui, cx, form),
                Dialog::Compare { archives, diff } => {
                    compare::draw(ui, cx, *archives, diff.as_ref())
                }
                Dialog::Path(purpose, suggestion) => path(ui, cx, *purpose, suggestion),
                Dialog::Unsaved(_) => unsaved(ui, cx),
                Dialog::Replace { conflicts, .. } => replace(ui, cx, conflicts),
            }
        });
    cx.emit_if(modal.should_close(), || Action::CloseDialog);
}

/// The row at the foot, filled from the right; a button that closes the dialog comes after `others`.
pub fn buttons(ui: &mut Ui, cx: &mut Cx, close: &str, others: impl FnOnce(&mut Ui, &mut Cx)) {
    ui.add_space(10.0);
    ui.horizontal(|ui| {
        right_aligned(ui, |ui| {
            others(ui, cx);
            cx.emit_if(ui.button(close).clicked(), || Action::CloseDialog);
        });
    });
}

/// Whether Enter was pressed for the dialog as a whole, and not on one of its buttons.
pub fn is_confirmed(ui: &Ui) -> bool {
    ui.input(|input| input.key_pressed(Key::Enter))
        && ui.memory(|memory| memory.focused().is_none())
}

/// A list that leaves room for the rest of its dialog.
pub fn list(ui: &mut Ui, other_height: f32, contents: impl FnOnce(&mut Ui)) {
    let height = (ui.ctx().content_rect().height() - other_height).max(60.0);
    ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            ui.set_max_width(ui.available_width() - SCROLL_BAR_ROOM);
            contents(ui);
        });
}

fn problems(ui: &mut Ui, cx: &mut Cx) {
    let problems = &cx.state.problems;
    if problems.is_empty() {
        hint(ui, "There are none.");
    }
    list(ui, 240.0, |ui| {
        for problem in problems.iter().rev() {
            let place = problem.clip.as_ref().map_or_else(
                || problem.source.clone(),
                |clip| format!("{}, clip {clip}", problem.source),
            );
            ui.add(
                Label::new(RichText::new(place).small().color(if problem.is_error {
                    cx.tones.error
                } else {
                    cx.tones.accent
                }))
                .wrap(),
            );
            ui.add(Label::new(&problem.message).wrap());
            ui.add_space(5.0);
        }
    });
    buttons(ui, cx, "Close", |ui, cx| {
        cx.emit_if(ui.button("Clear").clicked(), || Action::ClearProblems);
        if ui.button("Copy").clicked() {
            ui.ctx().copy_text(
                problems
                    .iter()
                    .map(|problem| format!("{problem}\n"))
                    .collect(),
            );
        }
    });
}

fn path(ui: &mut Ui, cx: &mut Cx, purpose: Purpose, suggestion: &str) {
    let memory = Id::unique(("typed path", suggestion));
    let typed: Option<String> = ui.data(|data| data.get_temp(memory));
    let mut text = typed.clone().unwrap_or_else(|| suggestion.into());
    let field = ui.add(TextEdit::singleline(&mut text).desired_width(f32::INFINITY));
    widgets::describe(&field, Role::TextInput, "Path");
    if typed.is_none() {
        field.request_focus();
    }
    ui.data_mut(|data| data.insert_temp(memory, text.clone()));
    let path = purpose.complete(Path::new(text.trim()));
    hint(
        ui,
        if path.exists() {
            "There is a file of that name already."
        } else {
            "Type where to save it."
        },
    );
    buttons(ui, cx, "Cancel", |ui, cx| {
        let is_chosen = ui
            .add(primary(
                ui,
                if path.exists() {
                    "Replace"
                } else {
                    "Save here"
                },
            ))
            .clicked()
            || (is_confirmed(ui) && !path.exists());
        cx.emit_if(is_chosen && !text.trim().is_empty(), || {
            Action::PathChosen(purpose, path)
        });
    });
}

fn unsaved(ui: &mut Ui, cx: &mut Cx) {
    ui.label("It has changes that will be lost otherwise.");
    buttons(ui, cx, "Cancel", |ui, cx| {
        cx.emit_if(
            ui.add(primary(ui, "Save it")).clicked() || is_confirmed(ui),
            || Action::KeepEdits(true),
        );
        cx.emit_if(ui.button("Discard").clicked(), || Action::KeepEdits(false));
    });
}

/// Enter takes the answer that loses nothing.
fn replace(ui: &mut Ui, cx: &mut Cx, conflicts: &[Conflict]) {
    ui.label("Saving here writes the sequence and its setup over these:");
    ui.add_space(4.0);
    list(ui, 320.0, |ui| {
        for conflict in conflicts {
            let name = conflict
                .path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy();
            ui.add(Label::new(RichText::new(name).monospace()).truncate())
                .on_hover_text(conflict.path.display().to_string());
            hint(ui, &format!("It {}.", conflict.cause));
            ui.add_space(3.0);
        }
    });
    buttons(ui, cx, "Cancel", |ui, cx| {
        if ui.add(primary(ui, "Save as…")).clicked() || is_confirmed(ui) {
            cx.emit(Action::ReplaceFiles(false));
        }
        if ui.button("Replace").clicked() {
            cx.emit(Action::ReplaceFiles(true));
        }
    });
}
