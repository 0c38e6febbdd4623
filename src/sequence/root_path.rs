//! Where a sequence takes the root: the weighted steps of layer 0, summed once.
//!
//! The sum is stored at each change on the layer, and through each fade. From such a *knot* to any
//! later time before the next, a single step is exact, however many loops it spans.

use std::collections::HashMap;

use glam::{Quat, Vec3A, Vec4};

use super::replay::layer::{Active, Layer};
use crate::anim::{BoundClip, Motion, Transform};
use crate::formats::mannequin::database::Flags;

const KNOTS_PER_SECOND: f64 = 120.0;
const MOST_KNOTS_PER_FADE: f64 = 48.0;

/// The clips of a sequence that could be read, by the number that its plays know them by.
pub type BoundClips = HashMap<usize, BoundClip>;

/// The way that the root of a sequence takes. Any moment of it is as quick to find as the first.
#[derive(Debug, Default)]
pub struct RootPath {
    knots: Vec<Knot>,
}

/// Where the root is at one time.
#[derive(Debug, Clone, Copy, Default)]
struct Knot {
    time: f64,
    root: Transform,
}

impl RootPath {
    pub fn new(layer: &Layer, bound_clips: &BoundClips) -> Self {
        let mut knots = Vec::new();
        let mut last = Knot::default();
        for time in knot_times(layer) {
            let root = last.root * step(layer, bound_clips, last.time, time);
            last = Knot {
                time,
                root: root.normalised(),
            };
            knots.push(last);
        }
        Self { knots }
    }

    /// Where the root is at `time`. `layer` and `bound_clips` must be those that it was made from.
    pub fn at(&self, layer: &Layer, bound_clips: &BoundClips, time: f64) -> Transform {
        let passed = self.knots.partition_point(|knot| knot.time <= time);
        match self.knots[..passed].last() {
            Some(knot) => knot.root * step(layer, bound_clips, knot.time, time),
            None => Transform::IDENTITY,
        }
    }
}

/// The time of each change on `layer`, even steps through its fade, and each change of a blend
/// space's weights, in rising order.
fn knot_times(layer: &Layer) -> Vec<f64> {
    let mut times = Vec::new();
    for fade in layer.change_times() {
        let steps = (fade.duration * KNOTS_PER_SECOND)
            .ceil()
            .clamp(1.0, MOST_KNOTS_PER_FADE);
        for step in 0..=steps as usize {
            times.push(fade.start + fade.duration * step as f64 / steps);
        }
    }
    for steering in layer.plays().iter().flat_map(|play| &play.steering) {
        times.extend(steering.change_times());
    }
    times.sort_by(f64::total_cmp);
    times.dedup();
    times
}

/// How the root moves between two times, by the weights that the plays have halfway.
fn step(layer: &Layer, bound_clips: &BoundClips, from: f64, to: f64) -> Transform {
    let mut rotation = Vec4::ZERO;
    let mut translation = Vec3A::ZERO;
    for active in layer.active((from + to) / 2.0) {
        let mut own = match bound_clips.get(&active.play.clip) {
            Some(bound) => step_of_blend_space(layer, &active, from, to)
                .unwrap_or_else(|| step_of_play(layer, &active, bound, from, to)),
            None => Transform::IDENTITY,
        };
        if active.play.animation.is_mirrored {
            own = own.mirrored();
        }
        if active.play.flags.has(Flags::FULL_ROOT_PRIORITY) {
            return own;
        }
        let weight = active.weight as f32;
        // The sign makes every rotation count the short way round.
        rotation += Vec4::from(own.rotation) * weight.copysign(own.rotation.w);
        translation += own.translation * weight;
    }
    Transform::new(Quat::from_vec4(rotation.normalize_or(Vec4::W)), translation)
}

/// How one play would move the root between two times, through any number of loops.
fn step_of_play(
    layer: &Layer,
    active: &Active,
    bound: &BoundClip,
    from: f64,
    to: f64,
) -> Transform {
    let start = active.play.wrap(layer.advance(active.index, from));
    let end = active.play.wrap(layer.advance(active.index, to));
    let lap = bound.root_at(bound.timing().duration) * bound.root_at(0.0).inverse();
    let whole_laps = lap.repeated(end.rounds.saturating_sub(start.rounds));
    (whole_laps * bound.root_at(end.time as f32)).relative_to(bound.root_at(start.time as f32))
}

/// The same for a play that is a blend space, whose weights must not change in between.
fn step_of_blend_space(layer: &Layer, active: &Active, from: f64, to: f64) -> Option<Transform> {
    let start = layer.blend_state(active.index, from)?;
    let end = layer.blend_state(active.index, to)?;
    Some(start.weighting.root_step(start.phase, end.phase))
}
