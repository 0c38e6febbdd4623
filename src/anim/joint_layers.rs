//! Blends layers joint by joint, each track by itself, as CryEngine does.
//!
//! A mix starts with [`Mixer::begin_joints`]. Each layer is then any number of calls to
//! [`Mixer::add_joints`], the oldest clip first, and one to [`Mixer::finish_joint_layer`].

use glam::{Quat, Vec3A, Vec4};

use super::bound_clip::BoundClip;
use super::figure::Figure;
use super::index::PerBone;
use super::loose_bone::LooseBone;
use super::mixer::Mixer;
use super::transform::Transform;

/// Where a layer is among those of a character.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LayerPlace {
    /// It is layer 0. An additive clip on it goes on the rest pose.
    Base,
    /// It goes over the layers below, and leaves the root joint alone.
    Upper,
}

/// The clips of one kind that have been added in a row, and have yet to be applied.
#[derive(Debug, Clone, Default)]
pub(super) struct JointRun {
    sums: PerBone<JointSums>,
    is_additive: bool,
    has_clips: bool,
}

/// What the clips of a run have given to one joint.
#[derive(Debug, Clone, Copy, Default)]
struct JointSums {
    rotation: Vec4,
    rotation_weight: f32,
    position: Vec3A,
    position_weight: f32,
    scale: f32,
    scale_weight: f32,
}

impl JointSums {
    /// Adds the parts of `key` that `tracks` has. Its rotation takes the sign that is nearer to
    /// `reference`.
    fn add(&mut self, key: Transform, tracks: &LooseBone, weight: f32, reference: Quat) {
        if tracks.has_rotation {
            self.rotation += signed_like(key.rotation.into(), reference.into()) * weight;
            self.rotation_weight += weight;
        }
        if tracks.has_position {
            self.position += key.translation * weight;
            self.position_weight += weight;
        }
        if tracks.scale_curve.is_some() {
            self.scale += key.scale * weight;
            self.scale_weight += weight;
        }
    }

    /// The sums, with `below` making up for what their weights lack of 1.
    fn over(&self, below: Transform) -> Transform {
        let below_rotation = Vec4::from(below.rotation);
        // A sum of negative weights has to go on pointing away from what is below.
        let side = below_rotation * self.rotation_weight.signum();
        let rotation =
            below_rotation * (1.0 - self.rotation_weight) + signed_like(self.rotation, side);
        Transform {
            rotation: Quat::from_vec4(rotation.normalize_or(below_rotation)),
            translation: below.translation * (1.0 - self.position_weight) + self.position,
            scale: below.scale * (1.0 - self.scale_weight) + self.scale,
        }
    }

    /// The difference that additive clips make. The engine weights them once as it gathers them,
    /// and again by their sum, so a lone clip acts with the square of its weight.
    fn difference(&self) -> Transform {
        let weighted_again = Self {
            rotation: self.rotation * self.rotation_weight,
            rotation_weight: self.rotation_weight * self.rotation_weight,
            position: self.position * self.position_weight,
            position_weight: self.position_weight * self.position_weight,
            scale: self.scale * self.scale_weight,
            scale_weight: self.scale_weight * self.scale_weight,
        };
        weighted_again.over(Transform::IDENTITY)
    }
}

impl Mixer {
    /// Sets the result to the rest pose, for layers to go on joint by joint.
    pub fn begin_joints(&mut self, figure: &Figure) {
        self.mixed.copy_from(&figure.rest);
        let run = &mut self.joint_run;
        run.sums.clear();
        run.sums.resize(figure.skeleton.len(), JointSums::default());
        run.has_clips = false;
    }

    /// Adds a clip to the layer being built. Its weight may be negative, or above 1.
    ///
    /// It must be bound to the figure that the mix began with. Bones that a rig drives stay at rest.
    pub fn add_joints(&mut self, bound: &BoundClip, time: f32, weight: f32, place: LayerPlace) {
        let figure = &bound.figure;
        let is_additive = bound.is_additive() && place == LayerPlace::Upper;
        if is_additive != self.joint_run.is_additive {
            self.finish_joint_layer(figure);
        }
        self.joint_run.is_additive = is_additive;
        self.joint_run.has_clips = true;
        bound.sample(time, &mut self.sampled, &mut self.cursors);
        self.mixed.loose_bones_move |= self.sampled.loose_bones_move;

        for tracks in &bound.loose_bones {
            let is_root = figure.skeleton.parent(tracks.bone).is_none();
            if is_root && place == LayerPlace::Upper {
                continue;
            }
            let rest = figure.rest.transform(tracks.channels);
            let mut key = self.sampled.transform(tracks.channels);
            let mut reference = rest.rotation;
            if is_additive {
                reference = Quat::IDENTITY;
            } else if bound.is_additive() {
                key = with_difference(rest, key);
            }
            self.joint_run.sums[tracks.bone].add(key, tracks, weight, reference);
        }
    }

    /// Lays the clips that were added over the result.
    pub fn finish_joint_layer(&mut self, figure: &Figure) {
        let run = &mut self.joint_run;
        if !std::mem::take(&mut run.has_clips) {
            return;
        }
        for bone in figure.skeleton.indices() {
            let sums = std::mem::take(&mut run.sums[bone]);
            let Some(channels) = figure.loose_channels(bone) else {
                continue;
            };
            let below = self.mixed.transform(channels);
            let result = if run.is_additive {
                with_difference(below, sums.difference())
            } else {
                sums.over(below)
            };
            self.mixed.set_transform(channels, result);
        }
    }
}

/// Applies `difference` to a joint, in the space of its parent.
fn with_difference(joint: Transform, difference: Transform) -> Transform {
    Transform {
        rotation: difference.rotation * joint.rotation,
        translation: joint.translation + difference.translation,
        scale: joint.scale * difference.scale,
    }
}

/// A quaternion and its negative are one rotation, and the nearer one blends the short way.
fn signed_like(rotation: Vec4, reference: Vec4) -> Vec4 {
    if rotation.dot(reference) < 0.0 {
        -rotation
    } else {
        rotation
    }
}
