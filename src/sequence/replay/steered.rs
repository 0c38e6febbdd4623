//! What the blend spaces of a schedule make of a new item or a new parameter.

use super::bar::{Bar, SHOWN_LOOPS};
use super::instant::INSTANT;
use super::layer::Layer;
use super::play::Play;
use super::schedule::Schedule;
use crate::anim::blend_space::Weighting;

impl Schedule {
    /// The value for a new parameter at `time`, if it steers a blend space: one at which the
    /// nearest of those shows movement.
    pub fn starting_value(&self, parameter: &str, time: f64) -> Option<f32> {
        let mut value = None;
        let mut least_distance = f64::INFINITY;
        for layer in self.layers.values() {
            for (play, end) in layer.plays().iter().zip(layer.play_ends()) {
                let distance = (play.start - time).max(time + INSTANT - end);
                if distance < least_distance
                    && let Some(own) = default_value(play, parameter)
                {
                    least_distance = distance;
                    value = Some(own);
                }
            }
        }
        value
    }

    /// When a new request has played for long enough. A blend space may crawl until its parameters
    /// are set, so its rounds are measured at values at which it moves.
    pub(in crate::sequence) fn end_of_new(&self, bar: &Bar) -> f64 {
        let mut plays = self.layers.values().flat_map(Layer::plays);
        let last = plays
            .find(|play| play.scope == bar.scope && (play.start - bar.played_out).abs() < INSTANT);
        if bar.is_endless()
            && let Some(play) = last
            && let Some(steering) = &play.steering
            && play.speed > 0.0
        {
            let space = steering.weighting_at(play.start).space.clone();
            let values = space.default_values();
            let round = Weighting::new(space, values).duration() / play.speed;
            return bar.natural_end().min(play.start + SHOWN_LOOPS * round);
        }
        bar.natural_end()
    }
}

fn default_value(play: &Play, parameter: &str) -> Option<f32> {
    let space = play.steering.as_ref()?.space();
    let mut dimensions = space.dimensions.iter();
    let position = dimensions.position(|each| each.parameter.eq_ignore_ascii_case(parameter))?;
    space.default_values().get(position).copied()
}
