//! Biovision hierarchy. One joint, `Root`, carries the root motion.

use std::fmt::Write;

use glam::{EulerRot, Vec3A};

use super::Outcome;
use super::bake::Baked;
use super::naming::UniqueNames;
use crate::anim::{Skeleton, continuous_euler};

const MOVES: f32 = 1e-5;

pub fn write(skeleton: &Skeleton, baked: &Baked, scale: f32) -> Outcome<Vec<u8>> {
    let mut text = String::from("HIERARCHY\n");
    let (mut names, mut columns) = (UniqueNames::default(), Vec::new());
    // A bone, its depth, and whether this is where it closes. No recursion: a chain can be very long.
    let mut pending: Vec<(Option<usize>, usize, bool)> = vec![(None, 0, false)];
    while let Some((bone, depth, closes)) = pending.pop() {
        let indent = "\t".repeat(depth);
        if closes {
            writeln!(text, "{indent}}}")?;
            continue;
        }
        let rest = bone.and_then(|bone| skeleton.bones().get(bone));
        let (offset, track) = (rest.map_or(Vec3A::ZERO, |bone| bone.rest.translation * scale), baked.track(bone));
        let moves = bone.is_none() || track.iter().any(|key| key.translation.distance(offset) > MOVES * scale);
        let name = names.claim(
            &rest
                .map_or("Root", |bone| bone.name.trim())
                .replace(|character: char| !character.is_ascii_graphic() || "{}".contains(character), "_"),
        );
        writeln!(text, "{indent}{} {name}\n{indent}{{", if bone.is_none() { "ROOT" } else { "JOINT" })?;
        writeln!(text, "{indent}\tOFFSET {:.6} {:.6} {:.6}", offset.x, offset.y, offset.z)?;
        writeln!(
            text,
            "{indent}\tCHANNELS {} Zrotation Xrotation Yrotation",
            if moves { "6 Xposition Yposition Zposition" } else { "3" }
        )?;
        columns.push((moves.then_some(track), continuous_euler(track.iter().map(|key| key.rotation), EulerRot::ZXY)));

        let children: Vec<_> = (0..skeleton.len())
            .rev()
            .filter(|child| skeleton.parent(*child) == bone)
            .map(|child| (Some(child), depth + 1, false))
            .collect();
        if children.is_empty() {
            let tip = offset.normalize_or(Vec3A::Y) * (offset.length() * 0.3).max(0.02 * scale);
            writeln!(
                text,
                "{indent}\tEnd Site\n{indent}\t{{\n{indent}\t\tOFFSET {:.6} {:.6} {:.6}\n{indent}\t}}",
                tip.x, tip.y, tip.z
            )?;
        }
        pending.push((bone, depth, true));
        pending.extend(children);
    }

    writeln!(text, "MOTION\nFrames: {}\nFrame Time: {:.8}", baked.times.len(), 1.0 / f64::from(baked.frame_rate))?;
    for frame in 0..baked.times.len() {
        for (track, angles) in &columns {
            for part in track.and_then(|track| track.get(frame)).into_iter().flat_map(|key| key.translation.to_array())
            {
                write!(text, "{part:.6} ")?;
            }
            for angle in angles.get(frame).into_iter().flat_map(|angles| angles.to_array()) {
                write!(text, "{:.4} ", angle.to_degrees())?;
            }
        }
        text.pop();
        text.push('\n');
    }
    Ok(text.into_bytes())
}
