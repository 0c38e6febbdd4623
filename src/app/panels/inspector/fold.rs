//! The heading of a section that can be folded away.

use egui::{Role, Sense, Ui, WidgetInfo, vec2};

use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::widgets;
use crate::app::settings::Fold;

/// Adds a heading that opens and closes `fold`, and returns whether that is open.
pub fn heading(ui: &mut Ui, cx: &mut Cx, fold: Fold, title: &str) -> bool {
    let is_open = cx.state.settings.folds.is_open(fold);
    let text = ui.scope(|ui| widgets::heading(ui, title)).response.rect;
    let line = text.with_min_y(text.top() + widgets::SPACE_ABOVE_HEADING);
    let line = line.with_max_x(ui.max_rect().right());
    let id = ui.scope_id().with(("fold", title));
    let response = ui.interact(line.expand(4.0), id, Sense::click());
    let label = format!("{title} section");
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_open, &label));

    let colour = if response.hovered() || response.has_focus() {
        cx.tones.accent
    } else {
        cx.tones.dim
    };
    let centre = line.right_center() - vec2(5.0, 0.0);
    icons::paint(ui.painter(), Icon::arrow(is_open), centre, colour);
    let rule = text.right() + 8.0..=centre.x - 12.0;
    ui.painter().hline(rule, centre.y, (1.0, cx.tones.rule));
    if response.clicked() {
        cx.emit(Action::ToggleFold(fold));
    }
    is_open
}
