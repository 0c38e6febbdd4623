//! The time axis that the plot and the timeline share.

use egui::{PointerButton, Rangef, Rect, Response, Ui};

use super::context::Cx;
use crate::app::action::Action;

/// The width of the column of labels to the left of the axis.
const GUTTER: f32 = 196.0;
const END_MARGIN: f32 = 14.0;
/// Ticks are at least this far apart, in points.
const TICK_SPACING: f32 = 64.0;
const MOST_TICKS: u32 = 200;
/// A span is cut off this far outside the view, as a huge rectangle is drawn badly.
const OVERHANG: f32 = 50.0;

/// Maps the time in view to positions on screen.
#[derive(Debug, Clone, Copy)]
pub struct Axis {
    pub x: Rangef,
    /// The times at the left and right end of `x`, in seconds.
    pub window: [f32; 2],
}

/// A round number of frames or seconds.
pub struct Tick {
    pub time: f32,
    pub label: String,
}

impl Axis {
    /// The axis across `panel`. Panels of the same width get the same axis.
    pub fn new(panel: Rect, cx: &Cx) -> Self {
        let left = panel.left() + GUTTER;
        let right = (panel.right() - END_MARGIN).max(left + 1.0);
        Self {
            x: Rangef::new(left, right),
            window: cx.state.playback.window,
        }
    }

    pub fn x_of(self, time: f32) -> f32 {
        let [start, end] = self.window;
        egui::remap(time, start..=end, self.x)
    }

    pub fn time_at(self, x: f32) -> f32 {
        let [start, end] = self.window;
        egui::remap(x, self.x, start..=end)
    }

    /// The part of `rows` that lies along the axis.
    pub fn area(self, rows: Rangef) -> Rect {
        Rect::from_x_y_ranges(self.x, rows)
    }

    /// The part of `rows` from one time to another.
    pub fn span(self, from: f32, to: f32, rows: Rangef) -> Rect {
        let limits = self.x.expand(OVERHANG);
        let left = limits.clamp(self.x_of(from));
        let right = limits.clamp(self.x_of(to));
        Rect::from_x_y_ranges(left..=right.max(left), rows)
    }

    /// The ticks in view, in the unit that the user has chosen.
    pub fn ticks(self, cx: &Cx) -> Vec<Tick> {
        if in_seconds(cx) {
            self.ticks_in_unit(1.0, 0.01)
        } else {
            self.ticks_in_unit(cx.state.playback.timing.rate(), 1.0)
        }
    }

    fn ticks_in_unit(self, units_per_second: f32, finest_step: f32) -> Vec<Tick> {
        let [start, end] = self.window;
        let units_per_point = (end - start) * units_per_second / self.x.span();
        let step = round_step((units_per_point * TICK_SPACING).max(finest_step).into()) as f32;
        let decimals = decimals_for(step.into());
        let first = (start * units_per_second / step).ceil();

        let mut ticks = Vec::new();
        for number in 0..MOST_TICKS {
            let value = (first + number as f32) * step;
            let time = value / units_per_second;
            // The slack keeps a tick at the very end from being lost to rounding.
            if time > end * 1.0001 {
                break;
            }
            ticks.push(Tick {
                time,
                label: format!("{value:.decimals$}"),
            });
        }
        ticks
    }

    /// Scrubs while `response` is dragged, or with Shift sets the loop range.
    pub fn scrub(self, ui: &Ui, cx: &mut Cx, response: &Response) {
        let is_let_go = response.clicked() || response.drag_stopped();
        if (response.is_pointer_button_down_on() || is_let_go)
            && !uses_secondary_button(ui)
            && let Some(pointer) = response.interact_pointer_pos()
        {
            if !ui.input(|input| input.modifiers.shift) {
                cx.emit(Action::Scrub(self.time_at(self.x.clamp(pointer.x))));
            } else if let Some(origin) = ui.input(|input| input.pointer.press_origin()) {
                cx.emit(Action::LoopRange([
                    self.time_at(origin.x),
                    self.time_at(pointer.x),
                ]));
            }
        }
        // The widget that began a scrub may be gone by the time that the button comes up.
        let is_any_button_down = ui.input(|input| input.pointer.any_down());
        if is_let_go || (cx.state.playback.is_scrubbing() && !is_any_button_down) {
            cx.emit(Action::EndScrub);
        }
    }

    /// Zooms on Ctrl and the wheel, and pans on Shift and the wheel or a sideways wheel, while the
    /// pointer is `over` that rectangle.
    pub fn wheel(self, ui: &Ui, cx: &mut Cx, over: Rect) {
        if !ui.rect_contains_pointer(over) {
            return;
        }
        let Some(pointer) = ui.ctx().pointer_hover_pos() else {
            return;
        };
        let factor = ui.input(|input| input.zoom_delta());
        if factor != 1.0 {
            let about = self.time_at(self.x.clamp(pointer.x));
            cx.emit(Action::ZoomTime { factor, about });
        }
        let scroll = ui.input(|input| input.smooth_scroll_delta.x);
        if scroll != 0.0 {
            let seconds = self.time_at(self.x.min) - self.time_at(self.x.min + scroll);
            cx.emit(Action::PanTime(seconds));
        }
    }

    /// Draws the playhead across `rows`, if it is in view.
    pub fn playhead(self, ui: &Ui, cx: &Cx, rows: Rangef) {
        let x = self.x_of(cx.state.playback.time);
        if self.x.expand(0.5).contains(x) {
            ui.painter().vline(x, rows, (1.5, cx.tones.accent));
        }
    }
}

/// Whether the right button is down or has just come up. It pans the plot, and does not scrub.
fn uses_secondary_button(ui: &Ui) -> bool {
    ui.input(|input| {
        input.pointer.secondary_down() || input.pointer.button_released(PointerButton::Secondary)
    })
}

/// Whether time is shown in seconds. It always is for a sequence, or a clip with no frame rate.
pub fn in_seconds(cx: &Cx) -> bool {
    cx.state.settings.seconds
        || cx.state.playback.timing.frame_rate.is_none()
        || cx.state.shown_editor().is_some()
        || cx.state.viewer.current_fragment().is_some()
}

/// The smallest step that is at least `least`, and is 1, 2 or 5 times a power of ten.
pub fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    for factor in [1.0, 2.0, 5.0] {
        if factor * power >= least {
            return factor * power;
        }
    }
    10.0 * power
}

/// How many decimals it takes to write the multiples of a round `step`.
pub fn decimals_for(step: f64) -> usize {
    // The slack keeps a step just under a power of ten from getting one decimal too many.
    (-step.log10() - 0.01).ceil().max(0.0) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_numbers_and_reach_both_ends() {
        let axis = Axis {
            x: Rangef::new(0.0, 300.0),
            window: [0.0, 2.0],
        };
        let labels = |ticks: Vec<Tick>| -> Vec<String> {
            ticks.into_iter().map(|tick| tick.label).collect()
        };
        assert_eq!(
            labels(axis.ticks_in_unit(1.0, 0.01)),
            ["0.0", "0.5", "1.0", "1.5", "2.0"]
        );
        assert_eq!(
            labels(axis.ticks_in_unit(30.0, 1.0)),
            ["0", "20", "40", "60"]
        );
    }
}
