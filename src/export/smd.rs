//! Studiomdl data, as an animation file. Node 0, `Root`, carries the root motion.

use std::collections::HashMap;
use std::io::Write;

use glam::EulerRot;

use super::Outcome;
use super::bake::{Baker, root_name};
use super::exporter::{Exporter, Item};
use super::naming::UniqueNames;
use crate::anim::{ContinuousEuler, Skeleton};

pub struct Smd;

impl Exporter for Smd {
    fn add(&mut self, item: &mut Item, file: &mut dyn Write) -> Outcome<()> {
        let subject = item.skeletal()?;
        let skeleton = &subject.motion.figure().skeleton;
        let mut baker = Baker::new(&*subject.motion, item.job.options, item.job.progress)?;
        write_nodes(skeleton, file)?;

        // For each node, its place among the baked transforms.
        let slots: Vec<usize> = std::iter::once(0)
            .chain(skeleton.parents_first().map(|(bone, _)| bone + 1))
            .collect();
        let mut eulers = vec![ContinuousEuler::new(EulerRot::ZYX); slots.len()];
        let mut lines = Vec::new();
        writeln!(file, "skeleton")?;
        for (frame, time) in baker.frames.times().enumerate() {
            let locals = baker.locals_at(time)?;
            lines.clear();
            writeln!(lines, "time {frame}")?;
            for (node, (slot, euler)) in slots.iter().zip(&mut eulers).enumerate() {
                let local = locals.get(*slot).copied().unwrap_or_default();
                let [x, y, z] = local.translation.to_array();
                let [about_z, about_y, about_x] = euler.angles(local.rotation).to_array();
                writeln!(
                    lines,
                    "{node} {x:.6} {y:.6} {z:.6} {about_x:.6} {about_y:.6} {about_z:.6}"
                )?;
            }
            file.write_all(&lines)?;
        }
        Ok(writeln!(file, "end")?)
    }
}

/// Numbers the bones parents first, after the added root.
fn write_nodes(skeleton: &Skeleton, file: &mut dyn Write) -> Outcome<()> {
    let mut names = UniqueNames::default();
    let root = names.claim(&root_name(skeleton, str::eq_ignore_ascii_case));
    writeln!(file, "version 1\nnodes\n0 \"{root}\" -1")?;
    let mut node_of_bone = HashMap::new();
    for (index, bone) in skeleton.parents_first() {
        let node = node_of_bone.len() + 1;
        node_of_bone.insert(index, node);
        let name = names.claim(
            &bone
                .name
                .replace(|letter: char| letter.is_control() || letter == '"', "_"),
        );
        let parent = bone
            .parent
            .and_then(|parent| node_of_bone.get(&parent))
            .unwrap_or(&0);
        writeln!(file, "{node} \"{name}\" {parent}")?;
    }
    Ok(writeln!(file, "end")?)
}
