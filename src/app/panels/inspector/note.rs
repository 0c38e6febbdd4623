//! The star and the notes of the clip that plays.

use egui::{Key, Label, Margin, Role, TextEdit, Ui, vec2};

use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::star;
use crate::app::panels::widgets;
use crate::app::theme::ROW_HEIGHT;
use crate::catalog::ClipEntry;

const STAR_WIDTH: f32 = 22.0;

pub fn draw(ui: &mut Ui, cx: &mut Cx, entry: &ClipEntry) {
    ui.add_space(2.0);
    if let Some(note) = cx.state.library().published_note(entry) {
        ui.add(Label::new(note).wrap())
            .on_hover_text("From a notes file");
    }
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (_, rect) = ui.allocate_space(vec2(STAR_WIDTH, ROW_HEIGHT));
        star::button(ui, cx, rect, entry, "Star the clip")
            .on_hover_text(Command::Star.tooltip(ui.ctx()));
        own_note(ui, cx, entry);
    });
}

/// Adds the field of the user's own note. Each keystroke is saved.
fn own_note(ui: &mut Ui, cx: &mut Cx, entry: &ClipEntry) {
    let annotation = cx.state.library().annotations().get(entry);
    let mut text = annotation.cloned().unwrap_or_default().note;
    let field = ui.add(
        TextEdit::multiline(&mut text)
            .id_salt(("note", entry.id))
            .hint_text(Command::EditNote.tooltip(ui.ctx()))
            .desired_rows(1)
            .return_key(None)
            .margin(Margin::symmetric(6, 3))
            .desired_width(f32::INFINITY),
    );
    widgets::describe(&field, Role::TextInput, "Note");
    if field.changed() {
        cx.emit(Action::SetNote(entry.id, text));
    }
    if field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        field.surrender_focus();
    }
    if cx.state.annotating.note_to_focus == Some(entry.id) {
        field.request_focus();
        field.scroll_to_me(None);
        cx.emit(Action::NoteFocused);
    }
}
