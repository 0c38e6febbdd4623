//! One IK limb of a figure: which channels it reads, and which bones it sets.

use glam::{Quat, Vec3A};

use super::channels::Channels;
use super::ik::Limb;
use super::index::{BoneIndex, BoneSlice, ChannelIndex};
use super::rig::LimbKind;
use super::skeleton::bone_or_root;
use super::transform::{Transform, rotate};

/// What an IK limb was asked to do, in root space.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Goal {
    /// The knee or elbow.
    pub bone: BoneIndex,
    pub target: Vec3A,
    pub pole: Vec3A,
    /// How far beyond the limb's reach the target is.
    pub shortfall: f32,
}

/// A limb of a rig on one skeleton. It keeps its length at rest, however its parent is scaled.
#[derive(Debug, Clone, Copy)]
pub struct LimbStep {
    pub limb: Limb,
    pub kind: LimbKind,
    /// The bone of the trunk that the limb hangs from.
    pub parent: Option<BoneIndex>,
    pub lower: BoneIndex,
    /// The upper bone at rest, from its start to its end.
    pub lower_offset: Vec3A,
    pub target: ChannelIndex,
    pub pole: ChannelIndex,
    /// The way from the tip to the hoof of an animal leg, at rest.
    pub hoof_offset: Vec3A,
}

impl LimbStep {
    /// The axis that the pole's rotation turns towards the knee or elbow.
    pub fn pole_axis(&self) -> Vec3A {
        match self.kind {
            LimbKind::AnimalLeg { .. } => Vec3A::Y,
            LimbKind::Arm | LimbKind::Leg => Vec3A::X,
        }
    }

    /// What a relative target is relative to.
    ///
    /// An arm's target turns with the chest. A leg's only moves with the waist, as turning too
    /// would swing the feet through the floor in a cross-fade.
    fn carrier(&self, bones: &BoneSlice<Transform>) -> Transform {
        let parent = bone_or_root(bones, self.parent);
        if self.kind == LimbKind::Arm {
            parent
        } else {
            Transform::at(parent.translation)
        }
    }

    /// Turns the target and the pole from root space into the form that blends.
    pub fn make_relative(&self, channels: &mut Channels, bones: &BoneSlice<Transform>) {
        let to_carrier = self.carrier(bones).inverse();
        let target = to_carrier.point(channels.vector(self.target));
        channels.set_vector(self.target, target);
        // A pole's twist about its own direction means nothing, and blending it would flip the
        // joint.
        let pole = to_carrier.rotation * channels.rotation(self.pole) * self.pole_axis();
        channels.set_vector(self.pole, pole);
    }

    /// Sets the lower bone and `goal`, and returns the rotation of the upper bone.
    ///
    /// `start` is where the upper bone would be if it only followed its parent.
    #[inline]
    pub fn solve(
        &self,
        start: Transform,
        channels: &Channels,
        bones: &mut BoneSlice<Transform>,
        goal: &mut Goal,
    ) -> Quat {
        let target;
        let pole;
        if channels.targets_are_relative {
            let carrier = self.carrier(bones);
            target = carrier.point(channels.vector(self.target));
            pole = rotate(carrier.rotation, channels.vector(self.pole)).normalize_or_zero();
        } else {
            target = channels.vector(self.target);
            pole = rotate(channels.rotation(self.pole), self.pole_axis());
        }
        let mut tip = target;
        if let LimbKind::AnimalLeg { ankle, .. } = self.kind {
            tip -= rotate(channels.rotation(ChannelIndex(ankle)), self.hoof_offset);
        }
        let span = tip - start.translation;
        let rotations = self.limb.solve(span, pole, start.rotation);
        bones[self.lower] = Transform {
            rotation: rotations.lower,
            translation: start.translation + rotate(rotations.upper, self.lower_offset),
            scale: start.scale,
        };
        *goal = Goal {
            bone: self.lower,
            target,
            pole,
            shortfall: (span.length() - self.limb.reach()).max(0.0),
        };
        rotations.upper
    }
}
