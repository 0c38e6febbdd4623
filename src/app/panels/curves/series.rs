//! Samples a curve into points to plot.

use glam::{EulerRot, Quat};

use crate::anim::{ContinuousEuler, Curve, CurveKind, Timing};

/// Keys that would be closer than this on screen, in points, are not marked.
const KEY_SPACING: f32 = 2.5;
/// A very long clip is sampled at about this many of its frames.
const MOST_SAMPLED_FRAMES: u32 = 4000;

/// One component of a curve, sampled at its keys and at every frame, in order of time.
pub struct Series {
    samples: Vec<Sample<f64>>,
}

#[derive(Debug, Clone, Copy)]
struct Sample<T> {
    time: f32,
    value: T,
    is_key: bool,
}

/// The lowest and the highest of some values.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ValueRange {
    pub low: f64,
    pub high: f64,
}

impl ValueRange {
    pub const EMPTY: Self = Self {
        low: f64::MAX,
        high: f64::MIN,
    };

    pub fn about(middle: f64, span: f64) -> Self {
        Self {
            low: middle - span / 2.0,
            high: middle + span / 2.0,
        }
    }

    pub fn span(self) -> f64 {
        self.high - self.low
    }

    pub fn include(&mut self, value: f64) {
        self.low = self.low.min(value);
        self.high = self.high.max(value);
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    pub fn middle(self) -> f64 {
        (self.low + self.high) / 2.0
    }
}

impl Series {
    /// A series for each component of `curve`. A rotation `as_euler` has three, in degrees.
    pub fn of_curve(curve: &Curve, timing: Timing, as_euler: bool) -> Vec<Self> {
        let mut samples = sample(curve, timing);
        if curve.kind == CurveKind::Rotation {
            keep_to_one_hemisphere(&mut samples);
            if as_euler {
                convert_to_euler(&mut samples);
            }
        }
        let width = samples.first().map_or(0, |first| first.value.len());
        (0..width)
            .map(|component| Self::of_component(&samples, component))
            .collect()
    }

    fn of_component(samples: &[Sample<Vec<f32>>], component: usize) -> Self {
        let samples = samples.iter().map(|sample| Sample {
            time: sample.time,
            value: sample.value[component].into(),
            is_key: sample.is_key,
        });
        Self {
            samples: samples.collect(),
        }
    }

    pub fn range(&self) -> ValueRange {
        let mut range = ValueRange::EMPTY;
        for sample in &self.samples {
            range.include(sample.value);
        }
        range
    }

    /// The value at `time`, on the straight line between the samples on either side.
    pub fn at(&self, time: f32) -> f64 {
        let after = self.samples.partition_point(|sample| sample.time <= time);
        match &self.samples[after.saturating_sub(1)..] {
            [from, to, ..] if time > from.time => {
                let share = (time - from.time) / (to.time - from.time);
                from.value + (to.value - from.value) * f64::from(share)
            }
            [nearest, ..] => nearest.value,
            [] => 0.0,
        }
    }

    /// The points of the line through `window` on a plot `width` points wide, less `offset`. Where
    /// many samples fall on one pixel, only the lowest and the highest are kept.
    pub fn line(&self, window: [f32; 2], width: f32, offset: f64) -> Vec<[f64; 2]> {
        let samples = self.visible(window);
        let per_pixel = samples.len() / width.max(1.0) as usize;
        if per_pixel <= 2 {
            return samples.iter().map(|sample| sample.point(offset)).collect();
        }
        let mut points = Vec::new();
        for pixel in samples.chunks(per_pixel) {
            let mut lowest = 0;
            let mut highest = 0;
            for (index, sample) in pixel.iter().enumerate() {
                if sample.value < pixel[lowest].value {
                    lowest = index;
                }
                if sample.value > pixel[highest].value {
                    highest = index;
                }
            }
            points.push(pixel[lowest.min(highest)].point(offset));
            points.push(pixel[lowest.max(highest)].point(offset));
        }
        points
    }

    /// Like `line`, for the stored keys. There are none if they would run together.
    pub fn keys(&self, window: [f32; 2], width: f32, offset: f64) -> Vec<[f64; 2]> {
        let keys = self.visible(window).iter().filter(|sample| sample.is_key);
        let points: Vec<[f64; 2]> = keys.map(|key| key.point(offset)).collect();
        if points.len() as f32 * KEY_SPACING > width {
            return Vec::new();
        }
        points
    }

    /// The samples from `start` to `end`, and one more on either side.
    fn visible(&self, [start, end]: [f32; 2]) -> &[Sample<f64>] {
        let first = self.samples.partition_point(|sample| sample.time < start);
        let after = self.samples.partition_point(|sample| sample.time <= end);
        &self.samples[first.saturating_sub(1)..self.samples.len().min(after + 1)]
    }
}

impl Sample<f64> {
    fn point(&self, offset: f64) -> [f64; 2] {
        [self.time.into(), self.value - offset]
    }
}

/// All components of `curve` at its keys and at the frames between them, in order of time.
fn sample(curve: &Curve, timing: Timing) -> Vec<Sample<Vec<f32>>> {
    let mut samples = Vec::new();
    for (&time, key) in curve.times.iter().zip(curve.keys()) {
        samples.push(Sample {
            time,
            value: key.to_vec(),
            is_key: true,
        });
    }

    let width = curve.kind.components().len();
    let stride = timing.last_frame() / MOST_SAMPLED_FRAMES + 1;
    let frames = (0..=timing.last_frame()).step_by(stride as usize);
    let times = frames.map(|frame| timing.time_of(frame as f32));
    for time in times.chain([timing.duration]) {
        let has_key = curve
            .times
            .binary_search_by(|key| key.total_cmp(&time))
            .is_ok();
        if !has_key {
            let value = curve.components_at(time)[..width].to_vec();
            samples.push(Sample {
                time,
                value,
                is_key: false,
            });
        }
    }
    samples.sort_by(|a, b| a.time.total_cmp(&b.time));
    samples
}

/// A quaternion and its negation are one rotation. Keeping each sample on the side of the one
/// before shows the motion without false jumps.
fn keep_to_one_hemisphere(samples: &mut [Sample<Vec<f32>>]) {
    let mut previous = Quat::IDENTITY;
    for sample in samples {
        let mut rotation = Quat::from_slice(&sample.value);
        if rotation.dot(previous) < 0.0 {
            rotation = -rotation;
        }
        rotation.write_to_slice(&mut sample.value);
        previous = rotation;
    }
}

/// Replaces each quaternion by its angles about x, y and z, in degrees.
fn convert_to_euler(samples: &mut [Sample<Vec<f32>>]) {
    // The heading comes first, so that turning round is one plain curve.
    let mut euler = ContinuousEuler::new(EulerRot::YXZ);
    for sample in samples {
        let [y, x, z] = euler.angles(Quat::from_slice(&sample.value)).to_array();
        sample.value = [x, y, z].map(|angle| angle.to_degrees() as f32).into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A series with a key at each whole second.
    fn series(values: &[f64]) -> Series {
        let mut samples = Vec::new();
        for (second, &value) in values.iter().enumerate() {
            samples.push(Sample {
                time: second as f32,
                value,
                is_key: true,
            });
        }
        Series { samples }
    }

    #[test]
    fn a_value_lies_between_its_samples_and_is_held_outside_them() {
        let series = series(&[1.0, 3.0]);
        assert_eq!(
            [-1.0, 0.5, 9.0].map(|time| series.at(time)),
            [1.0, 2.0, 3.0]
        );
    }

    #[test]
    fn thinning_a_line_keeps_a_spike_of_one_sample() {
        let mut values = vec![0.0; 10_000];
        values[4321] = 5.0;
        let line = series(&values).line([0.0, 10_000.0], 100.0, 0.0);
        assert!(line.len() <= 200 && line.contains(&[4321.0, 5.0]));
    }
}
