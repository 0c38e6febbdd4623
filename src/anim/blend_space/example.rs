//! One clip of a blend space, and what its root's track measures.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::Vec3A;

use super::dimension::Quantity;
use crate::anim::clip::Clip;
use crate::anim::transform::Transform;

/// No example is cut into more segments than this.
const MOST_SEGMENTS: usize = 4;

/// A clip as a blend space plays it. One clip may serve as several examples.
#[derive(Debug, Clone)]
pub struct Example {
    pub name: String,
    pub clip: Arc<Clip>,
    /// How many times faster than it was authored it plays.
    pub playback_scale: f32,
    /// There is at least one.
    segments: Vec<Segment>,
}

/// A part of an example, such as a single step.
#[derive(Debug, Clone, Copy)]
pub(super) struct Segment {
    pub start: f32,
    pub duration: f32,
    /// The length of the root's path.
    pub distance: f32,
}

impl Example {
    /// `cuts` are the times at which its later segments start. Any outside the clip is ignored.
    pub fn new(name: String, clip: Arc<Clip>, playback_scale: f32, cuts: &[f32]) -> Self {
        let duration = clip.timing.duration;
        let mut ends = cuts.to_vec();
        ends.retain(|cut| *cut > 0.0 && *cut < duration);
        ends.sort_by(f32::total_cmp);
        ends.dedup();
        ends.truncate(MOST_SEGMENTS - 1);
        ends.push(duration);

        let mut segments = Vec::new();
        let mut start = 0.0;
        for end in ends {
            segments.push(Segment {
                start,
                duration: end - start,
                distance: path_length(&clip, start, end),
            });
            start = end;
        }
        Self {
            name,
            clip,
            playback_scale,
            segments,
        }
    }

    pub(super) fn segment_count(&self) -> usize {
        self.segments.len()
    }

    /// The segment that plays once `played` others have. After the last comes the first.
    pub(super) fn segment(&self, played: usize) -> Segment {
        self.segments[played % self.segments.len()]
    }

    /// The clip time that is `fraction` of the way through [`Self::segment`].
    pub(super) fn time_in(&self, played: usize, fraction: f32) -> f32 {
        let segment = self.segment(played);
        segment.start + fraction * segment.duration
    }

    /// The phase, in its first lap, at which it reaches the clip time `time`.
    pub(super) fn phase_of(&self, time: f32) -> f64 {
        let mut phase = 0.0;
        for segment in &self.segments {
            if segment.duration > 0.0 {
                phase += ((time - segment.start) / segment.duration).clamp(0.0, 1.0);
            }
        }
        phase.into()
    }

    /// Measures `quantity` on the root's track. `part` is the share of the clip that counts.
    pub fn measure(&self, quantity: Quantity, part: RangeInclusive<f32>) -> f32 {
        let timing = self.clip.timing;
        let frames = timing.last_frame() as usize;
        let roots: Vec<Transform> = (0..=frames)
            .map(|frame| self.clip.root_at(timing.time_of(frame as f32)))
            .collect();
        let last = ((part.end() * frames as f32) as usize).min(frames);
        let first = ((part.start() * frames as f32) as usize).min(last);
        let per_second = |total: f32, steps: usize| total * timing.rate() / steps.max(1) as f32;
        match quantity {
            Quantity::Speed => {
                let steps = local_steps(&roots[first..=last]);
                per_second(steps.map(Vec3A::length).sum(), last - first) * self.playback_scale
            }
            Quantity::TravelAngle => heading(local_steps(&roots[first..=last]).sum()),
            Quantity::TurnAngle => turn(&roots[..=last]),
            Quantity::TurnSpeed => per_second(turn(&roots[..=last]), last),
            Quantity::Distance => roots[0].translation.distance(roots[frames].translation),
            Quantity::Slope => {
                let climbs = local_steps(&roots[..=last]).map(climb);
                climbs.sum::<f32>() / last.max(1) as f32
            }
            Quantity::Other => 0.0,
        }
    }
}

/// The length of the root's path between two times, summed frame by frame.
fn path_length(clip: &Clip, start: f32, end: f32) -> f32 {
    let steps = ((end - start) * clip.timing.rate()).round().max(1.0);
    let mut length = 0.0;
    let mut before = clip.root_at(start).translation;
    for step in 1..=steps as usize {
        let time = start + (end - start) * step as f32 / steps;
        let after = clip.root_at(time).translation;
        length += before.distance(after);
        before = after;
    }
    length
}

/// The steps from each root to the next, each as the root at its end sees it.
fn local_steps(roots: &[Transform]) -> impl Iterator<Item = Vec3A> {
    let pairs = roots.array_windows();
    pairs.map(|[before, after]| -before.relative_to(*after).translation)
}

/// The sum of the changes of heading, which can pass half a turn.
fn turn(roots: &[Transform]) -> f32 {
    let mut sum = 0.0;
    for [before, after] in roots.array_windows() {
        let from = before.rotation * Vec3A::Z;
        let to = after.rotation * Vec3A::Z;
        sum += from.cross(to).y.atan2(from.x * to.x + from.z * to.z);
    }
    sum
}

/// The angle to the left of straight ahead. A step of no length, even a negative zero, has none.
fn heading(step: Vec3A) -> f32 {
    if step.x == 0.0 && step.z == 0.0 {
        0.0
    } else {
        step.x.atan2(step.z)
    }
}

fn climb(step: Vec3A) -> f32 {
    step.y.atan2(step.x.hypot(step.z))
}
