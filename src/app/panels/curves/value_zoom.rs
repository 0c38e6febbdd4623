//! Zooms and pans the values of a strip, as far as that is of use.

use super::series::ValueRange;
use super::value_axis::ValueAxis;

/// The room above and below curves that are fitted to their plot, in points.
const MARGIN: f64 = 6.0;
/// Zoomed out, a plot spans at most this many times the range that holds its curves and zero.
const WIDEST_ZOOM: f64 = 10.0;

/// Works out the ranges of values that one plot may show.
#[derive(Debug, Clone, Copy)]
pub struct ValueZoom {
    pub axis: ValueAxis,
    /// The range of the curves.
    pub curves: ValueRange,
}

impl ValueZoom {
    /// The range that shows all of the curves.
    pub fn fitted(self) -> ValueRange {
        let height = f64::from(self.axis.height);
        let span = self.curves.span() * height / (height - 2.0 * MARGIN);
        self.limited(ValueRange::about(self.curves.middle(), span))
    }

    /// Magnifies `shown` by `factor`. The value `anchor` stays where it is on screen.
    pub fn zoomed(self, shown: ValueRange, factor: f64, anchor: f64) -> ValueRange {
        let span = self.limited_span(shown, shown.span() / factor);
        let middle = anchor + (shown.middle() - anchor) * span / shown.span();
        self.limited(ValueRange::about(middle, span))
    }

    /// Moves the curves down the screen by `points`.
    pub fn panned(self, shown: ValueRange, points: f32) -> ValueRange {
        let distance = shown.span() * f64::from(points / self.axis.height);
        self.limited(ValueRange::about(shown.middle() + distance, shown.span()))
    }

    /// The nearest range to `wanted` that can be labelled, and has its middle among the curves.
    fn limited(self, wanted: ValueRange) -> ValueRange {
        let middle = wanted.middle().max(self.curves.low).min(self.curves.high);
        let moved = ValueRange::about(middle, wanted.span());
        ValueRange::about(middle, self.limited_span(moved, wanted.span()))
    }

    /// The nearest span to `wanted` that a plot of the values in `shown` may have.
    fn limited_span(self, shown: ValueRange, wanted: f64) -> f64 {
        let mut with_zero = self.curves;
        with_zero.include(0.0);
        let widest = WIDEST_ZOOM * with_zero.span();
        wanted.min(widest).max(self.axis.least_span(shown))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ZOOM: ValueZoom = ValueZoom {
        axis: ValueAxis {
            height: 48.0,
            is_signed: false,
            unit: "",
        },
        curves: ValueRange {
            low: -1.0,
            high: 1.0,
        },
    };

    #[test]
    fn zooming_stops_at_either_end_and_does_not_drift_there() {
        for (factor, span) in [(1e9, 0.003), (1e-9, 20.0)] {
            let at_limit = ZOOM.zoomed(ZOOM.fitted(), factor, -0.05);
            assert!((at_limit.span() - span).abs() < 1e-9, "{at_limit:?}");
            let again = ZOOM.zoomed(at_limit, factor, at_limit.low);
            assert!((again.middle() - at_limit.middle()).abs() < 1e-9);
        }
    }

    #[test]
    fn panning_does_not_lose_the_curves() {
        let shown = ZOOM.panned(ZOOM.fitted(), 1e6);
        assert!((shown.middle() - ZOOM.curves.high).abs() < 1e-9);
    }
}
