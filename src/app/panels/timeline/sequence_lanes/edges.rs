//! The handles on a bar: one on each edge that can be trimmed, and one where its blend ends.

use egui::{Color32, Rect, Ui, pos2, vec2};

use super::drag::{self, Grip, Part};
use super::handle::Handle;
use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::app::state::editor::Editor;
use crate::sequence::{Bar, Limits};

const EDGE_WIDTH: f32 = 7.0;
/// A narrower bar is all for moving. The selected one keeps its handles a little longer.
const NARROWEST_WITH_HANDLES: f32 = 4.0 * EDGE_WIDTH;
const NARROWEST_SELECTED: f32 = 2.5 * EDGE_WIDTH;
const KNOB_RADIUS: f32 = 3.5;
const KNOB_REACH: f32 = 6.0;

/// Adds the handles of `bar`, which is drawn in `rect`. They show while it is selected or under the
/// pointer.
pub fn draw(ui: &mut Ui, cx: &mut Cx, axis: Axis, editor: &Editor, bar: &Bar, rect: Rect) {
    let is_selected = editor.selected == Some(bar.item);
    let dragged = drag::dragged_part(ui);
    let narrowest = if is_selected {
        NARROWEST_SELECTED
    } else {
        NARROWEST_WITH_HANDLES
    };
    if rect.width() < narrowest {
        return;
    }
    let is_pointed_at =
        dragged.is_none() && ui.rect_contains_pointer(rect.expand2(vec2(0.0, KNOB_RADIUS)));
    for grip in grips(editor, bar) {
        let x = axis.x_of(grip.time as f32);
        if !axis.x.expand(1.0).contains(x) {
            continue;
        }
        let handle = Handle {
            grip,
            rect: area(grip.part, x, rect),
            name: &bar.label,
        };
        let response = handle.interact(ui, cx, axis);
        let is_in_use = match dragged {
            Some(part) => is_selected && part == grip.part,
            None => response.hovered(),
        };
        if is_in_use {
            paint(ui, cx, &handle, cx.tones.text);
        } else if is_selected {
            paint(ui, cx, &handle, cx.tones.accent);
        } else if is_pointed_at {
            paint(ui, cx, &handle, cx.tones.dim);
        }
        if dragged.is_none() {
            response.on_hover_text(advice(grip.part, bar));
        }
    }
}

/// The parts of `bar` that can be dragged. The bar that stands for an item has them all, and its
/// others have only an end that they share with it.
fn grips(editor: &Editor, bar: &Bar) -> Vec<Grip> {
    let sequence = &editor.sequence;
    let schedule = &editor.compiled.schedule;
    let mut grips = Vec::new();
    let Some(main) = schedule.bar_of(bar.item) else {
        return grips;
    };
    let mut add = |part: Part, time: f64, limits: Limits| {
        let item = bar.item;
        grips.push(Grip {
            item,
            part,
            time,
            limits,
        });
    };
    let is_main = std::ptr::eq(main, bar);
    if is_main && let Some(limits) = sequence.start_limits(bar, schedule) {
        add(Part::Start, bar.start, limits);
    }
    if bar.moves_until() == main.moves_until()
        && let Some(limits) = sequence.end_limits(main, schedule)
    {
        add(Part::End, bar.moves_until(), limits);
    }
    if is_main
        && sequence.shared_setup().is_none()
        && bar.plays
        && let Some(first) = bar.clips.first()
    {
        let limits = Limits {
            earliest: first.start,
            latest: bar.end,
        };
        add(
            Part::Blend,
            limits.nearest(first.start + first.fade),
            limits,
        );
    }
    grips
}

/// Where the handle of a part that is at `x` takes the pointer.
fn area(part: Part, x: f32, bar: Rect) -> Rect {
    match part {
        Part::Whole => bar,
        Part::Start => bar.with_min_x(x).with_max_x(x + EDGE_WIDTH),
        Part::End => bar.with_min_x(x - EDGE_WIDTH).with_max_x(x),
        Part::Blend => {
            let centre = pos2(x, bar.top() + 1.0);
            Rect::from_center_size(centre, vec2(2.0 * KNOB_REACH, 2.0 * KNOB_REACH))
        }
    }
}

fn paint(ui: &Ui, cx: &Cx, handle: &Handle, colour: Color32) {
    let centre = handle.rect.center();
    if handle.grip.part == Part::Blend {
        ui.painter()
            .circle(centre, KNOB_RADIUS, colour, (1.0, cx.tones.well));
    } else {
        let size = vec2(2.5, handle.rect.height() / 2.0);
        ui.painter()
            .rect_filled(Rect::from_center_size(centre, size), 1.0, colour);
    }
}

fn advice(part: Part, bar: &Bar) -> &'static str {
    let loops = bar.is_endless() || bar.excerpt.is_some_and(|excerpt| excerpt.loops);
    match part {
        Part::Whole => "Drag to move it",
        Part::Start => "Drag to trim its start",
        Part::End if loops => "Drag to lengthen or shorten the loop",
        Part::End => "Drag to trim its end",
        Part::Blend => "Drag to set how long it blends in",
    }
}
