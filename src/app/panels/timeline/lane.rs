//! The parts that the lanes under the ruler are made of.

use egui::{Align, Color32, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui, vec2};

use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, PADDING};
use crate::app::theme;

/// Adds an empty lane that scrubs when it is dragged. Returns the whole row, with its gutter, and
/// the response of the part that lies along the axis.
pub fn lane(ui: &mut Ui, cx: &mut Cx, axis: Axis, height: f32, name: &str) -> (Rect, Response) {
    let (id, row) = ui.allocate_space(vec2(ui.available_width(), height));
    let area = axis.area(row.y_range());
    let response = ui.interact(area, id.with("lane"), Sense::CLICK | Sense::DRAG);
    widgets::describe(&response, Role::Canvas, &format!("{name} lane"));
    ui.painter()
        .rect_filled(area.shrink2(vec2(0.0, 0.5)), 2.0, cx.tones.well);
    axis.scrub(ui, cx, &response);
    (row, response)
}

/// Writes `text` in the gutter of `row`.
pub fn label(ui: &Ui, row: Rect, axis: Axis, text: &str, colour: Color32) {
    let gutter = row.with_max_x(axis.x.min).shrink2(vec2(PADDING, 0.0));
    widgets::text(ui, gutter, Align::Min, text, theme::small(), colour);
}

/// The mark of something that happens at an instant.
pub fn diamond(centre: Pos2, radius: f32, colour: Color32) -> Shape {
    let corners = vec![
        centre + vec2(0.0, -radius),
        centre + vec2(radius, 0.0),
        centre + vec2(0.0, radius),
        centre + vec2(-radius, 0.0),
    ];
    Shape::convex_polygon(corners, colour, Stroke::NONE)
}
