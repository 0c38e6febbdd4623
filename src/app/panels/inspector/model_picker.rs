//! The list from which an actor gets a prop or a body. It looks like the "Plays on" picker.

use std::sync::Arc;

use egui::{Response, ScrollArea, Ui};

use super::picker::{self, SearchInput};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::hint;
use crate::app::state::actors::{ActorChange, ModelPicker, ModelPurpose};
use crate::app::theme::ROW_HEIGHT;
use crate::catalog::Asset;

const NO_MODELS: &str = "No model for this is open. Drop one on the window, or open the game.";

/// Has `button` open the list for `purpose`, and draws that under it while it is open.
pub fn attach(cx: &mut Cx, button: &Response, purpose: ModelPurpose) {
    match &cx.state.actors.picker {
        Some(open) if open.purpose == purpose => {
            let stays_open = picker::popup(button, |ui| contents(ui, cx, open));
            if !stays_open {
                cx.emit(Action::Actors(ActorChange::ClosePicker));
            }
        }
        _ if button.clicked() => cx.emit(Action::Actors(ActorChange::OpenPicker(purpose))),
        _ => {}
    }
}

fn contents(ui: &mut Ui, cx: &mut Cx, open: &ModelPicker) {
    match (picker::search_field(ui, cx, &open.text), &open.options) {
        (SearchInput::Changed(text), _) => cx.emit(Action::Actors(ActorChange::SearchPicker(text))),
        (SearchInput::Confirmed, Some(models)) if !models.is_empty() => pick(cx, open, &models[0]),
        _ => {}
    }
    picker::list_area(ui, |ui| match open.options.as_deref() {
        None => {}
        Some([]) if open.text.is_empty() => hint(ui, NO_MODELS),
        Some([]) => hint(ui, "Nothing matches the search."),
        Some(models) => list(ui, cx, open, models),
    });
}

fn list(ui: &mut Ui, cx: &mut Cx, open: &ModelPicker, models: &[Arc<Asset>]) {
    let area = ScrollArea::vertical().auto_shrink(false);
    area.show_rows(ui, ROW_HEIGHT, models.len(), |ui, visible| {
        for model in &models[visible] {
            let row = ui.push_id(model.id, |ui| {
                picker::row(ui, cx, &model.name(), &model.summary, false)
            });
            if row.inner.on_hover_text(model.source.to_string()).clicked() {
                pick(cx, open, model);
            }
        }
    });
}

fn pick(cx: &mut Cx, open: &ModelPicker, model: &Arc<Asset>) {
    let change = ActorChange::PickModel(open.purpose, model.clone());
    cx.emit(Action::Actors(change));
}
