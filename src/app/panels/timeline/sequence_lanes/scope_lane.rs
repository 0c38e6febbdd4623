//! The lane of one scope: its name and mask, its bars, and what is dropped on it.

use egui::{Align, Rect, Ui, UiBuilder, vec2};

use super::handle::{DraggedItem, draw_drop_marker, is_dropped};
use super::{bar, mask_menu};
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
/// A dragged item snaps to the end of another from this near, in points.
const SNAP_DISTANCE: f32 = 7.0;
/// Anywhere else, it lands on one of this many steps in a second.
const STEPS_PER_SECOND: f64 = 100.0;
/// Of bars that end closer together than this, in points, one stands for all.
const CLOSEST_BARS: f32 = 2.0;

pub fn draw(ui: &mut Ui, cx: &mut Cx, axis: Axis, editor: &Editor, scope: usize) {
    let schedule = &editor.compiled.schedule;
    let lane = &schedule.lanes[scope];
    let bars: Vec<&Bar> = lane.bars.iter().map(|bar| &schedule.bars[*bar]).collect();

    let (row, response) = lane::lane(ui, cx, axis, HEIGHT, &lane.name);
    draw_header(ui, cx, axis, row, lane, scope);
    let a_bar_takes_clip = draw_bars(ui, cx, axis, row, &bars, editor.selected);
    if response.clicked() {
        cx.change_sequence(SequenceChange::Select(None));
    }

    let Some(pointer) = ui.ctx().pointer_interact_pos() else {
        return;
    };
    let pointer_time = axis.time_at(pointer.x);
    if let Some(dragged) = response.dnd_hover_payload::<DraggedItem>() {
        let others = bars.into_iter().filter(|bar| bar.item != dragged.item);
        let time = snapped(pointer_time - dragged.grip, axis, others);
        draw_drop_marker(ui, cx, axis.x_of(time as f32), row.y_range());
        if is_dropped(ui) {
            // On a project's setup it is the controller definition that gives a request its lanes.
            let lane = match editor.sequence.shared_setup() {
                Some(_) => None,
                None => Some(scope),
            };
            let item = dragged.item;
            cx.edit(Edit::Move { item, time, lane });
        }
    } else if let Some(dragged) = response.dnd_hover_payload::<DraggedFragment>() {
        let time = snapped(pointer_time, axis, bars.into_iter());
        draw_drop_marker(ui, cx, axis.x_of(time as f32), row.y_range());
        if is_dropped(ui) {
            cx.change_sequence(SequenceChange::Request {
                place: dragged.place,
                time: Some(time),
            });
        }
    } else if let Some(dragged) = response.dnd_hover_payload::<DraggedClips>()
        && !a_bar_takes_clip
    {
        let time = snapped(pointer_time, axis, bars.into_iter());
        draw_drop_marker(ui, cx, axis.x_of(time as f32), row.y_range());
        if is_dropped(ui) {
            cx.edit(Edit::Add {
                clips: dragged.clips.clone(),
                lane: scope,
                time,
            });
        }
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

    let rig_has_mask = match &cx.state.viewer.preview {
        Some(preview) => preview.bound().figure.mask(&lane.mask).is_some(),
        None => false,
    };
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
    bars: &[&Bar],
    selected: Option<usize>,
) -> bool {
    let [first_shown, last_shown] = axis.window;
    let mut last_right_edge = f32::MIN;
    let mut takes_clip = false;
    for (index, bar) in bars.iter().enumerate() {
        if bar.requested as f32 > last_shown {
            break;
        }
        if (bar.end as f32) < first_shown {
            continue;
        }
        let next = bars.get(index + 1).copied();
        let rect = bar::extent(axis, bar, next, row.y_range());
        let is_selected = selected == Some(bar.item);
        if rect.right() - last_right_edge >= CLOSEST_BARS || is_selected {
            last_right_edge = rect.right();
            let drawn = ui.push_id(index, |ui| bar::draw(ui, cx, axis, bar, rect, is_selected));
            takes_clip |= drawn.inner;
        }
    }
    takes_clip
}

/// The time at which something that is dropped at `time` lands: the end of a bar or the start of
/// the sequence, if that is near.
fn snapped<'a>(time: f32, axis: Axis, bars: impl Iterator<Item = &'a Bar>) -> f64 {
    let time = time.max(0.0);
    let is_near = |other: f64| (axis.x_of(other as f32) - axis.x_of(time)).abs() < SNAP_DISTANCE;
    for bar in bars {
        if is_near(bar.natural_end()) {
            return bar.natural_end();
        }
    }
    if is_near(0.0) {
        return 0.0;
    }
    (f64::from(time) * STEPS_PER_SECOND).round() / STEPS_PER_SECOND
}
