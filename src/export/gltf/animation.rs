//! Writes the channels that move nodes.

use std::collections::{BTreeMap, BTreeSet};

use gltf_json::animation::{self as json, Channel, Interpolation, Sampler, Target};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Animation, Index, Node};

use super::builder::Builder;
use crate::export::bake::Baked;
use crate::export::channels::{NeededChannel, Property};
use crate::export::frames::Frames;

/// The property of a node that a channel animates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChannelTarget {
    pub node: Index<Node>,
    pub property: Property,
}

impl ChannelTarget {
    pub fn of(channel: &Channel) -> Self {
        let property = match channel.target.path {
            Valid(json::Property::Rotation) => Property::Rotation,
            Valid(json::Property::Scale) => Property::Scale,
            _ => Property::Translation,
        };
        Self {
            node: channel.target.node,
            property,
        }
    }
}

pub fn empty_animation(name: &str) -> Animation {
    Animation {
        name: Some(name.into()),
        channels: Vec::new(),
        samplers: Vec::new(),
        extensions: None,
        extras: None,
    }
}

/// Adds `channels` to `animation`, and their keys to `builder`. `nodes` has the node of each joint.
pub fn add_node_channels(
    builder: &mut Builder,
    animation: &mut Animation,
    channels: &[NeededChannel],
    baked: &Baked,
    nodes: &[Index<Node>],
) {
    // Channels with the same number of keys share their times.
    let mut times_by_count = BTreeMap::new();
    for channel in channels {
        let values = match channel.property {
            Property::Translation => builder.add_keys(&channel.translation_keys(baked)),
            Property::Rotation => builder.add_keys(&channel.rotation_keys(baked)),
            Property::Scale => builder.add_keys(&channel.scale_keys(baked)),
        };
        let key_count = builder.root.accessors[values.value()].count.0;
        let times = *times_by_count
            .entry(key_count)
            .or_insert_with(|| builder.add_times(&key_times(baked.frames, key_count)));
        let target = ChannelTarget {
            node: nodes[channel.joint],
            property: channel.property,
        };
        add_channel(animation, target, times, values);
    }
}

/// A channel has one key, or one at each end, or one at every frame.
fn key_times(frames: Frames, key_count: u64) -> Vec<f32> {
    match key_count {
        1 => vec![0.0],
        2 => vec![0.0, frames.last_time()],
        _ => frames.times().collect(),
    }
}

/// Gives each animation a rest key on those of `targets` that it does not key. Without one, Blender
/// leaves a bone wherever the action before put it.
pub fn key_unused_targets(builder: &mut Builder, targets: &BTreeSet<ChannelTarget>) {
    let mut animations = std::mem::take(&mut builder.root.animations);
    let mut time_zero = None;
    let mut rest_keys = BTreeMap::new();
    for animation in &mut animations {
        let keyed: BTreeSet<_> = animation.channels.iter().map(ChannelTarget::of).collect();
        for &target in targets.difference(&keyed) {
            let times = *time_zero.get_or_insert_with(|| builder.add_times(&[0.0]));
            let values = *rest_keys
                .entry(target)
                .or_insert_with(|| add_rest_key(builder, target));
            add_channel(animation, target, times, values);
        }
    }
    builder.root.animations = animations;
}

fn add_rest_key(builder: &mut Builder, target: ChannelTarget) -> Index<Accessor> {
    let node = builder.node(target.node);
    match target.property {
        Property::Translation => builder.add_keys(&[node.translation.unwrap_or_default()]),
        Property::Rotation => builder.add_keys(&[node.rotation.unwrap_or_default().0]),
        Property::Scale => builder.add_keys(&[node.scale.unwrap_or([1.0; 3])]),
    }
}

/// Adds a sampler that goes linearly from each of `values` to the next.
pub fn add_sampler(
    animation: &mut Animation,
    times: Index<Accessor>,
    values: Index<Accessor>,
) -> Index<Sampler> {
    let sampler = Sampler {
        input: times,
        output: values,
        interpolation: Valid(Interpolation::Linear),
        extensions: None,
        extras: None,
    };
    Index::push(&mut animation.samplers, sampler)
}

fn add_channel(
    animation: &mut Animation,
    target: ChannelTarget,
    times: Index<Accessor>,
    values: Index<Accessor>,
) {
    let path = match target.property {
        Property::Translation => json::Property::Translation,
        Property::Rotation => json::Property::Rotation,
        Property::Scale => json::Property::Scale,
    };
    let sampler = add_sampler(animation, times, values);
    animation.channels.push(Channel {
        sampler,
        target: Target {
            node: target.node,
            path: Valid(path),
            extensions: None,
            extras: None,
        },
        extensions: None,
        extras: None,
    });
}
