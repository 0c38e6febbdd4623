//! Arranges the parts of the Database tab.

use egui::{CentralPanel, Frame, Label, Panel, RichText, Ui};

use super::{dragging, fragments, id_list};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::under_viewport::{self, bar_frame, chip, filter_field};
use crate::app::state::database::DatabaseAction;
use crate::formats::text::counted;

const LIST_SHARE: f32 = 0.35;
const WIDEST_LIST: f32 = 300.0;

/// Draws the viewport, and the contents of the setup under it.
pub fn draw(ui: &mut Ui, cx: &mut Cx, viewport: impl FnOnce(&mut Ui, &mut Cx)) {
    under_viewport::draw(ui, cx, "viewport over the database", viewport, parts);
}

fn parts(ui: &mut Ui, cx: &mut Cx) {
    let Some(outline) = &cx.state.database.outline else {
        return;
    };
    let list_width = WIDEST_LIST.min(ui.available_width() * LIST_SHARE);
    Panel::top("database toolbar")
        .frame(bar_frame())
        .show(ui, |ui| ui.horizontal(|ui| toolbar(ui, cx, list_width)));
    Panel::left("FragmentIDs")
        .frame(Frame::new())
        .resizable(false)
        .exact_size(list_width)
        .show(ui, |ui| id_list::draw(ui, cx));
    CentralPanel::no_frame().show(ui, |ui| fragments::draw(ui, cx, outline));
    dragging::label(ui, outline);
}

fn toolbar(ui: &mut Ui, cx: &mut Cx, list_width: f32) {
    let view = &cx.state.database;
    if let Some(text) = filter_field(ui, "Filter by name, tag or clip", &view.filter, list_width) {
        cx.emit(Action::Database(DatabaseAction::Filter(text)));
    }
    if view.incomplete_count > 0 {
        let text = format!("{} with missing clips", view.incomplete_count);
        let advice = "List only the FragmentIDs that name a clip which is not open";
        let button = ui.add(chip(&text, view.only_incomplete));
        if button.on_hover_text(advice).clicked() {
            cx.emit(Action::Database(DatabaseAction::ToggleOnlyIncomplete));
        }
    }
    counts(ui, cx);
}

fn counts(ui: &mut Ui, cx: &Cx) {
    let view = &cx.state.database;
    let mut text = counted(view.ids().len(), "FragmentID");
    if view.rows.len() < view.ids().len() {
        text = format!("{} of {text}", view.rows.len());
    }
    ui.add(Label::new(RichText::new(text).small().color(cx.tones.dim)).truncate());
}
