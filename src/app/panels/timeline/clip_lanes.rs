//! The lanes of a single clip: its keys, its events by category, and a place to start a sequence.

use std::collections::{BTreeMap, BTreeSet};

use egui::{Align, DragAndDrop, Label, Painter, Rangef, Rect, RichText, StrokeKind, Ui, vec2};

use super::event_labels::{self, Mark};
use super::lane::{diamond, label, lane};
use crate::anim::{Clip, Event, Span};
use crate::app::panels::axis::Axis;
use crate::app::panels::clip_drop::DraggedClips;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets;
use crate::app::preview::Preview;
use crate::app::state::editing::SequenceChange;
use crate::app::theme;

const LANE_HEIGHT: f32 = 16.0;
/// The height is the same for every clip, so that the viewport does not jump from one to the next.
/// Any further lanes scroll.
pub const HEIGHT: f32 = 5.0 * LANE_HEIGHT;
const SHORTEST_SPARE_LANE: f32 = 12.0;
/// How near the pointer must be to an event for its tooltip, in points.
const HOVER_REACH: f32 = 5.0;
const MOST_EVENTS_IN_TOOLTIP: usize = 8;

pub fn draw(ui: &mut Ui, cx: &mut Cx, axis: Axis) {
    if DragAndDrop::has_payload_of_type::<DraggedClips>(ui.ctx()) {
        drop_lane(ui, cx, axis);
        return;
    }
    if let Some(preview) = &cx.state.viewer.preview {
        key_lane(ui, cx, axis, preview);
        let clip = &preview.bound().clip;
        let mut titles = BTreeMap::new();
        for event in &clip.events {
            titles.insert(event.category.as_str(), event.category_title());
        }
        for (category, title) in titles {
            event_lane(ui, cx, axis, clip, category, &title);
        }
    }
    spare_lane(ui, cx, axis);
}

/// Draws nothing but the place where clips can be dropped to start a sequence.
pub fn draw_drop_place(ui: &mut Ui, cx: &mut Cx, axis: Axis) {
    if DragAndDrop::has_payload_of_type::<DraggedClips>(ui.ctx()) {
        drop_lane(ui, cx, axis);
    } else {
        spare_lane(ui, cx, axis);
    }
}

/// Marks the keys of the track that is plotted.
fn key_lane(ui: &mut Ui, cx: &mut Cx, axis: Axis, preview: &Preview) {
    let (row, _) = lane(ui, cx, axis, LANE_HEIGHT, "Keys");
    label(ui, row, axis, "keys", cx.tones.dim);
    let Some(track) = cx.state.view.track(preview) else {
        return;
    };
    // Keys that fall on the same pixel are drawn once.
    let mut columns = BTreeSet::new();
    for curve in preview.bound().clip.curves_of(track) {
        for &time in &curve.times {
            let x = axis.x_of(time).round();
            if axis.x.expand(1.0).contains(x) {
                columns.insert(x as i32);
            }
        }
    }
    for x in columns {
        ui.painter()
            .vline(x as f32, row.y_range().shrink(5.0), (1.0, cx.tones.dim));
    }
}

/// Fills any room that is left with a hint that clips can be dropped here.
fn spare_lane(ui: &mut Ui, cx: &mut Cx, axis: Axis) {
    let room = ui.clip_rect().bottom() - ui.cursor().top() - 1.0;
    if room < SHORTEST_SPARE_LANE {
        return;
    }
    let (_, response) = lane(ui, cx, axis, room.min(HEIGHT), "Spare");
    let text = "Drag clips here to chain them";
    let colour = cx.tones.dim;
    widgets::text(
        ui,
        response.rect,
        Align::Center,
        text,
        theme::small(),
        colour,
    );
}

/// Takes the place of all the lanes while clips are dragged.
fn drop_lane(ui: &mut Ui, cx: &mut Cx, axis: Axis) {
    let tones = cx.tones;
    let (_, response) = lane(ui, cx, axis, HEIGHT - 1.0, "Spare");
    let rect = response.rect;
    let fill = tones.wash(if response.contains_pointer() {
        0.25
    } else {
        0.1
    });
    ui.painter()
        .rect(rect, 4.0, fill, (1.0, tones.accent), StrokeKind::Inside);
    let text = "Drop to add to the sequence";
    widgets::text(ui, rect, Align::Center, text, theme::body(), tones.text);
    if let Some(dragged) = response.dnd_release_payload::<DraggedClips>() {
        cx.change_sequence(SequenceChange::Append(dragged.clips.clone()));
    }
}

/// Draws the events of one category, with a tooltip for those under the pointer.
fn event_lane(ui: &mut Ui, cx: &mut Cx, axis: Axis, clip: &Clip, category: &str, title: &str) {
    let (row, response) = lane(ui, cx, axis, LANE_HEIGHT, category);
    label(ui, row, axis, title, cx.tones.dim);
    let painter = ui.painter_at(response.rect.expand2(vec2(4.0, 0.0)));
    let mut hovered = Vec::new();
    let mut marks = Vec::new();
    for event in clip
        .events
        .iter()
        .filter(|event| event.category == category)
    {
        for &span in &event.spans {
            let rect = span_rect(axis, span, row.y_range().shrink(1.5));
            paint_event(&painter, cx, event, span, rect);
            if rect.x_range().intersects(axis.x.expand(1.0)) {
                let x = rect.left().max(axis.x.min);
                marks.push(Mark { x, event });
            }
            if let Some(pointer) = response.hover_pos()
                && rect.x_range().expand(HOVER_REACH).contains(pointer.x)
            {
                hovered.push((event, span));
            }
        }
    }
    event_labels::draw(ui, response.rect, marks);
    if !hovered.is_empty() {
        response.on_hover_ui_at_pointer(|ui| {
            for (event, span) in hovered.into_iter().take(MOST_EVENTS_IN_TOOLTIP) {
                describe_event(ui, clip, event, span);
            }
        });
    }
}

fn span_rect(axis: Axis, span: Span, rows: Rangef) -> Rect {
    match span {
        Span::Instant(time) => axis.span(time, time, rows),
        Span::Range(start, end) => axis.span(start, end, rows),
    }
}

fn paint_event(painter: &Painter, cx: &Cx, event: &Event, span: Span, rect: Rect) {
    let colour = match cx.tones.palette.side(event.side) {
        Some(colour) => theme::colour(colour),
        None => cx.tones.dim,
    };
    match span {
        Span::Instant(_) => painter.add(diamond(rect.left_center(), 4.5, colour)),
        Span::Range(..) => {
            let bar = rect.expand2(vec2(0.5, 0.0));
            // Bars overlap and bear labels, so they are faint but for their start.
            painter.rect_filled(bar, 2.0, colour.gamma_multiply(0.2));
            painter.vline(bar.left() + 0.5, bar.y_range(), (1.5, colour))
        }
    };
}

/// Adds an event's name, its frames and its arguments to a tooltip.
fn describe_event(ui: &mut Ui, clip: &Clip, event: &Event, span: Span) {
    let timing = clip.timing;
    let frames = match span {
        Span::Instant(time) => format!("frame {}", timing.frame_at(time)),
        Span::Range(start, end) => format!(
            "frames {} to {}",
            timing.frame_at(start),
            timing.frame_at(end)
        ),
    };
    let mut details = vec![frames];
    details.extend(event.arguments());
    ui.add(Label::new(RichText::new(event.label()).monospace()).extend());
    widgets::hint(ui, &details.join(",  "));
}
