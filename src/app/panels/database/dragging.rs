//! Dragging a fragment to the timeline.

use egui::{DragAndDrop, Id, Label, PopupAnchor, Response, Tooltip, Ui};

use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::sequence::{FragmentPlace, Outline};

/// A fragment that is being dragged.
pub struct DraggedFragment {
    pub place: FragmentPlace,
}

/// Lets the row carry a fragment. Once it does, the timeline shows the lanes that can take it.
pub fn offer(cx: &mut Cx, row: &Response, place: FragmentPlace) {
    if row.drag_started() {
        row.dnd_set_drag_payload(DraggedFragment { place });
        if cx.state.shown_editor().is_none() {
            cx.run(Command::ShowSequence);
        }
    }
}

/// Says beside the pointer what is being dragged.
pub fn label(ui: &Ui, outline: &Outline) {
    if let Some(dragged) = DragAndDrop::payload::<DraggedFragment>(ui.ctx())
        && let Some(title) = outline.title(dragged.place)
    {
        let id = Id::unique("dragged fragment");
        Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), id, PopupAnchor::Pointer)
            .gap(14.0)
            .show(|ui| ui.add(Label::new(title).extend()));
    }
}
