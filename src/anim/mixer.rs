//! Blends clips channel by channel, before the solve, so that IK limbs stay whole.
//!
//! A mix starts with [`Mixer::begin`]. Each layer is then any number of calls to [`Mixer::add`],
//! and one to [`Mixer::finish_layer`].

use glam::{Quat, Vec3A, Vec4};

use super::bound_clip::BoundClip;
use super::chain::Role;
use super::channel_mirror::{ChannelMirror, reflected};
use super::channels::{Channels, LooseChannels};
use super::cursor::Cursors;
use super::figure::Figure;
use super::index::{ChannelIndex, PerBone, PerChain, PerChannel};
use super::joint_layers::JointRun;
use super::limb_step::Goal;
use super::transform::Transform;

/// Buffers for sampling and blending. After the first frame it allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct Mixer {
    /// The result so far.
    pub(super) mixed: Channels,
    pub(super) sampled: Channels,
    /// What the layer being built puts in place of the result.
    overrides: PerChannel<WeightedSum>,
    /// What the layer being built adds on top of that.
    differences: PerChannel<WeightedSum>,
    has_differences: bool,
    pub(super) joint_run: JointRun,
    pub(super) cursors: Cursors,
    scratch_bones: PerBone<Transform>,
    scratch_goals: Vec<Goal>,
}

/// What the clips of one layer have given to one channel.
#[derive(Debug, Clone, Copy, Default)]
struct WeightedSum {
    sum: Vec4,
    total_weight: f32,
}

impl WeightedSum {
    fn add(&mut self, value: Vec4, weight: f32, role: Role) {
        self.sum += self.aligned(value, role) * weight;
        self.total_weight += weight;
    }

    /// The weighted mean, with `below` showing through as far as the weights fall short of 1.
    fn over(&self, below: Vec4, role: Role) -> Vec4 {
        let shortfall = (1.0 - self.total_weight).max(0.0);
        let mean = self.aligned(below, role) * shortfall + self.sum / self.total_weight.max(1.0);
        if role == Role::Rotation {
            mean.normalize_or(Vec4::W)
        } else {
            mean
        }
    }

    /// A quaternion and its negative are one rotation, and the nearer one blends the short way.
    fn aligned(&self, value: Vec4, role: Role) -> Vec4 {
        if role == Role::Rotation && value.dot(self.sum) < 0.0 {
            -value
        } else {
            value
        }
    }
}

impl Mixer {
    /// Sets the result to one clip, and returns its root. An additive clip goes on its base, or
    /// else on the rest pose.
    pub fn play_alone(&mut self, bound: &BoundClip, time: f32) -> Transform {
        if !bound.is_additive() {
            return bound.sample(time, &mut self.mixed, &mut self.cursors);
        }
        self.begin_with(bound, time);
        bound.clip.root_at(time)
    }

    /// Sets the result to one clip, over its base if it has one, for more layers to go on.
    pub fn begin_with(&mut self, bound: &BoundClip, time: f32) {
        self.begin(&bound.figure);
        if let Some((base, base_time)) = bound.base_at(time) {
            self.add(base, base_time, 1.0, None);
            self.finish_layer(&bound.figure);
        }
        self.add(bound, time, 1.0, None);
        self.finish_layer(&bound.figure);
    }

    /// Sets the result to the rest pose, for layers to go on.
    pub fn begin(&mut self, figure: &Figure) {
        for sums in [&mut self.overrides, &mut self.differences] {
            sums.clear();
            sums.resize(figure.channels.len(), WeightedSum::default());
        }
        self.has_differences = false;
        self.scratch_bones
            .resize(figure.skeleton.len(), Transform::IDENTITY);
        self.mixed.copy_from(&figure.rest);
        figure.solver.make_targets_relative(
            &mut self.mixed,
            &mut self.scratch_bones,
            &mut self.scratch_goals,
        );
    }

    /// Adds a clip to the layer being built. It must be bound to the figure that the mix began
    /// with.
    pub fn add(&mut self, bound: &BoundClip, time: f32, weight: f32, mask: Option<&PerChain<f32>>) {
        self.add_mirrored(bound, time, weight, mask, None);
    }

    /// Does the work of [`Self::add`]. With a `mirror` it adds the clip's mirror image.
    pub fn add_mirrored(
        &mut self,
        bound: &BoundClip,
        time: f32,
        weight: f32,
        mask: Option<&PerChain<f32>>,
        mirror: Option<&ChannelMirror>,
    ) {
        let figure = &bound.figure;
        bound.sample(time, &mut self.sampled, &mut self.cursors);
        figure.solver.make_targets_relative(
            &mut self.sampled,
            &mut self.scratch_bones,
            &mut self.scratch_goals,
        );
        self.mixed.loose_bones_move |= self.sampled.loose_bones_move;
        self.has_differences |= bound.is_additive();

        let add_to = |sums: &mut PerChannel<WeightedSum>, mut index: ChannelIndex| {
            let mut value = self.sampled.values[index];
            if let Some(mirror) = mirror {
                value = reflected(value, figure.channels[index].role);
                index = mirror.mate(index);
            }
            let channel = &figure.channels[index];
            let masked_weight = match mask {
                Some(mask) => weight * mask[channel.chain],
                None => weight,
            };
            sums[index].add(value, masked_weight, channel.role);
        };
        for &channel in &bound.driven {
            add_to(&mut self.overrides, channel);
        }
        for bone in &bound.additive {
            add_to(&mut self.differences, bone.rotation);
            add_to(&mut self.differences, bone.position);
        }
    }

    /// Lays the layer over the result: first the tracks that replace it, then the additive ones.
    pub fn finish_layer(&mut self, figure: &Figure) {
        for (index, channel) in figure.channels.iter_enumerated() {
            let layer = std::mem::take(&mut self.overrides[index]);
            if layer.total_weight > 0.0 {
                let below = &mut self.mixed.values[index];
                *below = layer.over(*below, channel.role);
            }
        }
        if self.has_differences {
            for bone in figure.chains.iter().filter_map(|chain| chain.loose) {
                self.apply_difference(bone);
            }
            self.has_differences = false;
        }
    }

    /// Adds the layer's difference to one bone of the result, in the space of the bone's parent.
    fn apply_difference(&mut self, bone: LooseChannels) {
        let rotation = std::mem::take(&mut self.differences[bone.rotation]);
        let position = std::mem::take(&mut self.differences[bone.position]);
        if rotation.total_weight <= 0.0 {
            return;
        }
        // In both channels, (0, 0, 0, 1) is no difference: no turn; no move and a scale of 1.
        let turn = Quat::from_vec4(rotation.over(Vec4::W, Role::Rotation));
        let move_and_scale = position.over(Vec4::W, Role::Position);
        let below = self.mixed.transform(bone);
        let result = Transform {
            rotation: turn * below.rotation,
            translation: below.translation + Vec3A::from_vec4(move_and_scale),
            scale: below.scale * move_and_scale.w,
        };
        self.mixed.set_transform(bone, result);
    }
}
