//! The tabs of the middle of the window. They stand in the menu bar, where they cost no room.

use egui::{Align2, CornerRadius, Rect, Role, Sense, Ui, UiBuilder, WidgetInfo};

use super::context::Cx;
use super::widgets::{cut_left, run_on_click};
use crate::app::commands::Command;
use crate::app::theme;

/// The tabs, and the commands that show them. A tab whose command cannot be used is left out.
const TABS: [(&str, Command); 4] = [
    ("Viewport", Command::ShowViewport),
    ("Gallery", Command::ShowGallery),
    ("Graph", Command::ShowGraph),
    ("Database", Command::ShowDatabase),
];

/// The room on either side of a tab's title, and above the tab, in points.
const SIDE_PADDING: f32 = 16.0;
const TOP_MARGIN: f32 = 3.0;
const RADIUS: u8 = 6;

/// Draws the tabs in `bar`, which is the part of the menu bar that is left for them.
pub fn tabs(ui: &mut Ui, cx: &mut Cx, bar: Rect) {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(bar));
    ui.set_clip_rect(bar);
    let mut rest = bar.with_min_y(bar.top() + TOP_MARGIN);
    for (title, command) in TABS {
        if cx.state.can(command) {
            let galley = ui
                .painter()
                .layout_no_wrap(title.into(), theme::body(), cx.tones.text);
            let rect = cut_left(&mut rest, galley.size().x + 2.0 * SIDE_PADDING);
            tab(&ui, cx, rect, title, command);
        }
    }
}

fn tab(ui: &Ui, cx: &mut Cx, rect: Rect, title: &str, command: Command) {
    let tones = cx.tones;
    let is_shown = cx.state.is_on(command) == Some(true);
    let response = ui.interact(rect, ui.scope_id().with(title), Sense::click());
    let label = format!("{title} tab");
    response.widget_info(|| WidgetInfo::selected(Role::Tab, ui.is_enabled(), is_shown, &label));

    let painter = ui.painter();
    let corners = CornerRadius {
        nw: RADIUS,
        ne: RADIUS,
        sw: 0,
        se: 0,
    };
    let is_pointed_at = response.hovered() || response.has_focus();
    if is_shown {
        painter.rect_filled(rect, corners, tones.control);
        let underline = rect.with_min_y(rect.bottom() - 2.0);
        painter.rect_filled(underline, 0.0, tones.accent);
    } else if is_pointed_at {
        painter.rect_filled(rect, corners, tones.control);
    }
    let colour = if is_shown || is_pointed_at {
        tones.text
    } else {
        tones.dim
    };
    let middle = rect.center() - egui::vec2(0.0, TOP_MARGIN / 2.0);
    painter.text(middle, Align2::CENTER_CENTER, title, theme::body(), colour);
    run_on_click(cx, response, command);
}
