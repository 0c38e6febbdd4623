//! A blend space at one value of each dimension: its weights, its pace and its root motion.

use std::sync::Arc;

use glam::{Quat, Vec3A, Vec4};

use super::grid::Weight;
use super::space::BlendSpace;
use crate::anim::transform::Transform;

/// A segment of an example counts as at least this long, in seconds.
const SHORTEST_EXAMPLE: f32 = 1.0 / 30.0;
/// Examples whose weighted path is shorter than this, in metres, play on the spot.
const LEAST_TRAVEL: f32 = 0.001;
/// A blended segment lasts between these many seconds, even if its examples stand still.
const SHORTEST_SEGMENT: f64 = 1.0 / 120.0;
const LONGEST_SEGMENT: f64 = 600.0;
/// The root's steps are blended this often in each segment.
const ROOT_STEPS: f64 = 32.0;

/// How a blend space plays at some values. It is the same whenever those values hold.
#[derive(Debug, Clone)]
pub struct Weighting {
    pub space: Arc<BlendSpace>,
    /// It has one for each dimension.
    pub values: Vec<f32>,
    /// The examples that count, the heaviest first. There is at least one.
    pub weights: Vec<Weight>,
    /// The seconds that each segment of a round lasts.
    segment_durations: Vec<f64>,
}

/// An example as it is to be sampled at some phase.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ExampleSample {
    pub example: usize,
    pub time: f32,
    pub weight: f32,
}

impl Weighting {
    /// `values` must have one for each of the space's dimensions.
    pub fn new(space: Arc<BlendSpace>, values: Vec<f32>) -> Self {
        let weights = space.weights(&values);
        let segment_durations = (0..space.segments_per_round())
            .map(|segment| segment_duration(&space, &weights, segment))
            .collect();
        Self {
            space,
            values,
            weights,
            segment_durations,
        }
    }

    pub fn segments_per_round(&self) -> usize {
        self.segment_durations.len()
    }

    /// The seconds of one round.
    pub fn duration(&self) -> f64 {
        self.segment_durations.iter().sum()
    }

    /// The phase after `seconds` from phase 0, through any number of rounds.
    pub fn phase_at(&self, seconds: f64) -> f64 {
        let rounds = (seconds / self.duration()).floor();
        let mut left = seconds - rounds * self.duration();
        let mut phase = rounds * self.segments_per_round() as f64;
        for duration in &self.segment_durations {
            phase += (left / duration).clamp(0.0, 1.0);
            left -= duration;
        }
        phase
    }

    /// The inverse of [`Self::phase_at`].
    pub fn seconds_to(&self, phase: f64) -> f64 {
        let segments = self.segments_per_round() as f64;
        let rounds = (phase / segments).floor();
        let mut left = phase - rounds * segments;
        let mut seconds = rounds * self.duration();
        for duration in &self.segment_durations {
            seconds += left.clamp(0.0, 1.0) * duration;
            left -= 1.0;
        }
        seconds
    }

    /// Where each example that counts is at `phase`. A whole phase is the end of a segment, so that
    /// a blend space that has played out holds its last pose.
    pub fn samples(&self, phase: f64) -> impl Iterator<Item = ExampleSample> + Clone {
        let played = (phase.ceil() - 1.0).max(0.0);
        self.weights.iter().map(move |one| ExampleSample {
            example: one.example,
            time: self.space.examples[one.example]
                .time_in(played as usize, (phase - played) as f32),
            weight: one.weight,
        })
    }

    /// How the root moves from one phase to a later one, as seen from where it starts.
    ///
    /// Whole rounds are all alike, so the cost does not depend on how far apart the two are.
    pub fn root_step(&self, from: f64, to: f64) -> Transform {
        let segments = self.segments_per_round() as f64;
        let rounds = ((to - from) / segments).floor().max(0.0);
        let start = from.rem_euclid(segments);
        let rest = (to - from - rounds * segments).clamp(0.0, segments);
        let last_part = self.summed_root_steps(start, start + rest);
        if rounds == 0.0 {
            return last_part;
        }
        let round = self.summed_root_steps(start, start + segments);
        round.repeated(rounds as u32) * last_part
    }

    /// Turns do not blend over long steps, so this takes short ones, which never span two segments.
    fn summed_root_steps(&self, from: f64, to: f64) -> Transform {
        let mut root = Transform::IDENTITY;
        let mut phase = from;
        while phase < to {
            let next = (((phase * ROOT_STEPS).floor() + 1.0) / ROOT_STEPS).min(to);
            root = root * self.short_root_step(phase, next);
            phase = next;
        }
        root.normalised()
    }

    fn short_root_step(&self, from: f64, to: f64) -> Transform {
        let played = from.floor();
        let mut rotation = Vec4::ZERO;
        let mut translation = Vec3A::ZERO;
        for one in &self.weights {
            let example = &self.space.examples[one.example];
            let root_at = |phase: f64| {
                let time = example.time_in(played as usize, (phase - played) as f32);
                example.clip.root_at(time)
            };
            let step = root_at(to).relative_to(root_at(from));
            // The sign makes every rotation count the short way round.
            rotation += Vec4::from(step.rotation) * step.rotation.w.signum() * one.weight;
            translation += step.translation * one.weight;
        }
        Transform::new(Quat::from_vec4(rotation.normalize_or(Vec4::W)), translation)
    }
}

/// The seconds of one blended segment. Where the examples travel, it is as long as it takes to cover
/// their weighted distance at their weighted speed.
fn segment_duration(space: &BlendSpace, weights: &[Weight], played: usize) -> f64 {
    let mut playback_scale = 0.0;
    let mut duration = 0.0;
    let mut distance = 0.0;
    let mut speed = 0.0;
    for one in weights {
        let example = &space.examples[one.example];
        let segment = example.segment(played);
        let own_duration = segment.duration.max(SHORTEST_EXAMPLE);
        playback_scale += one.weight * example.playback_scale;
        duration += one.weight * own_duration;
        distance += one.weight * segment.distance;
        speed += one.weight * segment.distance / own_duration;
    }
    let rate = if distance < LEAST_TRAVEL {
        playback_scale / duration
    } else {
        playback_scale * speed / distance
    };
    if rate > 0.0 {
        f64::from(rate)
            .recip()
            .clamp(SHORTEST_SEGMENT, LONGEST_SEGMENT)
    } else {
        LONGEST_SEGMENT
    }
}
