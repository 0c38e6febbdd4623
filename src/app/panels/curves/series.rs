//! Curves as points to plot, worked out once per selection.

use std::sync::Arc;

use glam::{EulerRot, Quat};

use crate::anim::{BoundClip, Clip, ContinuousEuler, Curve, CurveKind, Timing, Track};
use crate::app::preview::Preview;

/// Keys closer than this on screen are not marked.
const KEY_SPACING: f32 = 2.5;
const MOST_BETWEEN_KEYS: u32 = 4000;

/// One curve, sampled at its keys and at every frame.
pub struct Series {
    times: Vec<f32>,
    is_key: Vec<bool>,
    pub components: Vec<Vec<f64>>,
}

pub struct Strip {
    pub title: String,
    pub kind: CurveKind,
    pub names: &'static [&'static str],
    pub own: Series,
    pub pinned: Option<Series>,
    /// The lowest and highest value of each component.
    extremes: Vec<[f64; 2]>,
    is_degrees: bool,
}

/// The take and the pinned one, held so that their addresses cannot be reused; the track; and whether in Euler angles.
type Selection = (Arc<BoundClip>, Option<Arc<BoundClip>>, Track, bool);

#[derive(Default)]
pub struct Cache {
    made_for: Option<Selection>,
    strips: Vec<Strip>,
}

impl Cache {
    pub fn strips(
        &mut self,
        preview: &Preview,
        track: &Track,
        pinned: Option<&Preview>,
        euler: bool,
    ) -> &[Strip] {
        let (bound, pinned) = (
            &preview.resolved.bound,
            pinned.map(|pinned| &pinned.resolved.bound),
        );
        let is_current = self.made_for.as_ref().is_some_and(|old| {
            Arc::ptr_eq(&old.0, bound)
                && old.1.as_ref().map(Arc::as_ptr) == pinned.map(Arc::as_ptr)
                && old.2 == *track
                && old.3 == euler
        });
        if !is_current {
            self.strips = track
                .curves
                .clone()
                .zip(bound.clip.curves_of(track))
                .enumerate()
                .map(|(place, (index, curve))| {
                    let twin = pinned.and_then(|pinned| {
                        Some((
                            twin(&pinned.clip, track, place)
                                .filter(|twin| twin.kind == curve.kind)?,
                            pinned.clip.timing,
                        ))
                    });
                    let (owner, role) = bound.describe(track, index);
                    // In a run of rotations it is the bone that tells them apart.
                    let title = if track.curves.len() > 3 && role == "rotation" {
                        owner
                    } else {
                        role.into()
                    };
                    Strip::new(title, (curve, bound.clip.timing), twin, euler)
                })
                .collect();
            self.made_for = Some((bound.clone(), pinned.cloned(), track.clone(), euler));
        }
        &self.strips
    }
}

fn twin<'a>(clip: &'a Clip, track: &Track, place: usize) -> Option<&'a Curve> {
    clip.curves_of(clip.tracks.iter().find(|other| other.name == track.name)?)
        .get(place)
}

impl Strip {
    fn new(
        title: String,
        (curve, timing): (&Curve, Timing),
        pinned: Option<(&Curve, Timing)>,
        euler: bool,
    ) -> Self {
        let is_degrees = euler && curve.kind == CurveKind::Rotation;
        let (own, pinned) = (
            Series::new(curve, timing, is_degrees),
            pinned.map(|(curve, timing)| Series::new(curve, timing, is_degrees)),
        );
        let extremes = (0..own.components.len()).map(|component| {
            let values = std::iter::once(&own)
                .chain(&pinned)
                .filter_map(|series| series.components.get(component))
                .flatten();
            values.fold([f64::MAX, f64::MIN], |[low, high], value| {
                [value.min(low), value.max(high)]
            })
        });
        let names = if is_degrees {
            &["x", "y", "z"]
        } else {
            curve.kind.components()
        };
        Self {
            title,
            kind: curve.kind,
            names,
            extremes: extremes.collect(),
            own,
            pinned,
            is_degrees,
        }
    }

    pub fn middle(&self, component: usize) -> f64 {
        self.extremes
            .get(component)
            .map_or(0.0, |[low, high]| (low + high) / 2.0)
    }

    /// What the plot must span. Centring lets a small motion show beside a large constant, such as the waist's height.
    pub fn range(&self, centred: bool) -> [f64; 2] {
        let spans = self.extremes.iter().map(|&[low, high]| {
            if centred {
                [(low - high) / 2.0, (high - low) / 2.0]
            } else {
                [low, high]
            }
        });
        let [low, high] = spans
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .unwrap_or_default();
        let spare = (if self.is_degrees { 2.0 } else { 0.02 } - (high - low)).max(0.0) / 2.0;
        [low - spare, high + spare]
    }

    pub fn number(&self, value: f64) -> String {
        let decimals = if self.is_degrees || value.abs() >= 100.0 {
            1
        } else {
            3 - usize::from(value.abs() >= 10.0)
        };
        // No minus sign on a value that shows as zero: it would flicker.
        format!(
            "{:.decimals$}{}",
            if value.abs() < 0.5 * 0.1f64.powi(decimals as i32) {
                0.0
            } else {
                value
            },
            if self.is_degrees { "°" } else { "" }
        )
    }
}

impl Series {
    fn new(curve: &Curve, timing: Timing, as_euler: bool) -> Self {
        let components = |values: &[f32]| {
            std::array::from_fn(|component| values.get(component).copied().unwrap_or(0.0))
        };
        let keys = curve
            .times
            .iter()
            .zip(curve.keys())
            .map(|(time, values)| (*time, true, components(values)));
        let frames = (0..=timing.last_frame())
            .step_by((timing.last_frame() / MOST_BETWEEN_KEYS + 1) as usize)
            .map(|frame| timing.time_of(frame as f32))
            .chain([timing.duration]);
        let between = frames
            .filter(|time| {
                curve
                    .times
                    .binary_search_by(|key| key.total_cmp(time))
                    .is_err()
            })
            .map(|time| (time, false, curve.components_at(time)));
        let mut samples: Vec<(f32, bool, [f32; 6])> = keys.chain(between).collect();
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));

        // A quaternion and its negation are one rotation; keeping to one side shows the motion without false jumps.
        let rotations =
            samples
                .iter()
                .scan(Quat::IDENTITY, |previous, &(_, _, [x, y, z, w, ..])| {
                    let rotation = Quat::from_xyzw(x, y, z, w);
                    *previous = if rotation.dot(*previous) < 0.0 {
                        -rotation
                    } else {
                        rotation
                    };
                    Some(*previous)
                });
        let mut euler = ContinuousEuler::new(EulerRot::YXZ);
        let rows: Vec<Vec<f64>> = match curve.kind {
            // Heading first, so that turning round is one plain curve.
            CurveKind::Rotation if as_euler => rotations
                .map(|rotation| euler.angles(rotation))
                .map(|angles| [angles.y, angles.x, angles.z].map(f64::to_degrees).into())
                .collect(),
            CurveKind::Rotation => rotations
                .map(|rotation| rotation.to_array().map(f64::from).into())
                .collect(),
            kind => samples
                .iter()
                .map(|sample| {
                    sample
                        .2
                        .iter()
                        .take(kind.components().len())
                        .map(|value| f64::from(*value))
                        .collect()
                })
                .collect(),
        };
        let column = |component: usize| {
            rows.iter()
                .filter_map(|row| row.get(component).copied())
                .collect()
        };
        Self {
            components: (0..rows.first().map_or(0, Vec::len)).map(column).collect(),
            times: samples.iter().map(|sample| sample.0).collect(),
            is_key: samples.iter().map(|sample| sample.1).collect(),
        }
    }

    /// The samples in `window`, and one on either side.
    fn visible(
        &self,
        component: usize,
        [start, end]: [f32; 2],
    ) -> impl ExactSizeIterator<Item = ([f64; 2], bool)> {
        let (first, last) = (
            self.times
                .partition_point(|time| *time < start)
                .saturating_sub(1),
            self.times.partition_point(|time| *time <= end) + 1,
        );
        let values = self
            .components
            .get(component)
            .map(Vec::as_slice)
            .unwrap_or_default();
        self.times
            .iter()
            .zip(values)
            .zip(&self.is_key)
            .take(last)
            .skip(first)
            .map(|((time, value), is_key)| ([f64::from(*time), *value], *is_key))
    }

    /// No more than the lowest and highest point of each pixel.
    pub fn line(&self, component: usize, window: [f32; 2], width: f32) -> Vec<[f64; 2]> {
        let points: Vec<[f64; 2]> = self
            .visible(component, window)
            .map(|sample| sample.0)
            .collect();
        let per_pixel = points.len() / width.max(1.0) as usize;
        if per_pixel <= 2 {
            return points;
        }
        let extremes = points.chunks(per_pixel).flat_map(|run| {
            let by_value = |a: &&[f64; 2], b: &&[f64; 2]| a[1].total_cmp(&b[1]);
            let mut pair: Vec<[f64; 2]> = run
                .iter()
                .min_by(by_value)
                .into_iter()
                .chain(run.iter().max_by(by_value))
                .copied()
                .collect();
            pair.sort_by(|a, b| a[0].total_cmp(&b[0]));
            pair
        });
        extremes.collect()
    }

    pub fn keys(&self, component: usize, window: [f32; 2], width: f32) -> Vec<[f64; 2]> {
        let keys: Vec<[f64; 2]> = self
            .visible(component, window)
            .filter(|sample| sample.1)
            .map(|sample| sample.0)
            .collect();
        if keys.len() as f32 * KEY_SPACING > width {
            Vec::new()
        } else {
            keys
        }
    }

    pub fn at(&self, component: usize, time: f32) -> f64 {
        let index = self
            .times
            .partition_point(|sample| *sample <= time)
            .saturating_sub(1);
        match (
            self.times.get(index..),
            self.components
                .get(component)
                .and_then(|values| values.get(index..)),
        ) {
            (Some([from, to, ..]), Some([a, b, ..])) if to > from => {
                a + (b - a) * f64::from(((time - from) / (to - from)).max(0.0))
            }
            (_, Some([last, ..])) => *last,
            _ => 0.0,
        }
    }
}
