//! The dialog that mirrors, reverses, trims and retimes a clip.

use egui::{DragValue, Label, Role, Ui};

use super::parts::buttons;
use crate::app::draft_edit::{DraftEdit, EditKind};
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, field, hint, is_confirmed, primary};
use crate::app::state::draft_forms::{MOST_FRAMES, ReshapeForm};
use crate::app::state::drafts::DraftAction;
use crate::edit::Reshape;

pub fn draw(ui: &mut Ui, cx: &mut Cx, shown: &ReshapeForm) {
    let mut form = shown.clone();
    field(ui, "Clip", |ui| ui.add(Label::new(&form.name).truncate()));
    field(ui, "", |ui| {
        ui.checkbox(&mut form.mirror, "Mirrored");
        ui.checkbox(&mut form.reverse, "Reversed");
    });
    field(ui, "Keep frames", |ui| trim(ui, &mut form));
    field(ui, "New length", |ui| length(ui, &mut form));
    field(ui, "", |ui| {
        hint(ui, "Its events and motion points go along.")
    });
    if form != *shown {
        cx.draft(DraftAction::ChangeReshapeForm(form.clone()));
    }
    buttons(ui, cx, "Cancel", |ui, cx| {
        let reshape = form.reshape();
        let has_change = reshape != Reshape::default();
        let is_clicked = ui.add_enabled(has_change, primary(ui, "Apply")).clicked();
        if is_clicked || (has_change && is_confirmed(ui)) {
            let key = form.key;
            cx.draft(DraftAction::Edit(DraftEdit {
                archive: form.archive,
                kind: EditKind::Reshape { key, reshape },
            }));
        }
    });
}

fn trim(ui: &mut Ui, form: &mut ReshapeForm) {
    let before = form.kept;
    let mut kept = before;
    let first = DragValue::new(&mut kept.first).range(0..=before.last - 1);
    widgets::describe(&ui.add(first), Role::SpinButton, "First frame");
    ui.label("to");
    let last = DragValue::new(&mut kept.last).range(before.first + 1..=form.last_frame);
    widgets::describe(&ui.add(last), Role::SpinButton, "Last frame");
    hint(ui, &format!("of {}", form.last_frame));
    if kept != before {
        form.set_kept(kept);
    }
}

fn length(ui: &mut Ui, form: &mut ReshapeForm) {
    let mut frames = form.frames;
    let length = DragValue::new(&mut frames).range(1..=MOST_FRAMES);
    let length = ui.add(length.suffix(" frames"));
    widgets::describe(&length, Role::SpinButton, "New length");
    if frames != form.frames {
        form.set_frames(frames);
    }
    ui.label("at");
    let mut percent = 100.0 * form.speed;
    let speed = DragValue::new(&mut percent).max_decimals(0).speed(1.0);
    let speed = ui.add(speed.suffix(" % speed"));
    widgets::describe(&speed, Role::SpinButton, "New speed");
    if speed.changed() {
        form.set_speed(percent.max(1.0) / 100.0);
    }
    hint(
        ui,
        &format!("{:.2} s", form.frames as f32 / form.frame_rate),
    );
}
