//! The time axis that the plot and the timeline share.

use egui::{Rangef, Rect, Response, Ui};

use super::Cx;
use crate::app::Action;

/// The column of labels to the left of the axis, and the margin to its right.
pub const GUTTER: f32 = 150.0;
const END_MARGIN: f32 = 14.0;
const TICK_SPACING: f32 = 64.0;

#[derive(Debug, Clone, Copy)]
pub struct Axis {
    pub x: Rangef,
    pub window: [f32; 2],
}

impl Axis {
    pub fn new(panel: Rect, cx: &Cx) -> Self {
        let left = panel.left() + GUTTER;
        Self {
            x: Rangef::new(left, (panel.right() - END_MARGIN).max(left + 1.0)),
            window: cx.state.playback.window,
        }
    }

    pub fn x_of(self, time: f32) -> f32 {
        egui::remap(time, self.window[0]..=self.window[1], self.x)
    }

    pub fn time_at(self, x: f32) -> f32 {
        egui::remap(x, self.x, self.window[0]..=self.window[1])
    }

    pub fn area(self, rows: Rangef) -> Rect {
        Rect::from_x_y_ranges(self.x, rows)
    }

    /// The part of `rows` from one time to another, kept near the view so that huge spans draw well.
    pub fn span(self, from: f32, to: f32, rows: Rangef) -> Rect {
        let [left, right] = [from, to].map(|time| self.x.expand(50.0).clamp(self.x_of(time)));
        Rect::from_x_y_ranges(left..=right.max(left), rows)
    }

    /// Round numbers of frames or seconds: the time of each, and its label.
    pub fn ticks(self, cx: &Cx) -> Vec<(f32, String)> {
        let in_seconds = in_seconds(cx);
        let per_second = if in_seconds {
            1.0
        } else {
            cx.state.playback.timing.rate()
        };
        let wanted = ((self.window[1] - self.window[0]) * per_second * TICK_SPACING
            / self.x.span())
        .max(if in_seconds { 0.01 } else { 1.0 });
        let power = 10f32.powf(wanted.log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .into_iter()
            .map(|factor| factor * power)
            .find(|step| *step >= wanted)
            .unwrap_or(power);
        let decimals = (-step.log10() - 0.01).ceil().max(0.0) as usize;
        let values = ((self.window[0] * per_second / step).ceil() as u32..)
            .map(|tick| tick as f32 * step)
            .take(200);
        values
            .map(|value| (value / per_second, format!("{value:.decimals$}")))
            .take_while(|(time, _)| *time <= self.window[1] * 1.0001)
            .collect()
    }

    /// Dragging scrubs, or with Shift sets the loop range.
    pub fn scrub(self, ui: &Ui, cx: &mut Cx, response: &Response) {
        let pressed_at = ui.input(|input| {
            input
                .pointer
                .press_origin()
                .filter(|_| input.modifiers.shift)
        });
        match (
            response.interact_pointer_pos().filter(|_| {
                response.is_pointer_button_down_on()
                    || response.clicked()
                    || response.drag_stopped()
            }),
            pressed_at,
        ) {
            (Some(pointer), Some(origin)) => cx.emit(Action::LoopRange(
                [origin.x, pointer.x].map(|x| self.time_at(x)),
            )),
            (Some(pointer), None) if !ui.input(|input| input.modifiers.shift) => {
                cx.emit(Action::Scrub(self.time_at(self.x.clamp(pointer.x))))
            }
            _ => {}
        }
        cx.emit_if(
            cx.state.playback.is_scrubbing() && !ui.input(|input| input.pointer.any_down())
                || response.clicked()
                || response.drag_stopped(),
            || Action::EndScrub,
        );
    }

    /// Ctrl and the wheel zoom; a sideways wheel, or Shift and the wheel, pans.
    pub fn wheel(self, ui: &Ui, cx: &mut Cx, over: Rect) {
        let Some(pointer) = ui
            .ctx()
            .pointer_hover_pos()
            .filter(|_| ui.rect_contains_pointer(over))
        else {
            return;
        };
        let (zoom, pan) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta.x));
        cx.emit_if(zoom != 1.0, || {
            Action::ZoomTime(zoom, self.time_at(self.x.clamp(pointer.x)))
        });
        cx.emit_if(pan != 0.0, || {
            Action::PanTime(self.window[0] - self.time_at(self.x.min + pan))
        });
    }

    pub fn playhead(self, ui: &Ui, cx: &Cx, rows: Rangef) {
        let x = self.x_of(cx.state.playback.time);
        if self.x.expand(0.5).contains(x) {
            ui.painter().vline(x, rows, (1.5, cx.tones.accent));
        }
    }
}

/// Sequences, and clips with no frame rate, are always in seconds.
pub fn in_seconds(cx: &Cx) -> bool {
    cx.state.settings.seconds
        || cx.state.playback.timing.frame_rate.is_none()
        || cx.state.shown_editor().is_some()
}
