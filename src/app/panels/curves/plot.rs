//! Plots one strip with egui_plot.
//!
//! The plot owns its value axis, which the user can zoom and pan. Its time axis is set on every
//! frame from the one that it shares with the timeline.

use egui::{Id, PointerButton, Rangef, Rect, Role, Sense, Ui, UiBuilder, Vec2, vec2};
use egui_plot::{GridMark, HoverPosition, Line, LineStyle, Plot, PlotPoint, PlotUi, Points};

use super::strip::Strip;
use super::value_axis::{self, ValueAxis};
use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets;
use crate::app::theme::Tones;

/// The room above and below curves that are fitted to their plot, in points.
const MARGIN: f32 = 6.0;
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
    let is_new = !std::mem::replace(&mut strip.has_been_plotted, true);
    let strip = &*strip;

    let mut plot = Plot::new(index)
        .width(whole.width())
        .height(whole.height())
        .min_size(Vec2::splat(1.0));
    plot = with_axes(plot, cx, axis, strip, area.height());
    plot = with_mouse(plot, cx, strip);
    if is_new {
        // A zoom that suited the last selection would hide this one.
        plot = plot.reset();
    }

    let value_zoom = wheel_zoom(ui, whole.with_max_x(area.left()));
    let mut plot_ui = ui.new_child(UiBuilder::new().id_salt(index).max_rect(whole));
    let shown = plot.show(&mut plot_ui, |plot| {
        if let Some(factor) = value_zoom {
            let centre = plot
                .pointer_coordinate()
                .unwrap_or(PlotPoint::new(0.0, 0.0));
            plot.zoom_bounds(vec2(1.0, factor), centre);
        }
        let [start, end] = axis.window;
        plot.set_plot_bounds_x(f64::from(start)..=f64::from(end));
        add_curves(plot, tones, axis, strip);
    });
    widgets::describe(
        &shown.response,
        Role::Canvas,
        &format!("Plot of {}", strip.title),
    );
    axis.scrub(ui, cx, &shown.response);
}

/// Gives the plot a value axis that fits `strip`, and grid lines under the ruler's ticks.
fn with_axes<'a>(plot: Plot<'a>, cx: &Cx, axis: Axis, strip: &Strip, height: f32) -> Plot<'a> {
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
    let value_axis = ValueAxis {
        height,
        is_signed: strip.is_centred,
        unit: strip.unit(),
    };
    let range = strip.plotted_range();
    plot.show_axes(VALUE_AXIS)
        .custom_y_axes(vec![value_axis.hints(cx.tones)])
        .include_y(range.low)
        .include_y(range.high)
        .set_margin_fraction(vec2(0.0, MARGIN / (height - 2.0 * MARGIN)))
        .x_grid_spacer(move |_| time_marks.clone())
        .y_grid_spacer(move |input| value_axis.marks(input.bounds.into()))
        .grid_spacing(value_axis::FADE_SPACING)
        .grid_color(cx.tones.rule.gamma_multiply(0.7))
}

/// Sets what the mouse does. The left button scrubs, and the wheel works the shared time axis or
/// scrolls the list, so the plot leaves those alone.
fn with_mouse<'a>(plot: Plot<'a>, cx: &Cx, strip: &'a Strip) -> Plot<'a> {
    let frame_rate = cx.state.playback.timing.rate();
    plot.sense(Sense::CLICK | Sense::DRAG)
        .allow_zoom(NO_AXIS)
        .allow_scroll(NO_AXIS)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(VALUE_AXIS)
        .allow_drag(VALUE_AXIS)
        .pan_pointer_button(PointerButton::Secondary)
        .show_x(!cx.state.playback.is_scrubbing())
        .show_y(false)
        .link_cursor(Id::unique("curve cursor"), TIME_AXIS)
        .cursor_color(cx.tones.dim)
        .label_formatter(move |hover| Some(hover_text(strip, hover, frame_rate)))
}

/// The factor of this frame's Ctrl and wheel, if the pointer is over `rect`.
fn wheel_zoom(ui: &Ui, rect: Rect) -> Option<f32> {
    let factor = ui.input(|input| input.zoom_delta());
    if factor != 1.0 && ui.rect_contains_pointer(rect) {
        Some(factor)
    } else {
        None
    }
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

/// The time under the pointer, or of the sample that the plot has snapped to, and the values then.
/// They are the true values, even if the curves are centred.
fn hover_text(strip: &Strip, hover: &HoverPosition, frame_rate: f32) -> String {
    let (HoverPosition::NearDataPoint { position, .. } | HoverPosition::Elsewhere { position }) =
        hover;
    let time = position.x as f32;
    let mut text = format!("Frame {:.1}, {time:.3} s", time * frame_rate);
    for component in &strip.components {
        let value = component.own.at(time);
        text += &format!("\n{}\t{value:+.4}{}", component.name, strip.unit());
    }
    text
}
