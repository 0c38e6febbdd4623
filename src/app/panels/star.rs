//! The star that marks a clip.

use egui::{Rect, Response, Role, Sense, Ui};

use super::context::Cx;
use super::icons::{self, Icon};
use super::widgets;
use crate::app::action::Action;
use crate::catalog::ClipEntry;

/// Puts the clip's star in `rect`, where a click turns it on or off. The `label` is for screen
/// readers.
pub fn button(ui: &Ui, cx: &mut Cx, rect: Rect, entry: &ClipEntry, label: &str) -> Response {
    let response = ui.interact(rect, ui.scope_id().with((label, entry.id)), Sense::CLICK);
    widgets::describe(&response, Role::Button, label);
    let [gold, _] = cx.tones.extra_curves;
    let (icon, colour) = if cx.state.library().is_starred(entry) {
        (Icon::Star, gold)
    } else if response.hovered() {
        (Icon::EmptyStar, gold)
    } else {
        (Icon::EmptyStar, cx.tones.dim)
    };
    icons::paint(ui.painter(), icon, rect.center(), colour);
    if response.clicked() {
        cx.emit(Action::ToggleStar(entry.id));
    }
    response
}
