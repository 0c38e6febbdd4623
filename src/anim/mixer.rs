//! Blends clips per rig unit, before the solve, so that IK limbs stay whole.

use glam::Vec4;

use super::cursor::Cursors;
use super::solve::{Channels, Goal};
use super::{BoundClip, Figure, Transform};

/// Buffers for sampling and blending. After the first frame it allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct Mixer {
    pub(super) mixed: Channels,
    sampled: Channels,
    /// For each channel, the weighted sum and the total weight of the layer being built.
    layer: Vec<(Vec4, f32)>,
    cursors: Cursors,
    bones: Vec<Transform>,
    goals: Vec<Goal>,
}

impl Mixer {
    /// Sets the result to one clip, and returns its root.
    pub fn play_alone(&mut self, bound: &BoundClip, time: f32) -> Transform {
        bound.sample(time, &mut self.mixed, &mut self.cursors)
    }

    /// Sets the result to the rest pose, for layers to go on.
    pub fn begin(&mut self, figure: &Figure) {
        self.bones
            .resize(figure.skeleton.len(), Transform::IDENTITY);
        self.goals
            .resize(figure.solver.limbs.len(), Goal::default());
        self.layer.clear();
        self.layer.resize(figure.channels.len(), (Vec4::ZERO, 0.0));
        self.mixed.copy_from(&figure.rest);
        figure
            .solver
            .make_targets_relative(&mut self.mixed, &mut self.bones, &mut self.goals);
    }

    /// Adds a clip to the layer being built. `mask` holds a weight per chain.
    pub fn add(&mut self, bound: &BoundClip, time: f32, weight: f32, mask: Option<&[f32]>) {
        bound.sample(time, &mut self.sampled, &mut self.cursors);
        bound.figure.solver.make_targets_relative(
            &mut self.sampled,
            &mut self.bones,
            &mut self.goals,
        );
        self.mixed.loose_bones_move |= self.sampled.loose_bones_move;
        for &index in &bound.driven {
            if let (Some(channel), Some(value), Some((sum, total))) = (
                bound.figure.channels.get(index),
                self.sampled.values.get(index),
                self.layer.get_mut(index),
            ) {
                let weight = weight
                    * mask.map_or(1.0, |mask| mask.get(channel.chain).copied().unwrap_or(0.0));
                *sum += aligned(*value, *sum, channel.blends_as_rotation()) * weight;
                *total += weight;
            }
        }
    }

    /// Lays the layer over the result. What is below shows through as far as the weights fall short of 1.
    pub fn finish_layer(&mut self, figure: &Figure) {
        for ((below, layer), channel) in self
            .mixed
            .values
            .iter_mut()
            .zip(&mut self.layer)
            .zip(&figure.channels)
        {
            let (sum, total) = std::mem::take(layer);
            if total > 0.0 {
                let blended = aligned(*below, sum, channel.blends_as_rotation())
                    * (1.0 - total).max(0.0)
                    + sum / total.max(1.0);
                *below = if channel.blends_as_rotation() {
                    blended.normalize_or(Vec4::W)
                } else {
                    blended
                };
            }
        }
    }
}

fn aligned(value: Vec4, with: Vec4, is_rotation: bool) -> Vec4 {
    if is_rotation && value.dot(with) < 0.0 {
        -value
    } else {
        value
    }
}
