//! Baked tracks as channels, and a clip's events and shader tracks as extras.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3A, Vec4};
use gltf_json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Animation, Index, Node};
use serde::Serialize;

use super::Document;
use crate::anim::{self, CurveKind, Motion, Span, Transform};
use crate::export::Outcome;
use crate::export::bake::{Baked, Frames};

/// Going from root space to local space leaves this much noise in a value that does not change.
const NOISE: f32 = 4e-6;

/// A property of a node, which a channel can animate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChannelKey {
    node: Index<Node>,
    is_rotation: bool,
}

impl ChannelKey {
    fn of(channel: &Channel) -> Self {
        Self {
            node: channel.target.node,
            is_rotation: channel.target.path == Valid(Property::Rotation),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Extras<'a> {
    fps: f32,
    loops: bool,
    events: Vec<Event<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shader_tracks: Vec<ShaderTrack<'a>>,
}

#[derive(Serialize)]
struct Event<'a> {
    name: &'a str,
    category: &'a str,
    time: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<f32>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    integers: &'a [u32],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    floats: &'a [f32],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    strings: &'a [String],
}

#[derive(Serialize)]
struct ShaderTrack<'a> {
    name: &'a str,
    /// One per frame.
    values: Vec<f32>,
}

pub fn add_sampler(
    animation: &mut Animation,
    input: Index<Accessor>,
    output: Index<Accessor>,
) -> Index<Sampler> {
    Index::push(
        &mut animation.samplers,
        Sampler {
            input,
            output,
            interpolation: Valid(Interpolation::Linear),
            extensions: None,
            extras: None,
        },
    )
}

fn add_channel(
    animation: &mut Animation,
    key: ChannelKey,
    input: Index<Accessor>,
    output: Index<Accessor>,
) {
    let property = if key.is_rotation {
        Property::Rotation
    } else {
        Property::Translation
    };
    let target = Target {
        node: key.node,
        path: Valid(property),
        extensions: None,
        extras: None,
    };
    let sampler = add_sampler(animation, input, output);
    animation.channels.push(Channel {
        sampler,
        target,
        extensions: None,
        extras: None,
    });
}

impl Document {
    /// A constant channel gets one key, or none if it is the node's rest value. The root's translation always
    /// spans the clip, so that a still clip keeps its length.
    pub(super) fn animation(
        &mut self,
        name: &str,
        baked: &Baked,
        nodes: &[Index<Node>],
        motion: &dyn Motion,
    ) -> Outcome<Animation> {
        let extras = Some(serde_json::value::to_raw_value(&extras(
            motion,
            &motion.events(),
            baked,
        ))?);
        let mut animation = Animation {
            name: Some(name.into()),
            channels: Vec::new(),
            samplers: Vec::new(),
            extensions: None,
            extras,
        };
        let mut ends = vec![0.0, baked.times.last().copied().unwrap_or(0.0)];
        ends.dedup();
        // Channels with the same number of keys share their times.
        let mut inputs: BTreeMap<usize, Index<Accessor>> = BTreeMap::new();
        let size = motion
            .figure()
            .skeleton
            .rest_pose()
            .iter()
            .fold(1.0, |size, bone| bone.translation.length().max(size));
        let (mut translations, mut rotations) = (Vec::new(), Vec::new());
        for (place, (node, track)) in nodes.iter().zip(baked.tracks()).enumerate() {
            let rest = self.root.nodes.get(node.value());
            let rest_translation = rest
                .and_then(|node| node.translation)
                .map_or(Vec3A::ZERO, Vec3A::from);
            let rest_rotation = rest
                .and_then(|node| node.rotation)
                .map_or(Vec4::W, |rotation| rotation.0.into());
            fill_translations(
                &mut translations,
                track,
                (place > 0).then_some(rest_translation),
                NOISE * size.max(rest_translation.length()),
            );
            fill_rotations(&mut rotations, track, rest_rotation);
            if let (0, [only]) = (place, translations.as_slice()) {
                translations = vec![*only; ends.len()];
            }
            let mut add =
                |document: &mut Self, is_rotation: bool, count: usize, output: Index<Accessor>| {
                    let input = *inputs.entry(count).or_insert_with(|| {
                        document.add_times(ends.get(..count).unwrap_or(&baked.times))
                    });
                    let key = ChannelKey {
                        node: *node,
                        is_rotation,
                    };
                    add_channel(&mut animation, key, input, output);
                    document.keyed.insert(key);
                };
            if !translations.is_empty() {
                let output = self.add_keys(&translations);
                add(self, false, translations.len(), output);
            }
            if !rotations.is_empty() {
                let output = self.add_keys(&rotations);
                add(self, true, rotations.len(), output);
            }
        }
        Ok(animation)
    }

    /// Gives each animation a rest key on the channels that only others use. Without one, Blender leaves a bone
    /// wherever the action before put it.
    pub(super) fn key_unused_channels(&mut self) {
        let keyed = std::mem::take(&mut self.keyed);
        let mut animations = std::mem::take(&mut self.root.animations);
        let mut time_zero = None;
        let mut rest_keys = BTreeMap::new();
        for animation in animations
            .iter_mut()
            .filter(|animation| animation.channels.len() < keyed.len())
        {
            let own: BTreeSet<ChannelKey> = animation.channels.iter().map(ChannelKey::of).collect();
            for &key in keyed.difference(&own) {
                let input = *time_zero.get_or_insert_with(|| self.add_times(&[0.0]));
                let output = *rest_keys
                    .entry(key)
                    .or_insert_with(|| self.add_rest_key(key));
                add_channel(animation, key, input, output);
            }
        }
        self.root.animations = animations;
    }

    fn add_rest_key(&mut self, key: ChannelKey) -> Index<Accessor> {
        let node = self.root.nodes.get(key.node.value());
        if key.is_rotation {
            let rotation = node.and_then(|node| node.rotation).unwrap_or_default();
            self.add_keys(&[rotation.0])
        } else {
            let translation = node.and_then(|node| node.translation).unwrap_or_default();
            self.add_keys(&[translation])
        }
    }
}

fn fill_translations(
    keys: &mut Vec<[f32; 3]>,
    track: &[Transform],
    rest: Option<Vec3A>,
    tolerance: f32,
) {
    keys.clear();
    let stays_at = |value: Vec3A| {
        track
            .iter()
            .all(|key| key.translation.abs_diff_eq(value, tolerance))
    };
    if !rest.is_some_and(stays_at) {
        let count = if track
            .first()
            .is_some_and(|first| stays_at(first.translation))
        {
            1
        } else {
            track.len()
        };
        keys.extend(
            track
                .iter()
                .take(count)
                .map(|key| key.translation.to_array()),
        );
    }
}

/// Neighbouring keys keep to one hemisphere, for importers that blend components.
fn fill_rotations(keys: &mut Vec<[f32; 4]>, track: &[Transform], rest: Vec4) {
    keys.clear();
    let stays_at = |value: Vec4| {
        track
            .iter()
            .map(|key| Vec4::from(key.rotation))
            .all(|key| key.abs_diff_eq(value, NOISE) || key.abs_diff_eq(-value, NOISE))
    };
    if !stays_at(rest) {
        let count = if track
            .first()
            .is_some_and(|first| stays_at(first.rotation.into()))
        {
            1
        } else {
            track.len()
        };
        let mut previous = rest;
        keys.extend(track.iter().take(count).map(|key| {
            let rotation = Vec4::from(key.rotation);
            previous = if rotation.dot(previous) < 0.0 {
                -rotation
            } else {
                rotation
            };
            previous.normalize().to_array()
        }));
    }
}

fn extras<'a>(motion: &'a dyn Motion, events: &'a [anim::Event], baked: &Baked) -> Extras<'a> {
    Extras {
        fps: baked.frames.rate,
        loops: motion.timing().loops,
        events: events_in_range(events, baked.frames),
        shader_tracks: motion
            .bound()
            .map(|bound| shader_tracks(&bound.clip, baked.frames))
            .unwrap_or_default(),
    }
}

/// An entry for each span, on the export's clock.
fn events_in_range(events: &[anim::Event], frames: Frames) -> Vec<Event<'_>> {
    let mut entries = Vec::new();
    for event in events {
        for span in &event.spans {
            let time = frames.export_time(span.start());
            let end = match *span {
                Span::Instant(_) => None,
                Span::Range(_, end) => Some(frames.export_time(end)),
            };
            if time <= frames.length + NOISE && end.unwrap_or(time) >= 0.0 {
                entries.push(Event {
                    name: &event.name,
                    category: &event.category,
                    time: time.clamp(0.0, frames.length),
                    end: end.map(|end| end.min(frames.length)),
                    integers: &event.integers,
                    floats: &event.floats,
                    strings: &event.strings,
                });
            }
        }
    }
    entries
}

fn shader_tracks(clip: &anim::Clip, frames: Frames) -> Vec<ShaderTrack<'_>> {
    let mut tracks = Vec::new();
    for track in clip
        .tracks
        .iter()
        .filter(|track| track.target == anim::Target::Extra)
    {
        for curve in clip
            .curves_of(track)
            .iter()
            .filter(|curve| curve.kind == CurveKind::Scalar)
        {
            let value_at = |time: f32| {
                curve
                    .sample(clip.timing.sample_time(frames.motion_time(time)))
                    .x
            };
            tracks.push(ShaderTrack {
                name: &track.name,
                values: frames.times().map(value_at).collect(),
            });
        }
    }
    tracks
}
