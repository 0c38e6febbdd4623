//! Chooses and writes the marks on the value axis of a strip, which may be only a few lines high.

use egui::Rangef;
use egui_plot::{AxisHints, GridMark};

use super::series::ValueRange;
use crate::app::panels::axis::{decimals_for, round_step};
use crate::app::theme::{self, Tones};

/// The width of the axis in points. A label that needed more would push the plot out of line with
/// the timeline, so none is longer than `LONGEST_LABEL`.
pub const WIDTH: f32 = 46.0;
const LONGEST_LABEL: usize = 6;
const LABEL_HEIGHT: f32 = 10.0;

/// Marks are this far apart or more, in points, unless that would leave fewer than two.
const MARK_SPACING: f32 = 17.0;
/// egui_plot fades out marks that are as close as this. Ours never are.
pub const FADE_SPACING: Rangef = Rangef { min: 4.0, max: 5.0 };
const MOST_MARKS: usize = 100;
/// A plot that spans this many steps has room for two marks, however short it is.
const FEWEST_STEPS: f64 = 3.0;

/// The value axis of one strip.
#[derive(Debug, Clone, Copy)]
pub struct ValueAxis {
    /// The height of the plot, in points.
    pub height: f32,
    /// Whether the values are distances from each curve's middle, and so are written with a sign.
    pub is_signed: bool,
    pub unit: &'static str,
}

impl ValueAxis {
    pub fn hints(self, tones: Tones) -> AxisHints<'static> {
        AxisHints::new_y()
            .min_thickness(WIDTH)
            .label_spacing(FADE_SPACING)
            .tick_label_font(theme::tick_font())
            .tick_label_color(tones.dim)
            .formatter(move |mark, _| self.label(mark))
    }

    /// The marks for a plot that spans from `low` to `high`.
    pub fn marks(self, [low, high]: [f64; 2]) -> Vec<GridMark> {
        let per_point = (high - low) / f64::from(self.height);
        if !per_point.is_normal() {
            return Vec::new();
        }
        let finest = self.finest_step(ValueRange { low, high });
        // A label at the very edge would run into that of the next strip.
        let inset = per_point * f64::from(LABEL_HEIGHT / 2.0);
        let low = low + inset;
        let high = high - inset;

        let step = round_step(per_point * f64::from(MARK_SPACING));
        let marks = multiples(step.max(finest), low, high);
        if marks.len() >= 2 {
            return marks;
        }
        multiples(first_digit_of((high - low) / 2.0).max(finest), low, high)
    }

    /// How far a plot of the values in `shown` can be zoomed in, and still show its scale.
    pub fn least_span(self, shown: ValueRange) -> f64 {
        FEWEST_STEPS * self.finest_step(shown)
    }

    /// The smallest step whose multiples in `shown` can be written with all their digits.
    fn finest_step(self, shown: ValueRange) -> f64 {
        let length_before_point = |value: f64| {
            let has_sign = self.is_signed || value < 0.0;
            usize::from(has_sign) + value.abs().trunc().to_string().len()
        };
        let whole = length_before_point(shown.low).max(length_before_point(shown.high));
        let taken = whole + ".".len() + self.unit.chars().count();
        let decimals = LONGEST_LABEL.saturating_sub(taken);
        0.1f64.powi(decimals as i32)
    }

    fn label(self, mark: GridMark) -> String {
        let GridMark { value, step_size } = mark;
        if value == 0.0 {
            return format!("0{}", self.unit);
        }
        let decimals = decimals_for(step_size);
        let sign = if self.is_signed && value > 0.0 {
            "+"
        } else {
            ""
        };
        let label = format!("{sign}{value:.decimals$}{}", self.unit);
        if label.chars().count() <= LONGEST_LABEL {
            return label;
        }
        let short = format!("{sign}{:e}", value as f32);
        if short.len() <= LONGEST_LABEL {
            short
        } else {
            String::new()
        }
    }
}

/// A mark at each multiple of `step_size` from `low` to `high`.
fn multiples(step_size: f64, low: f64, high: f64) -> Vec<GridMark> {
    let first = (low / step_size).ceil() as i64;
    let last = (high / step_size).floor() as i64;
    (first..=last)
        .take(MOST_MARKS)
        .map(|number| GridMark {
            value: number as f64 * step_size,
            step_size,
        })
        .collect()
}

/// `value` rounded down to one significant digit.
fn first_digit_of(value: f64) -> f64 {
    let power = 10f64.powf(value.log10().floor());
    (value / power).floor() * power
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHORT: ValueAxis = ValueAxis {
        height: 48.0,
        is_signed: true,
        unit: "",
    };

    fn labels(axis: ValueAxis, bounds: [f64; 2]) -> Vec<String> {
        let marks = axis.marks(bounds);
        marks.into_iter().map(|mark| axis.label(mark)).collect()
    }

    #[test]
    fn even_the_shortest_strip_shows_its_scale() {
        assert_eq!(labels(SHORT, [-0.04, 0.04]), ["-0.03", "0", "+0.03"]);
    }

    #[test]
    fn no_label_is_wider_than_the_axis_at_any_zoom() {
        for power in -9..12 {
            let span = 1.3 * 10f64.powi(power);
            for middle in [0.0, 1.028, -12345.0] {
                for label in labels(SHORT, [middle - span, middle + span]) {
                    assert!(label.chars().count() <= LONGEST_LABEL, "{label}");
                }
            }
        }
    }

    #[test]
    fn zoomed_in_all_the_way_labels_keep_their_leading_digits() {
        let span = SHORT.least_span(ValueRange::about(-1.0285, 0.0));
        let shown = ValueRange::about(-1.0285, span);
        assert_eq!(labels(SHORT, [shown.low, shown.high]), ["-1.029", "-1.028"]);
    }

    #[test]
    fn bounds_that_are_not_finite_have_no_marks() {
        assert!(SHORT.marks([f64::NEG_INFINITY, f64::INFINITY]).is_empty());
        assert!(SHORT.marks([f64::NAN, 1.0]).is_empty());
    }
}
