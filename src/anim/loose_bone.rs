//! How the keys of a track become the local transform of a bone that no rig drives.

use super::channels::{Channels, LooseChannels};
use super::curve::Curve;
use super::index::BoneIndex;
use super::skeleton::Bone;
use super::track::Blend;
use super::transform::Transform;

/// A scale of zero would have no inverse, so a bone is never smaller than this.
const SMALLEST_SCALE: f32 = 1e-4;

/// A loose bone that a clip animates.
#[derive(Debug, Clone, Copy)]
pub struct LooseBone {
    pub bone: BoneIndex,
    pub channels: LooseChannels,
    pub has_rotation: bool,
    pub has_position: bool,
    /// The position of its scale curve in the clip, if it has one.
    pub scale_curve: Option<usize>,
    /// The key that changes nothing. It stands in for the curves that the track lacks.
    pub neutral_key: Transform,
    /// What its keys are relative to.
    base: Transform,
    /// The factor for the translation of its keys.
    key_scale: f32,
}

impl LooseBone {
    pub fn new(index: BoneIndex, bone: &Bone, channels: LooseChannels, blend: Blend) -> Self {
        let mut neutral_key = Transform::IDENTITY;
        let base = match blend {
            Blend::Replace => bone.anchor,
            Blend::AddToRest => bone.rest,
            Blend::Additive => Transform::IDENTITY,
        };
        let key_scale = match blend {
            Blend::Replace | Blend::Additive => bone.key_scale,
            Blend::AddToRest => 1.0,
        };
        if blend == Blend::Replace {
            neutral_key = bone.rest.relative_to(bone.anchor);
            neutral_key.translation /= key_scale;
        }
        Self {
            bone: index,
            channels,
            has_rotation: false,
            has_position: false,
            scale_curve: None,
            neutral_key,
            base,
            key_scale,
        }
    }

    /// Replaces the sampled rotation and position in `channels` by the bone's local transform, or
    /// for an additive track by its difference. `curves` are those of the clip.
    #[inline]
    pub fn finish(&self, channels: &mut Channels, curves: &[Curve], time: f32) {
        let key = Transform {
            rotation: channels.rotation(self.channels.rotation),
            translation: channels.vector(self.channels.position) * self.key_scale,
            scale: match self.scale_curve {
                Some(curve) => scale_at(&curves[curve], time),
                None => self.neutral_key.scale,
            },
        };
        channels.set_transform(self.channels, self.base * key);
    }
}

/// Few clips scale their bones, so this is kept out of the loop that samples all the others.
#[cold]
fn scale_at(curve: &Curve, time: f32) -> f32 {
    curve.sample(time).x.max(SMALLEST_SCALE)
}
