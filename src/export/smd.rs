//! Studiomdl data, as an animation file. Node 0, `Root`, carries the root motion.

use std::fmt::Write;

use glam::EulerRot;

use super::Outcome;
use super::bake::Baked;
use super::naming::UniqueNames;
use crate::anim::{Skeleton, continuous_euler};

pub fn write(skeleton: &Skeleton, baked: &Baked) -> Outcome<Vec<u8>> {
    let bones: Vec<Option<usize>> =
        std::iter::once(None).chain(skeleton.parents_first().map(|(bone, _)| Some(bone))).collect();
    let (mut text, mut names) = (String::from("version 1\nnodes\n"), UniqueNames::default());
    for (node, bone) in bones.iter().enumerate() {
        let name = names.claim(
            &bone
                .map_or("Root", |bone| skeleton.name(bone))
                .replace(|character: char| character.is_control() || character == '"', "_"),
        );
        let parent = bone.and_then(|bone| bones.iter().position(|other| *other == skeleton.parent(bone)));
        writeln!(text, "{node} \"{name}\" {}", parent.map_or(-1, |parent| parent as isize))?;
    }
    text += "end\nskeleton\n";
    let tracks: Vec<_> = bones
        .iter()
        .map(|bone| baked.track(*bone))
        .map(|track| (track, continuous_euler(track.iter().map(|key| key.rotation), EulerRot::ZYX)))
        .collect();
    for frame in 0..baked.times.len() {
        writeln!(text, "time {frame}")?;
        for (node, (key, angles)) in
            tracks.iter().filter_map(|(track, angles)| track.get(frame).zip(angles.get(frame))).enumerate()
        {
            let ([x, y, z], [about_z, about_y, about_x]) = (key.translation.to_array(), angles.to_array());
            writeln!(text, "{node} {x:.6} {y:.6} {z:.6} {about_x:.6} {about_y:.6} {about_z:.6}")?;
        }
    }
    text += "end\n";
    Ok(text.into_bytes())
}
