//! RenderWare skeletal and UV animations.

use std::sync::Arc;

use glam::Vec4;

use crate::anim::{Blend, Clip, Curve, CurveKind, Target, Timing, UvTarget};
use crate::formats::renderware::animation::{Animation, Key, Kind};

/// A quaternion whose length is this far from 1 is no rotation, and would spread NaN through a
/// pose.
const LARGEST_LENGTH_ERROR: f32 = 0.5;
/// The file has channels for only its first eight nodes. Any further node gets this one.
const NO_CHANNEL: u32 = u32::MAX;

/// The timing of `animation`. The engine loops them all, and has no frame rate.
pub fn timing(animation: &Animation) -> Timing {
    Timing {
        duration: animation.duration,
        frame_rate: None,
        loops: true,
    }
}

pub fn clip(animation: &Animation) -> Clip {
    let mut clip = Clip {
        timing: timing(animation),
        ..Clip::default()
    };
    match &animation.kind {
        Kind::Skeletal => {
            for (node, keys) in animation.nodes.iter().enumerate() {
                add_bone_track(&mut clip, node, keys);
            }
        }
        Kind::Uv {
            name,
            channels,
            parametric,
        } => {
            let binding: Arc<str> = name.as_str().into();
            let kind = if *parametric {
                CurveKind::UvParameters
            } else {
                CurveKind::UvMatrix
            };
            for (node, keys) in animation.nodes.iter().enumerate() {
                let target = UvTarget {
                    binding: binding.clone(),
                    node,
                    channel: channels.get(node).copied().unwrap_or(NO_CHANNEL),
                };
                add_uv_track(&mut clip, target, kind, keys);
            }
        }
    }
    if animation.guessed_keys > 0 {
        clip.notes.push(format!(
            "{} keys have broken links and were placed by their time",
            animation.guessed_keys
        ));
    }
    clip
}

fn add_bone_track(clip: &mut Clip, node: usize, keys: &[Key]) {
    let mut rotations = Vec::with_capacity(keys.len());
    let mut positions = Vec::with_capacity(keys.len());
    let mut is_damaged = false;
    for key in keys {
        let [rotation, position] = rows(key);
        if (rotation.length() - 1.0).abs() < LARGEST_LENGTH_ERROR {
            rotations.push(rotation);
        } else {
            rotations.push(Vec4::W);
            is_damaged = true;
        }
        positions.push(position);
    }
    if is_damaged {
        let damage = format!("node {node} has a key that is not a rotation");
        clip.damage.push(damage);
    }
    let curves = [
        Curve::new(CurveKind::Rotation, times(keys), rotations),
        Curve::new(CurveKind::Position, times(keys), positions),
    ];
    let name = format!("node {node}");
    clip.add_track(name, Target::Node(node), Blend::Replace, curves);
}

fn add_uv_track(clip: &mut Clip, target: UvTarget, kind: CurveKind, keys: &[Key]) {
    let name = format!("UV node {} (channel {})", target.node, target.channel);
    let curve = Curve::new(kind, times(keys), keys.iter().flat_map(rows).collect());
    clip.add_track(name, Target::Uv(target), Blend::Replace, [curve]);
}

fn times(keys: &[Key]) -> Vec<f32> {
    keys.iter().map(|key| key.time).collect()
}

/// The first four values of `key`, and the other three.
fn rows(key: &Key) -> [Vec4; 2] {
    let [a, b, c, d, e, f, g] = key.values;
    [Vec4::new(a, b, c, d), Vec4::new(e, f, g, 0.0)]
}
