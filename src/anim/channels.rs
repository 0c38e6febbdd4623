//! The values that lie between sampling and solving, which is where clips are blended.

use glam::{Quat, Vec3A, Vec4};

use super::index::{ChannelIndex, PerChannel};
use super::transform::Transform;

/// A value for each channel of a figure: a rotation or a vector.
#[derive(Debug, Clone, Default)]
pub struct Channels {
    /// The channels of the loose bones may be left off the end, unless `loose_bones_move`.
    pub values: PerChannel<Vec4>,
    /// Whether any loose bone is turned, scaled or animated. If none is, the solver has less to do.
    pub loose_bones_move: bool,
    /// Whether IK targets and poles are in the form that blends: vectors, relative to the body.
    pub targets_are_relative: bool,
}

/// The two channels that hold the local transform of a loose bone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LooseChannels {
    pub rotation: ChannelIndex,
    /// It holds the translation, and the scale as its fourth component.
    pub position: ChannelIndex,
}

impl Channels {
    #[inline]
    pub fn rotation(&self, channel: ChannelIndex) -> Quat {
        Quat::from_vec4(self.values[channel])
    }

    #[inline]
    pub fn vector(&self, channel: ChannelIndex) -> Vec3A {
        Vec3A::from_vec4(self.values[channel])
    }

    #[inline]
    pub fn transform(&self, channels: LooseChannels) -> Transform {
        Transform {
            rotation: self.rotation(channels.rotation),
            translation: self.vector(channels.position),
            scale: self.values[channels.position].w,
        }
    }

    #[inline]
    pub fn set_rotation(&mut self, channel: ChannelIndex, rotation: Quat) {
        self.values[channel] = rotation.into();
    }

    #[inline]
    pub fn set_vector(&mut self, channel: ChannelIndex, vector: Vec3A) {
        self.values[channel] = vector.extend(0.0);
    }

    #[inline]
    pub fn set_transform(&mut self, channels: LooseChannels, transform: Transform) {
        self.values[channels.rotation] = transform.rotation.into();
        self.values[channels.position] = transform.translation.extend(transform.scale);
    }

    /// Makes this a copy of `other`, in the buffer that it already has.
    pub fn copy_from(&mut self, other: &Self) {
        self.values.raw.clone_from(&other.values.raw);
        self.loose_bones_move = other.loose_bones_move;
        self.targets_are_relative = other.targets_are_relative;
    }
}
