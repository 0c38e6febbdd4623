//! One animation, as a curve for each axis of each part of a transform that it keys.

use std::collections::HashSet;

use glam::{Quat, Vec3};

use super::armature::{Angles, property_name};
use super::clock::Clock;
use super::objects::{Class, ObjectId, Objects, plain_name};
use super::record::{Record, property};
use crate::export::bake::Baked;
use crate::export::channels::{Property, needed_channels};
use crate::export::frames::Frames;
use crate::export::rest_pose::RestPose;

const AXES: [&str; 3] = ["d|X", "d|Y", "d|Z"];
/// The flags of a key that goes in a straight line to the next.
const LINEAR_KEY: i32 = 0x6104;
/// The default weights of a key's two tangents, packed into the bits of a float.
const TANGENT_WEIGHTS: u32 = 0x0D05_0D05;
/// What the file spends on a channel apart from its keys, and on each of those.
const BYTES_PER_CHANNEL: usize = 1600;
pub const BYTES_PER_KEY: usize = 36;

/// An animation that waits for the end of the file, in a third of the bytes that it takes there.
pub struct Take {
    pub name: String,
    pub clock: Clock,
    last_frame: usize,
    channels: Vec<Channel>,
}

/// The keys of one part of a model's transform: one, or one at each end, or one at every frame.
struct Channel {
    model: ObjectId,
    property: Property,
    keys: Vec<[f32; 3]>,
}

impl Take {
    pub fn new(name: &str, frames: Frames) -> Self {
        Self {
            name: plain_name(name),
            clock: Clock::at(frames.rate),
            last_frame: frames.count - 1,
            channels: Vec::new(),
        }
    }

    /// The time of the last frame, in ticks.
    pub fn stop(&self) -> i64 {
        self.clock.ticks(self.last_frame)
    }

    /// Adds the keys of one actor. `models` has the model of each of its joints.
    pub fn add_actor(&mut self, baked: &Baked, rest_pose: &RestPose, models: &[ObjectId]) {
        let point_count = models.len() - 1 - rest_pose.figure.skeleton.len();
        let rests = rest_pose.locals(point_count);
        let mut turned_joints = HashSet::new();
        for needed in needed_channels(baked, rest_pose, point_count) {
            let keys = match needed.property {
                Property::Translation => needed.translation_keys(baked),
                Property::Scale => needed.scale_keys(baked),
                Property::Rotation => {
                    turned_joints.insert(needed.joint);
                    angle_keys(&needed.rotation_keys(baked), rests[needed.joint].rotation)
                }
            };
            self.channels.push(Channel {
                model: models[needed.joint],
                property: needed.property,
                keys,
            });
        }
        // Blender leaves a bone that has no curve wherever the take before put it.
        for (joint, &model) in models.iter().enumerate() {
            if !turned_joints.contains(&joint) {
                self.channels.push(Channel {
                    model,
                    property: Property::Rotation,
                    keys: vec![[0.0; 3]],
                });
            }
        }
    }

    /// About how many bytes it takes in the file.
    pub fn byte_count(&self) -> usize {
        let bytes = |channel: &Channel| BYTES_PER_CHANNEL + channel.keys.len() * BYTES_PER_KEY;
        self.channels.iter().map(bytes).sum()
    }

    /// How many objects of each class [`Self::add_to`] makes.
    pub fn object_counts(&self) -> [(Class, usize); 4] {
        [
            (Class::TAKE, 1),
            (Class::LAYER, 1),
            (Class::CHANNEL, self.channels.len()),
            (Class::CURVE, self.channels.len() * AXES.len()),
        ]
    }

    pub fn add_to(&self, objects: &mut Objects) {
        let stack = objects.add(Class::TAKE, &self.name, |record| {
            record.properties([
                property::time("LocalStop", self.stop()),
                property::time("ReferenceStop", self.stop()),
            ])
        });
        // The SDK needs the end mark that only a record with children gets.
        let layer = objects.add(Class::LAYER, &self.name, |record| record.properties([]));
        objects.connect(layer, stack);
        for channel in &self.channels {
            let id = channel.add_to(objects, &self.key_times(channel.keys.len()));
            objects.connect(id, layer);
        }
    }

    /// Its entry in the list at the end of the file, from which importers offer the takes.
    pub fn summary(&self) -> Record {
        let span = |name| Record::new(name).value(0_i64).value(self.stop());
        Record::new("Take")
            .value(self.name.as_str())
            .field("FileName", format!("{}.tak", self.name))
            .child(span("LocalTime"))
            .child(span("ReferenceTime"))
    }

    fn key_times(&self, key_count: usize) -> Vec<i64> {
        if key_count == 2 {
            return vec![0, self.stop()];
        }
        (0..key_count)
            .map(|frame| self.clock.ticks(frame))
            .collect()
    }
}

impl Channel {
    fn add_to(&self, objects: &mut Objects, times: &[i64]) -> ObjectId {
        let name = match self.property {
            Property::Translation => "T",
            Property::Rotation => "R",
            Property::Scale => "S",
        };
        let first = Vec3::from(self.keys[0]).as_dvec3();
        let id = objects.add(Class::CHANNEL, name, |record| {
            let axes = AXES.into_iter().zip(first.to_array());
            record.properties(axes.map(|(axis, value)| property::number(axis, value)))
        });
        objects.connect_to_property(id, self.model, property_name(self.property));
        for (axis, axis_name) in AXES.into_iter().enumerate() {
            let values: Vec<f32> = self.keys.iter().map(|key| key[axis]).collect();
            let tangents = vec![0.0, 0.0, f32::from_bits(TANGENT_WEIGHTS), 0.0];
            let curve = objects.add(Class::CURVE, "", |record| {
                record
                    .field("Default", first[axis])
                    .field("KeyVer", 4008)
                    .field("KeyTime", times.to_vec())
                    .field("KeyValueFloat", values)
                    .field("KeyAttrFlags", vec![LINEAR_KEY])
                    .field("KeyAttrDataFloat", tangents)
                    .field("KeyAttrRefCount", vec![times.len() as i32])
            });
            objects.connect_to_property(curve, id, axis_name);
        }
        id
    }
}

/// How far each of `rotations` is turned from `rest`, as angles that never jump.
fn angle_keys(rotations: &[[f32; 4]], rest: Quat) -> Vec<[f32; 3]> {
    let mut angles = Angles::new();
    let mut keys = Vec::with_capacity(rotations.len());
    for rotation in rotations {
        let turn = rest.conjugate() * Quat::from_array(*rotation);
        keys.push(angles.of(turn).as_vec3().to_array());
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_count_from_rest_and_run_on_past_a_whole_turn() {
        let rest = Quat::from_rotation_z(1.0);
        let spin = |step: u8| rest * Quat::from_rotation_y((f32::from(step) * 25.0).to_radians());
        let rotations: Vec<[f32; 4]> = (0..18).map(|step| spin(step).to_array()).collect();
        for (step, key) in angle_keys(&rotations, rest).into_iter().enumerate() {
            let wanted = Vec3::Y * step as f32 * 25.0;
            assert!(Vec3::from(key).abs_diff_eq(wanted, 0.01), "{key:?}");
        }
    }
}
