//! Selecting an item on the timeline, taking hold of it, and its menu.

use egui::{Button, CursorIcon, PointerButton, Rect, Response, RichText, Role, Sense, Ui};

use super::drag::{self, Grip, Part};
use crate::app::commands::Command;
use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets;
use crate::app::state::editing::SequenceChange;

/// An item at the very edge of the time axis can be hit this far outside it.
const OVERHANG: f32 = 5.0;
const MENU: [Command; 3] = [
    Command::DeleteItem,
    Command::DeleteItemWithGap,
    Command::CloseGap,
];

/// The area in which a part of an item takes clicks and drags.
pub struct Handle<'a> {
    pub grip: Grip,
    pub rect: Rect,
    /// The name that a screen reader gives the item.
    pub name: &'a str,
}

impl Handle<'_> {
    /// Selects the item on a click, and starts a drag of the part.
    pub fn interact(&self, ui: &mut Ui, cx: &mut Cx, axis: Axis) -> Response {
        let Grip { item, part, .. } = self.grip;
        let reachable = axis.area(self.rect.y_range()).expand(OVERHANG);
        let response = ui.interact(
            self.rect.intersect(reachable),
            ui.scope_id().with((part, item)),
            Sense::CLICK | Sense::DRAG,
        );
        let (kind, cursor) = match part {
            Part::Whole => ("Item", CursorIcon::Grab),
            Part::Start => ("Start of", CursorIcon::ResizeHorizontal),
            Part::End => ("End of", CursorIcon::ResizeHorizontal),
            Part::Blend => ("Blend of", CursorIcon::ResizeHorizontal),
        };
        widgets::describe(&response, Role::Button, &format!("{kind} {}", self.name));

        let starts_drag = response.drag_started_by(PointerButton::Primary);
        if response.clicked() || response.secondary_clicked() || starts_drag {
            cx.change_sequence(SequenceChange::Select(Some(item)));
        }
        if starts_drag {
            drag::begin(ui, cx, axis, self.grip);
        }
        response.context_menu(|ui| menu(ui, cx));
        response.on_hover_cursor(cursor)
    }
}

fn menu(ui: &mut Ui, cx: &mut Cx) {
    for command in MENU {
        let keys = RichText::new(command.keys(ui.ctx())).color(cx.tones.dim);
        let button = Button::new(command.label()).shortcut_text(keys);
        if ui.add_enabled(cx.state.can(command), button).clicked() {
            cx.run(command);
            ui.close();
        }
    }
}

/// Whether the dragged thing is let go in this frame.
pub fn is_dropped(ui: &Ui) -> bool {
    ui.input(|input| input.pointer.any_released())
}
