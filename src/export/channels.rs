//! Decides which channels a baked animation needs, and works out their keys.

use glam::{Vec3A, Vec4};

use super::bake::Baked;
use super::joints::ROOT_JOINT;
use super::rest_pose::RestPose;
use crate::anim::{Skeleton, Transform};

/// Going from root space to local space leaves this much noise in a value that does not change.
const NOISE: f32 = 4e-6;

/// What a channel changes about its node.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
}

/// A channel that an animation needs.
#[derive(Debug, Clone, Copy)]
pub struct NeededChannel {
    pub joint: usize,
    pub property: Property,
    /// Whether the value is the same at every frame.
    is_constant: bool,
    rest: Transform,
}

/// The channels of the bones and of `point_count` motion points that ever differ from `rest_pose`.
/// The root's translation is always among them, so that a still clip keeps its length.
pub fn needed_channels(
    baked: &Baked,
    rest_pose: &RestPose,
    point_count: usize,
) -> Vec<NeededChannel> {
    let size = size_of(&rest_pose.figure.skeleton) * rest_pose.scale;
    let mut channels = Vec::new();
    for (joint, rest) in rest_pose.locals(point_count).into_iter().enumerate() {
        let track = baked.track(joint);
        let first = track[0];
        let tolerance = NOISE * size.max(rest.translation.length());
        if joint == ROOT_JOINT || !stays_at(track, rest.translation, tolerance) {
            channels.push(NeededChannel {
                joint,
                property: Property::Translation,
                is_constant: stays_at(track, first.translation, tolerance),
                rest,
            });
        }
        if !stays_turned(track, rest.rotation.into()) {
            channels.push(NeededChannel {
                joint,
                property: Property::Rotation,
                is_constant: stays_turned(track, first.rotation.into()),
                rest,
            });
        }
        if !stays_scaled(track, rest.scale) {
            channels.push(NeededChannel {
                joint,
                property: Property::Scale,
                is_constant: stays_scaled(track, first.scale),
                rest,
            });
        }
    }
    channels
}

impl NeededChannel {
    /// The keys of a translation. A constant one has one key, or for the root one at each end.
    pub fn translation_keys(&self, baked: &Baked) -> Vec<[f32; 3]> {
        let track = self.keyed_transforms(baked);
        let mut keys: Vec<[f32; 3]> = track.iter().map(|key| key.translation.into()).collect();
        if self.joint == ROOT_JOINT && self.is_constant && baked.frames.count > 1 {
            keys.push(keys[0]);
        }
        keys
    }

    /// The keys of a rotation. Neighbours keep to one hemisphere, for importers that blend the
    /// components.
    pub fn rotation_keys(&self, baked: &Baked) -> Vec<[f32; 4]> {
        let track = self.keyed_transforms(baked);
        let mut keys = Vec::with_capacity(track.len());
        let mut previous = Vec4::from(self.rest.rotation);
        for transform in track {
            let mut rotation = Vec4::from(transform.rotation);
            if rotation.dot(previous) < 0.0 {
                rotation = -rotation;
            }
            keys.push(rotation.normalize().to_array());
            previous = rotation;
        }
        keys
    }

    pub fn scale_keys(&self, baked: &Baked) -> Vec<[f32; 3]> {
        let track = self.keyed_transforms(baked);
        track.iter().map(|key| [key.scale; 3]).collect()
    }

    fn keyed_transforms<'a>(&self, baked: &'a Baked) -> &'a [Transform] {
        let track = baked.track(self.joint);
        if self.is_constant { &track[..1] } else { track }
    }
}

/// How far the skeleton reaches from the origin, and at least 1. Noise grows with it.
fn size_of(skeleton: &Skeleton) -> f32 {
    let mut size: f32 = 1.0;
    for bone in skeleton.rest_pose().iter() {
        size = size.max(bone.translation.length());
    }
    size
}

fn stays_at(track: &[Transform], translation: Vec3A, tolerance: f32) -> bool {
    track
        .iter()
        .all(|key| key.translation.abs_diff_eq(translation, tolerance))
}

fn stays_scaled(track: &[Transform], scale: f32) -> bool {
    let tolerance = NOISE * scale.abs();
    track
        .iter()
        .all(|key| (key.scale - scale).abs() <= tolerance)
}

/// A quaternion and its negative are the same rotation.
fn stays_turned(track: &[Transform], rotation: Vec4) -> bool {
    track
        .iter()
        .map(|key| Vec4::from(key.rotation))
        .all(|key| key.abs_diff_eq(rotation, NOISE) || key.abs_diff_eq(-rotation, NOISE))
}
