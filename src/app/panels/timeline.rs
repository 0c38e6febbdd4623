//! The bottom panel: the transport, the ruler, and the lanes of a clip or a sequence.

use egui::{Align, Align2, Rect, Response, Role, ScrollArea, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::axis::{Axis, in_seconds};
use super::widgets::{self, PADDING, padded};
use super::{Cx, clip_lanes, sequence_lanes, transport};
use crate::app::{State, theme};

const TRANSPORT_HEIGHT: f32 = 34.0;
const RULER_HEIGHT: f32 = 22.0;
const BOTTOM_MARGIN: f32 = 6.0;

pub fn height(state: &State) -> f32 {
    TRANSPORT_HEIGHT
        + RULER_HEIGHT
        + BOTTOM_MARGIN
        + state
            .shown_editor()
            .map_or(clip_lanes::HEIGHT, sequence_lanes::height)
}

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    ui.spacing_mut().item_spacing.y = 0.0;
    padded(ui, 6, |ui| transport::draw(ui, cx));
    let (body, axis) = (
        ui.available_rect_before_wrap(),
        Axis::new(ui.max_rect(), cx),
    );
    ruler(ui, cx, axis);
    axis.wheel(ui, cx, body);
    let lanes = ui
        .available_rect_before_wrap()
        .with_max_y(body.bottom() - BOTTOM_MARGIN);
    ScrollArea::vertical()
        .id_salt("lanes")
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .max_height(lanes.height())
        .show(ui, |ui| match cx.state.shown_editor() {
            Some(editor) => sequence_lanes::draw(ui, cx, axis, editor),
            None => clip_lanes::draw(ui, cx, axis),
        });
    axis.playhead(ui, cx, egui::Rangef::new(lanes.top() - 6.0, lanes.bottom()));
}

fn ruler(ui: &mut Ui, cx: &mut Cx, axis: Axis) {
    let (tones, playback, (_, row)) = (
        cx.tones,
        &cx.state.playback,
        ui.allocate_space(vec2(ui.available_width(), RULER_HEIGHT)),
    );
    let area = axis.area(row.y_range());
    let response = ui.interact(
        area.expand2(vec2(8.0, 0.0)),
        ui.scope_id().with("ruler"),
        Sense::CLICK | Sense::DRAG,
    );
    widgets::describe(&response, Role::Canvas, "Ruler");
    axis.scrub(ui, cx, &response);
    label(
        ui,
        row,
        axis,
        if in_seconds(cx) { "seconds" } else { "frames" },
        tones.dim,
    );

    let painter = ui.painter_at(area.expand2(vec2(12.0, 0.0)));
    if let Some([start, end]) = playback.range {
        painter.rect_filled(
            axis.span(start, end, row.y_range().shrink(1.0))
                .intersect(area),
            3.0,
            tones.wash(0.25),
        );
    }
    for (time, text) in axis.ticks(cx) {
        let x = axis.x_of(time);
        painter.vline(x, row.bottom() - 5.0..=row.bottom(), (1.0, tones.dim));
        painter.text(
            pos2(x, row.top() + 9.0),
            Align2::CENTER_CENTER,
            text,
            egui::FontId::monospace(10.0),
            tones.dim,
        );
    }
    let head = pos2(axis.x_of(playback.time), row.bottom());
    painter.add(Shape::convex_polygon(
        [vec2(-5.0, -7.0), vec2(5.0, -7.0), vec2(0.0, 0.0)]
            .map(|corner| head + corner)
            .into(),
        tones.accent,
        Stroke::NONE,
    ));
}

pub fn label(ui: &Ui, row: Rect, axis: Axis, text: &str, colour: egui::Color32) {
    widgets::text(
        ui,
        Rect::from_x_y_ranges(row.left() + PADDING..=axis.x.min - PADDING, row.y_range()),
        Align::Min,
        text,
        theme::small(),
        colour,
    );
}

/// An empty lane that scrubs when it is dragged. Returns the whole row, and the lane's response.
pub fn lane(ui: &mut Ui, cx: &mut Cx, axis: Axis, height: f32, name: &str) -> (Rect, Response) {
    let (id, row) = ui.allocate_space(vec2(ui.available_width(), height));
    let response = ui.interact(
        axis.area(row.y_range()),
        id.with("lane"),
        Sense::CLICK | Sense::DRAG,
    );
    widgets::describe(&response, Role::Canvas, &format!("{name} lane"));
    ui.painter()
        .rect_filled(response.rect.shrink2(vec2(0.0, 0.5)), 2.0, cx.tones.well);
    axis.scrub(ui, cx, &response);
    (row, response)
}

pub fn diamond(centre: egui::Pos2, radius: f32, colour: egui::Color32) -> Shape {
    Shape::convex_polygon(
        [
            vec2(0.0, -1.0),
            vec2(1.0, 0.0),
            vec2(0.0, 1.0),
            vec2(-1.0, 0.0),
        ]
        .map(|corner| centre + corner * radius)
        .into(),
        colour,
        Stroke::NONE,
    )
}
