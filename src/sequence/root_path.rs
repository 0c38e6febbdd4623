//! Where a sequence takes the root: layer 0's weighted steps, summed once.
//!
//! The sum is stored at each change on the layer and through each fade. From such a knot to any later time before the
//! next, a single step is exact, however many loops it spans.

use std::collections::HashMap;

use glam::{Quat, Vec3A, Vec4};

use super::replay::layer::{Active, Layer};
use crate::anim::{BoundClip, Motion, Transform};
use crate::formats::mannequin::database::Flags;

const KNOTS_PER_SECOND: f64 = 120.0;
const MOST_KNOTS_PER_FADE: f64 = 48.0;

pub type BoundClips = HashMap<usize, BoundClip>;

#[derive(Debug, Default)]
pub struct RootPath(Vec<(f64, Transform)>);

impl RootPath {
    pub fn new(layer: &Layer, bound_clips: &BoundClips) -> Self {
        let fades = layer.change_times().flat_map(|fade| {
            let count = (fade.duration * KNOTS_PER_SECOND)
                .ceil()
                .clamp(1.0, MOST_KNOTS_PER_FADE);
            (0..=count as usize).map(move |knot| fade.start + fade.duration * knot as f64 / count)
        });
        let mut times: Vec<f64> = fades.collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        let knots = times
            .into_iter()
            .scan((0.0, Transform::IDENTITY), |knot, time| {
                *knot = (
                    time,
                    (knot.1 * step(layer, bound_clips, knot.0, time)).normalised(),
                );
                Some(*knot)
            });
        Self(knots.collect())
    }

    pub fn at(&self, layer: &Layer, bound_clips: &BoundClips, time: f64) -> Transform {
        let knot = self
            .0
            .partition_point(|knot| knot.0 <= time)
            .checked_sub(1)
            .and_then(|index| self.0.get(index));
        knot.map_or(Transform::IDENTITY, |(start, root)| {
            *root * step(layer, bound_clips, *start, time)
        })
    }
}

fn step(layer: &Layer, bound_clips: &BoundClips, from: f64, to: f64) -> Transform {
    let own_step = |active: &Active| {
        let bound = bound_clips.get(&active.play.clip)?;
        let start = active.play.wrap(layer.advance(active.index, from));
        let end = active.play.wrap(layer.advance(active.index, to));
        let lap = bound.root_at(bound.timing().duration) * bound.root_at(0.0).inverse();
        Some(
            (lap.repeated(end.rounds.saturating_sub(start.rounds))
                * bound.root_at(end.time as f32))
            .relative_to(bound.root_at(start.time as f32)),
        )
    };
    let active = layer.active((from + to) / 2.0);
    if let Some(leader) = active
        .clone()
        .find(|active| active.play.flags.has(Flags::FULL_ROOT_PRIORITY))
    {
        return own_step(&leader).unwrap_or_default();
    }
    let (rotation, translation) = active.fold(
        (Vec4::ZERO, Vec3A::ZERO),
        |(rotation, translation), active| {
            let (own, weight) = (own_step(&active).unwrap_or_default(), active.weight as f32);
            (
                rotation + Vec4::from(own.rotation) * weight.copysign(own.rotation.w),
                translation + own.translation * weight,
            )
        },
    );
    Transform::new(Quat::from_vec4(rotation.normalize_or(Vec4::W)), translation)
}
