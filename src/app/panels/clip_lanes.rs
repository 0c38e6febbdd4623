//! Under the ruler of a single clip: its keys, its events by category, and a place to start a sequence.

use egui::{Align, Ui, pos2};

use super::axis::Axis;
use super::clip_list::Dragged;
use super::lane::{diamond, label, lane};
use super::{Cx, widgets};
use crate::anim::{Clip, Event, Side, Span};
use crate::app::{Action, theme};
use crate::sequence::Edit;

const LANE_HEIGHT: f32 = 16.0;
/// The same for every clip, so that the viewport does not jump from one to the next. Further lanes scroll.
pub const HEIGHT: f32 = 5.0 * LANE_HEIGHT;
const HOVER_REACH: f32 = 5.0;
const MOST_IN_TOOLTIP: usize = 8;

pub fn draw(ui: &mut Ui, cx: &mut Cx, axis: Axis) {
    if egui::DragAndDrop::has_payload_of_type::<Dragged>(ui.ctx()) {
        return drop_zone(ui, cx, axis);
    }
    if let Some(preview) = &cx.state.preview {
        let clip = &preview.bound().clip;
        let (row, response) = lane(ui, cx, axis, LANE_HEIGHT, "Keys");
        label(ui, row, axis, "keys", cx.tones.dim);
        let times = cx
            .state
            .view
            .track(preview)
            .into_iter()
            .flat_map(|track| clip.curves_of(track))
            .flat_map(|curve| &curve.times);
        let columns: std::collections::BTreeSet<i32> = times
            .map(|time| axis.x_of(*time).round() as i32)
            .filter(|x| axis.x.expand(1.0).contains(*x as f32))
            .collect();
        for x in columns {
            ui.painter().vline(
                x as f32,
                response.rect.y_range().shrink(5.0),
                (1.0, cx.tones.dim),
            );
        }

        let mut categories: Vec<&str> = clip
            .events
            .iter()
            .map(|event| event.category.as_str())
            .collect();
        categories.sort_unstable();
        categories.dedup();
        categories
            .into_iter()
            .for_each(|category| events(ui, cx, axis, clip, category));
    }
    let left = ui.clip_rect().bottom() - ui.cursor().top() - 1.0;
    if left >= LANE_HEIGHT - 4.0 {
        let (_, response) = lane(ui, cx, axis, left.min(HEIGHT), "Spare");
        widgets::text(
            ui,
            response.rect,
            Align::Center,
            "Drag clips here to chain them",
            theme::small(),
            cx.tones.dim.gamma_multiply(0.7),
        );
    }
}

fn drop_zone(ui: &mut Ui, cx: &mut Cx, axis: Axis) {
    let (_, response) = lane(ui, cx, axis, HEIGHT - 1.0, "Spare");
    let strength = if response.contains_pointer() {
        0.25
    } else {
        0.1
    };
    ui.painter().rect(
        response.rect,
        4.0,
        cx.tones.wash(strength),
        (1.0, cx.tones.accent),
        egui::StrokeKind::Inside,
    );
    widgets::text(
        ui,
        response.rect,
        Align::Center,
        "Drop to add to the sequence",
        theme::body(),
        cx.tones.text,
    );
    if let Some(dragged) = response.dnd_release_payload::<Dragged>() {
        let (lane, time) = cx.state.editor.as_ref().map_or((0, 0.0), |editor| {
            editor.compiled.schedule.end_of_base_lane()
        });
        cx.emit(Action::Edit(Edit::Add {
            clips: dragged.0.clone(),
            lane,
            time,
        }));
    }
}

fn category_name(category: &str) -> &str {
    match category {
        "Normal" => "events",
        "ag" => "motion graph (ag)",
        "sd" => "sound (sd)",
        "fx" => "effects (fx)",
        "vo" => "voice (vo)",
        other => other,
    }
}

fn side(event: &Event) -> Side {
    match event.name.as_str() {
        name if name.starts_with("left_") || name.ends_with("_L") => Side::Left,
        name if name.starts_with("right_") || name.ends_with("_R") => Side::Right,
        _ => Side::Centre,
    }
}

fn events(ui: &mut Ui, cx: &mut Cx, axis: Axis, clip: &Clip, category: &str) {
    let (row, response) = lane(ui, cx, axis, LANE_HEIGHT, category);
    label(ui, row, axis, category_name(category), cx.tones.dim);
    let (painter, mut hovered) = (
        ui.painter_at(response.rect.expand2(egui::vec2(4.0, 0.0))),
        Vec::new(),
    );
    for (event, span) in clip
        .events
        .iter()
        .filter(|event| event.category == category)
        .flat_map(|event| event.spans.iter().map(move |span| (event, *span)))
    {
        let colour = cx
            .tones
            .palette
            .side(side(event))
            .map_or(cx.tones.dim, theme::colour);
        let rect = axis.span(
            span.start(),
            if let Span::Range(_, end) = span {
                end
            } else {
                span.start()
            },
            row.y_range().shrink(3.5),
        );
        match span {
            Span::Instant(_) => {
                painter.add(diamond(pos2(rect.left(), row.center().y), 4.5, colour))
            }
            Span::Range(..) => painter.rect(
                rect.expand2(egui::vec2(0.5, 0.0)),
                2.0,
                colour.gamma_multiply(0.35),
                (1.0, colour),
                egui::StrokeKind::Inside,
            ),
        };
        hovered.extend(
            response
                .hover_pos()
                .filter(|pointer| rect.x_range().expand(HOVER_REACH).contains(pointer.x))
                .map(|_| (event, span)),
        );
    }
    if !hovered.is_empty() {
        response.on_hover_ui_at_pointer(|ui| {
            hovered
                .into_iter()
                .take(MOST_IN_TOOLTIP)
                .for_each(|(event, span)| tooltip(ui, clip, event, span))
        });
    }
}

fn tooltip(ui: &mut Ui, clip: &Clip, event: &Event, span: Span) {
    let frames = match span {
        Span::Instant(time) => format!("frame {}", clip.timing.frame_at(time)),
        Span::Range(start, end) => format!(
            "frames {} to {}",
            clip.timing.frame_at(start),
            clip.timing.frame_at(end)
        ),
    };
    let arguments = event
        .integers
        .iter()
        .map(u32::to_string)
        .chain(event.floats.iter().map(|number| format!("{number:?}")))
        .chain(event.strings.iter().cloned());
    ui.add(egui::Label::new(egui::RichText::new(&event.name).monospace()).extend());
    widgets::hint(
        ui,
        &std::iter::once(frames)
            .chain(arguments)
            .collect::<Vec<_>>()
            .join(",  "),
    );
}
