//! The lane of one scope: its name and mask, its bars, and what is dropped on it.

use egui::{Align, Rect, Ui, UiBuilder, vec2};

use super::drag::LaneRow;
use super::handle::is_dropped;
use super::snap::{Targets, Wish};
use super::{bar, edges, mask_menu};
use crate::app::panels::axis::Axis;
use crate::app::panels::clip_drop::DraggedClips;
use crate::app::panels::context::Cx;
use crate::app::panels::database::DraggedFragment;
use crate::app::panels::timeline::lane::{self, label};
use crate::app::panels::widgets::{self, PADDING};
use crate::app::state::editing::SequenceChange;
use crate::app::state::editor::Editor;
use crate::app::theme;
use crate::sequence::{Bar, Edit, Lane};

pub const HEIGHT: f32 = 36.0;
const DROP_MARKER_WIDTH: f32 = 2.5;
/// Of bars that end closer together than this, in points, one stands for all.
const CLOSEST_BARS: f32 = 2.0;

pub fn draw(ui: &mut Ui, cx: &mut Cx, axis: Axis, editor: &Editor, scope: usize) -> LaneRow {
    let schedule = &editor.compiled.schedule;
    let lane = &schedule.lanes[scope];

    let (row, response) = lane::lane(ui, cx, axis, HEIGHT, &lane.name);
    draw_header(ui, cx, axis, row, lane, scope);
    let a_bar_takes_clip = draw_bars(ui, cx, axis, row, lane, editor);
    if response.clicked() {
        cx.change_sequence(SequenceChange::Select(None));
    }

    if let Some(dragged) = response.dnd_hover_payload::<DraggedFragment>() {
        let time = mark_drop(ui, cx, axis, row, &schedule.bars);
        if is_dropped(ui) {
            cx.change_sequence(SequenceChange::Request {
                place: dragged.place,
                time: Some(time),
            });
        }
    } else if let Some(dragged) = response.dnd_hover_payload::<DraggedClips>()
        && !a_bar_takes_clip
    {
        let time = mark_drop(ui, cx, axis, row, &schedule.bars);
        if is_dropped(ui) {
            cx.edit(Edit::Add {
                clips: dragged.clips.clone(),
                lane: scope,
                time,
            });
        }
    }
    LaneRow {
        scope,
        rows: row.y_range(),
    }
}

/// Draws the lane's name to the left of the time axis, and under it the part of the body it moves.
fn draw_header(ui: &mut Ui, cx: &mut Cx, axis: Axis, row: Rect, lane: &Lane, scope: usize) {
    let header = row.with_max_x(axis.x.min - 4.0);
    let (upper, lower) = header.split_top_bottom_at_fraction(0.5);
    let name_rect = upper
        .translate(vec2(PADDING, 2.0))
        .with_max_x(upper.right());
    let colour = cx.tones.text;
    widgets::text(ui, name_rect, Align::Min, &lane.name, theme::body(), colour);
    if lane.is_base {
        label(ui, lower, axis, "whole body", cx.tones.dim);
        return;
    }

    let Some(preview) = &cx.state.viewer.preview else {
        return;
    };
    let figure = &preview.bound().figure;
    // Only a Fox rig has masks to choose from.
    if figure.mask_names().next().is_none() {
        label(ui, lower, axis, "what its clips move", cx.tones.dim);
        return;
    }
    let rig_has_mask = figure.mask(&lane.mask).is_some();
    let mask_name = if rig_has_mask { &lane.mask } else { "none" };
    let text = format!("mask: {mask_name}…");
    let menu_rect = lower.translate(vec2(mask_menu::INDENT, 1.0));
    let mut menu_ui = ui.new_child(UiBuilder::new().max_rect(menu_rect));
    if let Some(mask) = mask_menu::draw(&mut menu_ui, cx, &text, "No mask") {
        cx.edit(Edit::Mask { lane: scope, mask });
    }
}

/// Draws the bars that are in view. Returns whether one of them would take a dragged clip.
fn draw_bars(
    ui: &mut Ui,
    cx: &mut Cx,
    axis: Axis,
    row: Rect,
    lane: &Lane,
    editor: &Editor,
) -> bool {
    let all_bars = &editor.compiled.schedule.bars;
    let [first_shown, last_shown] = axis.window;
    let mut last_right_edge = f32::MIN;
    let mut takes_clip = false;
    let mut drawn_bars = Vec::new();
    for (index, &position) in lane.bars.iter().enumerate() {
        let bar = &all_bars[position];
        if bar.requested as f32 > last_shown {
            break;
        }
        if (bar.end as f32) < first_shown {
            continue;
        }
        let next = lane.bars.get(index + 1).map(|next| &all_bars[*next]);
        let rect = bar::extent(axis, bar, next, row.y_range());
        let is_selected = editor.selected == Some(bar.item);
        if rect.right() - last_right_edge >= CLOSEST_BARS || is_selected {
            last_right_edge = rect.right();
            let nearby =
                &all_bars[widgets::with_neighbours(&(position..position + 1), all_bars.len())];
            let drawn = ui.push_id(index, |ui| {
                bar::draw(ui, cx, axis, bar, rect, is_selected, nearby)
            });
            takes_clip |= drawn.inner;
            drawn_bars.push((bar, rect));
        }
    }
    // A handle lies over all the bars, as the knob of a blend may reach into the one before.
    for (index, (bar, rect)) in drawn_bars.into_iter().enumerate() {
        ui.push_id(("edges", index), |ui| {
            edges::draw(ui, cx, axis, editor, bar, rect)
        });
    }
    takes_clip
}

/// Shows where on the lane a dragged clip or fragment would land, and returns that time.
fn mark_drop(ui: &Ui, cx: &Cx, axis: Axis, row: Rect, bars: &[Bar]) -> f64 {
    let pointer = ui.ctx().pointer_interact_pos().unwrap_or(row.min);
    let targets = Targets::of_bars(cx, bars.iter());
    let time = targets
        .snap(ui, cx, axis, Wish::at(axis.time_at(pointer.x)))
        .time;
    let stroke = (DROP_MARKER_WIDTH, cx.tones.text);
    ui.painter()
        .vline(axis.x_of(time as f32), row.y_range(), stroke);
    time
}
