//! Asks for a path to be typed, where the system has no file dialog.

use egui::text_edit::TextEditState;
use egui::{Id, Role, TextEdit, Ui};

use super::parts::buttons;
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, hint, is_confirmed, primary};
use crate::app::state::dialog::PathForm;

pub fn draw(ui: &mut Ui, cx: &mut Cx, form: &PathForm) {
    path_field(ui, cx, form);
    if form.is_for_reading() {
        ask_what_to_read(ui, cx, form.has_file);
    } else {
        ask_where_to_save(ui, cx, form.has_file);
    }
}

/// Enter never replaces a file.
fn ask_where_to_save(ui: &mut Ui, cx: &mut Cx, has_file: bool) {
    if has_file {
        hint(ui, "There is a file of that name already.");
    } else {
        hint(ui, "Type where to save it.");
    }
    buttons(ui, cx, "Cancel", |ui, cx| {
        let label = if has_file { "Replace" } else { "Save here" };
        if ui.add(primary(ui, label)).clicked() {
            cx.emit(Action::UseTypedPath { replace: has_file });
        } else if is_confirmed(ui) {
            cx.emit(Action::UseTypedPath { replace: false });
        }
    });
}

fn ask_what_to_read(ui: &mut Ui, cx: &mut Cx, has_file: bool) {
    hint(ui, "Type the path of a .glb, .gltf or .gani file.");
    buttons(ui, cx, "Cancel", |ui, cx| {
        if ui.add_enabled(has_file, primary(ui, "Use it")).clicked() || is_confirmed(ui) {
            cx.emit(Action::UseTypedPath { replace: false });
        }
    });
}

/// Adds the field, which takes the keyboard each time that its dialog opens.
fn path_field(ui: &mut Ui, cx: &mut Cx, form: &PathForm) {
    let id = Id::unique("typed path");
    if form.is_new {
        // The cursor and the undo history of the last time belong to another text.
        TextEditState::default().store(ui.ctx(), id);
    }
    let mut text = form.text.clone();
    let field = TextEdit::singleline(&mut text).id(id);
    let field = ui.add(field.desired_width(f32::INFINITY));
    widgets::describe(&field, Role::TextInput, "Path");
    if form.is_new {
        field.request_focus();
    }
    if form.is_new || field.changed() {
        cx.emit(Action::TypePath(text));
    }
}
