//! Plots one strip with egui_plot.
//!
//! egui_plot only draws. Its bounds are set on every frame: the times from the axis that it shares
//! with the timeline, and the values from the strip.

use std::cell::Cell;

use egui::{
    CursorIcon, Id, PointerButton, Rangef, Rect, Response, Role, Sense, Ui, UiBuilder, Vec2,
};
use egui_plot::{GridMark, HoverPosition, Line, LineStyle, Plot, PlotUi, Points};

use super::hover;
use super::series::ValueRange;
use super::strip::Strip;
use super::value_axis::{self, ValueAxis};
use super::value_zoom::ValueZoom;
use crate::app::action::Action;
use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets;
use crate::app::theme::Tones;

/// Dragging the value axis by one point magnifies the values by this factor.
const ZOOM_PER_POINT: f32 = 1.02;
const LINE_WIDTH: f32 = 1.3;
const KEY_RADIUS: f32 = 1.9;

const NO_AXIS: [bool; 2] = [false, false];
const TIME_AXIS: [bool; 2] = [true, false];
const VALUE_AXIS: [bool; 2] = [false, true];

/// Draws the strip that is at `index` in its list, across `rows`.
pub fn draw(ui: &mut Ui, cx: &mut Cx, axis: Axis, rows: Rangef, strip: &mut Strip, index: usize) {
    let tones = cx.tones;
    let area = axis.area(rows);
    let whole = area.with_min_x(area.left() - value_axis::WIDTH);
    let zoom = ValueZoom {
        axis: ValueAxis {
            height: area.height(),
            is_signed: strip.is_centred,
            unit: strip.unit(),
        },
        curves: strip.plotted_range(),
    };
    let values = strip.chosen_range.unwrap_or_else(|| zoom.fitted());

    let hovered_time = Cell::new(None);
    let mut plot = Plot::new(index)
        .width(whole.width())
        .height(whole.height())
        .min_size(Vec2::splat(1.0));
    plot = with_axes(plot, cx, axis, zoom.axis);
    plot = with_cursor(plot, cx, &hovered_time);

    let mut plot_ui = ui.new_child(UiBuilder::new().id_salt(index).max_rect(whole));
    let shown = plot.show(&mut plot_ui, |plot| {
        let [start, end] = axis.window;
        plot.set_plot_bounds_x(f64::from(start)..=f64::from(end));
        plot.set_plot_bounds_y(values.low..=values.high);
        add_curves(plot, tones, axis, strip);
    });
    let response = shown.response;
    widgets::describe(&response, Role::Canvas, &format!("Plot of {}", strip.title));
    if let Some(time) = hovered_time.get() {
        hover::show(&response, cx, strip, time);
    }

    let range_before = strip.chosen_range;
    let axis_rect = whole.with_max_x(area.left());
    if let Some(zoomed) = zoom_on_axis(ui, &response, axis_rect, zoom, values) {
        strip.chosen_range = Some(zoomed);
    } else if response.dragged_by(PointerButton::Secondary) {
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        strip.chosen_range = Some(zoom.panned(values, response.drag_delta().y));
    }
    scrub_or_fit(ui, cx, axis, &response, strip);
    if strip.chosen_range != range_before {
        ui.ctx().request_repaint();
    }
}

/// Scrubs, or on a double click fits the values. Its first click cannot be told from a single one
/// and so moves the playhead, which the second puts back.
fn scrub_or_fit(ui: &Ui, cx: &mut Cx, axis: Axis, plot: &Response, strip: &mut Strip) {
    let is_pressed = ui.input(|input| input.pointer.primary_pressed());
    if is_pressed && plot.contains_pointer() {
        strip.time_before_press = Some(cx.state.playback.time);
    }
    axis.scrub(ui, cx, plot);
    if plot.double_clicked() || plot.triple_clicked() {
        strip.chosen_range = None;
        if let Some(time) = strip.time_before_click {
            cx.emit(Action::Scrub(time));
            cx.emit(Action::EndScrub);
        }
    } else if plot.clicked() {
        strip.time_before_click = strip.time_before_press;
    }
}

/// What `values` become, if the axis of `plot` in `rect` is dragged or has Ctrl and the wheel.
fn zoom_on_axis(
    ui: &Ui,
    plot: &Response,
    rect: Rect,
    zoom: ValueZoom,
    values: ValueRange,
) -> Option<ValueRange> {
    let handle = ui
        .interact(rect, plot.id.with("value axis"), Sense::DRAG)
        .on_hover_cursor(CursorIcon::ResizeVertical);
    let factor;
    let pointer;
    if handle.dragged_by(PointerButton::Primary) {
        factor = ZOOM_PER_POINT.powf(handle.drag_delta().y);
        pointer = ui.input(|input| input.pointer.press_origin())?;
    } else {
        factor = ui.input(|input| input.zoom_delta());
        pointer = handle.hover_pos()?;
    }
    if factor == 1.0 {
        return None;
    }
    let share = (rect.bottom() - pointer.y) / rect.height();
    let anchor = values.low + values.span() * f64::from(share);
    Some(zoom.zoomed(values, factor.into(), anchor))
}

/// Gives the plot its value axis, and grid lines under the ruler's ticks.
fn with_axes<'a>(plot: Plot<'a>, cx: &Cx, axis: Axis, value_axis: ValueAxis) -> Plot<'a> {
    let [start, end] = axis.window;
    let time_marks: Vec<GridMark> = axis
        .ticks(cx)
        .iter()
        // The step only decides how strongly a line is drawn, and a long one means fully.
        .map(|tick| GridMark {
            value: tick.time.into(),
            step_size: (end - start).into(),
        })
        .collect();
    plot.show_axes(VALUE_AXIS)
        .custom_y_axes(vec![value_axis.hints(cx.tones)])
        .x_grid_spacer(move |_| time_marks.clone())
        .y_grid_spacer(move |input| value_axis.marks(input.bounds.into()))
        .grid_spacing(value_axis::FADE_SPACING)
        .grid_color(cx.tones.rule.gamma_multiply(0.7))
}

/// Leaves the plot no use of the mouse but its cursor. The time under the pointer, or of the sample
/// that the cursor has snapped to, is put in `hovered_time`.
fn with_cursor<'a>(plot: Plot<'a>, cx: &Cx, hovered_time: &'a Cell<Option<f32>>) -> Plot<'a> {
    plot.sense(Sense::CLICK | Sense::DRAG)
        .allow_zoom(NO_AXIS)
        .allow_scroll(NO_AXIS)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(NO_AXIS)
        .allow_drag(NO_AXIS)
        .allow_double_click_reset(false)
        .show_x(!cx.state.playback.is_scrubbing())
        .show_y(false)
        .link_cursor(Id::unique("curve cursor"), TIME_AXIS)
        .cursor_color(cx.tones.dim)
        .label_formatter(move |hover| {
            let (HoverPosition::NearDataPoint { position, .. }
            | HoverPosition::Elsewhere { position }) = hover;
            hovered_time.set(Some(position.x as f32));
            // The plot's own label could have only one colour.
            None
        })
}

fn add_curves(plot: &mut PlotUi, tones: Tones, axis: Axis, strip: &Strip) {
    let width = axis.x.span();
    // The first component goes last, so that it lies on top.
    for component in strip.components.iter().rev() {
        let colour = component.colour(tones);
        if let Some(pinned) = &component.pinned {
            let points = pinned.line(axis.window, width, component.offset);
            let line = Line::new("pinned", points)
                .color(colour.gamma_multiply(0.7))
                .style(LineStyle::dashed_dense())
                .allow_hover(false);
            plot.line(line);
        }
        let points = component.own.line(axis.window, width, component.offset);
        plot.line(
            Line::new(component.name, points)
                .color(colour)
                .width(LINE_WIDTH),
        );
        let keys = component.own.keys(axis.window, width, component.offset);
        plot.points(
            Points::new(component.name, keys)
                .color(colour)
                .radius(KEY_RADIUS),
        );
    }
}
