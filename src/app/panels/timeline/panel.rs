//! Arranges the timeline, and draws its ruler.

use egui::{Align2, Rangef, Role, ScrollArea, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::{clip_lanes, fragment_lane, lane, sequence_lanes, transport};
use crate::app::action::Action;
use crate::app::panels::axis::{Axis, in_seconds};
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, padded};
use crate::app::state::State;
use crate::app::state::centre::CentreTab;
use crate::app::theme;

const TRANSPORT_HEIGHT: f32 = 34.0;
const RULER_HEIGHT: f32 = 22.0;
/// Under the gallery a clip's lanes give up their room, but for a place to drop clips.
const DROP_LANE_HEIGHT: f32 = 16.0;
const BOTTOM_MARGIN: f32 = 6.0;
const TICK_LENGTH: f32 = 5.0;
/// The height of the triangle that the playhead has on the ruler.
const HEAD_HEIGHT: f32 = 7.0;

/// The height that the panel needs to show all of its lanes.
pub fn height(state: &State) -> f32 {
    let lanes = match state.shown_editor() {
        Some(editor) => sequence_lanes::height(editor),
        None if state.viewer.current_fragment().is_some() => fragment_lane::HEIGHT,
        None if state.centre == CentreTab::Gallery => DROP_LANE_HEIGHT,
        None => clip_lanes::HEIGHT,
    };
    TRANSPORT_HEIGHT + RULER_HEIGHT + lanes + BOTTOM_MARGIN
}

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    ui.spacing_mut().item_spacing.y = 0.0;
    padded(ui, 6, |ui| transport::draw(ui, cx));

    let body = ui.available_rect_before_wrap();
    let axis = Axis::new(ui.max_rect(), cx);
    ruler(ui, cx, axis);
    axis.wheel(ui, cx, body);
    let is_pressed = ui.input(|input| input.pointer.any_down()) && ui.rect_contains_pointer(body);
    if is_pressed && cx.state.playback.is_running() {
        cx.emit(Action::PutOffFollowing);
    }

    let top = ui.available_rect_before_wrap().top();
    let bottom = body.bottom() - BOTTOM_MARGIN;
    ScrollArea::vertical()
        .id_salt("lanes")
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .max_height(bottom - top)
        .show(ui, |ui| match cx.state.shown_editor() {
            Some(editor) => sequence_lanes::draw(ui, cx, axis, editor),
            None if cx.state.viewer.current_fragment().is_some() => {
                fragment_lane::draw(ui, cx, axis)
            }
            None if cx.state.centre == CentreTab::Gallery => {
                clip_lanes::draw_drop_place(ui, cx, axis)
            }
            None => clip_lanes::draw(ui, cx, axis),
        });
    axis.playhead(ui, cx, Rangef::new(top - HEAD_HEIGHT + 1.0, bottom));
}

fn ruler(ui: &mut Ui, cx: &mut Cx, axis: Axis) {
    let tones = cx.tones;
    let playback = &cx.state.playback;
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), RULER_HEIGHT));
    let area = axis.area(row.y_range());

    // The ruler reaches a little past both ends, so that the first and last frame are easy to hit.
    let target = area.expand2(vec2(8.0, 0.0));
    let response = ui.interact(
        target,
        ui.scope_id().with("ruler"),
        Sense::CLICK | Sense::DRAG,
    );
    widgets::describe(&response, Role::Canvas, "Ruler");
    axis.scrub(ui, cx, &response);

    let unit = if in_seconds(cx) { "seconds" } else { "frames" };
    lane::label(ui, row, axis, unit, tones.dim);

    let painter = ui.painter_at(area.expand2(vec2(12.0, 0.0)));
    if let Some([start, end]) = playback.range {
        let range = axis.span(start, end, row.y_range().shrink(1.0));
        painter.rect_filled(range.intersect(area), 3.0, tones.wash(0.25));
    }
    for tick in axis.ticks(cx) {
        let x = axis.x_of(tick.time);
        painter.vline(
            x,
            row.bottom() - TICK_LENGTH..=row.bottom(),
            (1.0, tones.dim),
        );
        let centre = pos2(x, row.top() + 9.0);
        painter.text(
            centre,
            Align2::CENTER_CENTER,
            tick.label,
            theme::tick_font(),
            tones.dim,
        );
    }
    let tip = pos2(axis.x_of(playback.time), row.bottom());
    let head = vec![
        tip + vec2(-5.0, -HEAD_HEIGHT),
        tip + vec2(5.0, -HEAD_HEIGHT),
        tip,
    ];
    painter.add(Shape::convex_polygon(head, tones.accent, Stroke::NONE));
}
