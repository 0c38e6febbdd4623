//! Selecting and dragging an item on the timeline.

use egui::{Rangef, Rect, Response, Role, Sense, Ui};

use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets;
use crate::app::state::editing::SequenceChange;

/// An item at the very edge of the time axis can be hit this far outside it.
const OVERHANG: f32 = 5.0;
const DROP_MARKER_WIDTH: f32 = 2.5;

/// An item that is being dragged.
pub struct DraggedItem {
    pub item: usize,
    /// How many seconds after the item's own time the pointer took hold of it.
    pub grip: f32,
}

/// The area in which an item takes clicks and drags.
pub struct Handle<'a> {
    pub item: usize,
    pub time: f64,
    pub rect: Rect,
    /// The name that a screen reader gives it.
    pub name: &'a str,
}

impl Handle<'_> {
    /// Selects the item on a click or a drag. A drag also carries a `DraggedItem`.
    pub fn interact(&self, ui: &mut Ui, cx: &mut Cx, axis: Axis) -> Response {
        let reachable = axis.area(self.rect.y_range()).expand(OVERHANG);
        let response = ui.interact(
            self.rect.intersect(reachable),
            ui.scope_id().with(("item", self.item)),
            Sense::CLICK | Sense::DRAG,
        );
        widgets::describe(&response, Role::Button, &format!("Item {}", self.name));
        if response.drag_started()
            && let Some(origin) = ui.input(|input| input.pointer.press_origin())
        {
            response.dnd_set_drag_payload(DraggedItem {
                item: self.item,
                grip: axis.time_at(origin.x) - self.time as f32,
            });
        }
        if response.clicked() || response.drag_started() {
            cx.change_sequence(SequenceChange::Select(Some(self.item)));
        }
        response
    }
}

/// Shows where on a lane the dragged thing would land.
pub fn draw_drop_marker(ui: &Ui, cx: &Cx, x: f32, rows: Rangef) {
    let stroke = (DROP_MARKER_WIDTH, cx.tones.text);
    ui.painter().vline(x, rows, stroke);
}

/// Whether the dragged thing is let go in this frame.
pub fn is_dropped(ui: &Ui) -> bool {
    ui.input(|input| input.pointer.any_released())
}
