//! A strip is one curve as it is plotted: a series for each of its components.

use std::sync::Arc;

use egui::Color32;

use super::series::{Series, ValueRange};
use crate::anim::{BoundClip, Curve, CurveKind, CurveLabel, Track};
use crate::app::theme::{self, Tones};

// A plot spans at least this much, so that the noise of a still curve does not look like motion.
const LEAST_SPAN: f64 = 0.02;
const LEAST_SPAN_IN_DEGREES: f64 = 2.0;

/// Everything that decides the strips.
pub struct Selection {
    pub bound: Arc<BoundClip>,
    pub pinned: Option<Arc<BoundClip>>,
    pub track: Track,
    /// Whether rotations are plotted as Euler angles.
    pub euler: bool,
    /// Whether each component is plotted about its middle value. That lets a small motion show
    /// beside a large constant, such as the height of the waist.
    pub centred: bool,
}

/// One curve of the selected track, with the same curve of the pinned clip.
pub struct Strip {
    pub title: String,
    pub kind: CurveKind,
    pub components: Vec<Component>,
    pub is_centred: bool,
    /// The values that the user has zoomed or panned to. Without any, the curves are fitted.
    pub chosen_range: Option<ValueRange>,
    /// Where the playhead was when the button last went down on the plot, in seconds.
    pub time_before_press: Option<f32>,
    /// The same, for the last press that ended as a single click.
    pub time_before_click: Option<f32>,
    is_in_degrees: bool,
}

/// One line of a strip, such as the x of a position.
pub struct Component {
    pub name: &'static str,
    pub own: Series,
    pub pinned: Option<Series>,
    /// This is taken off each value before it is plotted.
    pub offset: f64,
    /// The range of both series.
    range: ValueRange,
}

impl PartialEq for Selection {
    /// Clips are compared by address. Holding them keeps an address from being reused.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bound, &other.bound)
            && self.pinned.as_ref().map(Arc::as_ptr) == other.pinned.as_ref().map(Arc::as_ptr)
            && self.track == other.track
            && self.euler == other.euler
            && self.centred == other.centred
    }
}

impl Selection {
    /// A strip for each curve of the track.
    pub fn strips(&self) -> Vec<Strip> {
        let curves = self.bound.clip.curves_of(&self.track).iter();
        curves
            .enumerate()
            .map(|(place, curve)| self.strip(place, curve))
            .collect()
    }

    /// The strip of `curve`, which is at `place` among the curves of the track.
    fn strip(&self, place: usize, curve: &Curve) -> Strip {
        let is_in_degrees = self.euler && curve.kind == CurveKind::Rotation;
        let names = if is_in_degrees {
            &["x", "y", "z"]
        } else {
            curve.kind.components()
        };
        let own_series = Series::of_curve(curve, self.bound.clip.timing, is_in_degrees);
        let mut pinned_series = self
            .pinned_series(place, curve.kind, is_in_degrees)
            .into_iter();

        let mut components = Vec::new();
        for (name, own) in names.iter().zip(own_series) {
            let pinned = pinned_series.next();
            let mut range = own.range();
            if let Some(pinned) = &pinned {
                range = range.union(pinned.range());
            }
            let offset = if self.centred { range.middle() } else { 0.0 };
            components.push(Component {
                name,
                own,
                pinned,
                offset,
                range,
            });
        }
        Strip {
            title: self.title(place),
            kind: curve.kind,
            components,
            is_centred: self.centred,
            chosen_range: None,
            time_before_press: None,
            time_before_click: None,
            is_in_degrees,
        }
    }

    fn title(&self, place: usize) -> String {
        let CurveLabel { owner, role } = self
            .bound
            .describe(&self.track, self.track.curves.start + place);
        // In a run of rotations, such as those of the fingers, it is the bone that tells them
        // apart.
        if self.track.curves.len() > 3 && role == "rotation" {
            owner.into()
        } else {
            role.into()
        }
    }

    /// The series of the pinned clip's curve at the same place, or none if it has no such curve.
    fn pinned_series(&self, place: usize, kind: CurveKind, as_euler: bool) -> Vec<Series> {
        let Some(pinned) = &self.pinned else {
            return Vec::new();
        };
        let clip = &pinned.clip;
        if let Some(track) = clip
            .tracks
            .iter()
            .find(|track| track.name == self.track.name)
            && let Some(curve) = clip.curves_of(track).get(place)
            && curve.kind == kind
        {
            return Series::of_curve(curve, clip.timing, as_euler);
        }
        Vec::new()
    }
}

impl Strip {
    /// The range that shows all of every component, after its offset.
    pub fn plotted_range(&self) -> ValueRange {
        let mut range = ValueRange::EMPTY;
        for component in &self.components {
            range.include(component.range.low - component.offset);
            range.include(component.range.high - component.offset);
        }
        let least_span = if self.is_in_degrees {
            LEAST_SPAN_IN_DEGREES
        } else {
            LEAST_SPAN
        };
        let middle = range.middle();
        range.include(middle - least_span / 2.0);
        range.include(middle + least_span / 2.0);
        range
    }

    pub fn unit(&self) -> &'static str {
        if self.is_in_degrees { "°" } else { "" }
    }

    /// `value` to about four digits, with its unit.
    pub fn format(&self, value: f64) -> String {
        let decimals = if self.is_in_degrees || value.abs() >= 100.0 {
            1
        } else if value.abs() >= 10.0 {
            2
        } else {
            3
        };
        // A minus sign on a value that shows as zero would flicker.
        let shows_as_zero = value.abs() < 0.5 * 0.1f64.powi(decimals as i32);
        let value = if shows_as_zero { 0.0 } else { value };
        format!("{value:.decimals$}{}", self.unit())
    }
}

impl Component {
    pub fn colour(&self, tones: Tones) -> Color32 {
        colour_of(self.name, tones)
    }
}

/// X, Y and Z have the colours that they have in the viewport. Moving along u and v is x and y.
fn colour_of(component: &str, tones: Tones) -> Color32 {
    let [x, y, z] = tones.palette.axes.map(theme::colour);
    let [yellow, magenta] = tones.extra_curves;
    match component {
        "x" | "move u" => x,
        "y" | "move v" => y,
        "z" | "right u" | "angle" => z,
        "right v" | "scale u" => yellow,
        "up u" | "scale v" => magenta,
        "up v" | "skew" => tones.text,
        "value" => tones.accent,
        _ => tones.dim,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How far apart two colours must be in red, green or blue, out of 255.
    const LEAST_DIFFERENCE: u8 = 70;

    fn difference(a: Color32, b: Color32) -> u8 {
        let red = a.r().abs_diff(b.r());
        let green = a.g().abs_diff(b.g());
        let blue = a.b().abs_diff(b.b());
        red.max(green).max(blue)
    }

    #[test]
    fn the_curves_of_a_uv_strip_differ_in_colour_in_both_themes() {
        for tones in [theme::DARK, theme::LIGHT] {
            for kind in [CurveKind::UvMatrix, CurveKind::UvParameters] {
                let names = kind.components();
                for (place, first) in names.iter().enumerate() {
                    for second in &names[place + 1..] {
                        let apart = difference(colour_of(first, tones), colour_of(second, tones));
                        assert!(apart >= LEAST_DIFFERENCE, "{first} and {second}");
                    }
                }
            }
        }
    }
}
