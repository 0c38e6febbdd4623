//! RenderWare skeletal and UV animations.

use glam::Vec4;

use crate::anim::{Clip, Curve, CurveKind, Target, Timing, UvAnimation};
use crate::formats::renderware::animation::{Animation, Key, Kind};

/// The engine loops every animation.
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
    for (node, keys) in animation.nodes.iter().enumerate() {
        let curve = |kind: CurveKind, values: Vec<Vec4>| {
            Curve::new(kind, keys.iter().map(|key| key.time).collect(), values)
        };
        let rows = keys.iter().map(
            |&Key {
                 values: [a, b, c, d, e, f, g],
                 ..
             }| [Vec4::new(a, b, c, d), Vec4::new(e, f, g, 0.0)],
        );
        match &animation.kind {
            Kind::Skeletal => {
                // A quaternion far from unit length is no rotation, and would spread NaN through the pose.
                let is_rotation = |value: &Vec4| (value.length() - 1.0).abs() < 0.5;
                let rotations: Vec<Vec4> = rows
                    .clone()
                    .map(|row| Some(row[0]).filter(is_rotation).unwrap_or(Vec4::W))
                    .collect();
                if !rows.clone().all(|row| is_rotation(&row[0])) {
                    clip.damage
                        .push(format!("node {node} has a key that is not a rotation"));
                }
                let curves = [
                    curve(CurveKind::Rotation, rotations),
                    curve(CurveKind::Position, rows.map(|row| row[1]).collect()),
                ];
                clip.add_track(format!("node {node}"), Target::Node(node), curves);
            }
            Kind::Uv {
                channels,
                parametric,
                ..
            } => {
                let channel = channels.get(node).copied().unwrap_or(u32::MAX);
                let kind = if *parametric {
                    CurveKind::UvParameters
                } else {
                    CurveKind::UvMatrix
                };
                clip.add_track(
                    format!("UV node {node} (channel {channel})"),
                    Target::Uv(node, channel),
                    [curve(kind, rows.flatten().collect())],
                );
            }
        }
    }
    if let Kind::Uv { name, .. } = &animation.kind {
        clip.uv = Some(UvAnimation { name: name.clone() });
    }
    if animation.guessed_keys > 0 {
        clip.notes.push(format!(
            "{} keys have broken links and were placed by their time",
            animation.guessed_keys
        ));
    }
    clip
}
