//! Studiomdl data, as an animation file.

use std::collections::HashMap;
use std::io::Write;

use glam::EulerRot;

use super::bake::Baker;
use super::exporter::{Exporter, Item};
use super::joints::{ROOT_JOINT, joint_of, root_name};
use super::naming::UniqueNames;
use super::outcome::Outcome;
use crate::anim::{ContinuousEuler, Skeleton};

/// Writes one animation as SMD.
pub struct Smd;

/// A joint as the file declares it. Its number in the file is its place in the list.
struct Node {
    name: String,
    /// The number of the node that it hangs from.
    parent: Option<usize>,
    /// Its place among the baked transforms.
    joint: usize,
}

impl Exporter for Smd {
    fn add(&mut self, item: &mut Item, file: &mut dyn Write) -> Outcome<()> {
        let subject = item.skeletal_subject()?;
        let mut baker = Baker::new(&subject, item)?;
        let nodes = nodes_parents_first(&subject.motion.figure().skeleton);
        writeln!(file, "version 1")?;
        write_nodes(&nodes, file)?;
        write_frames(&nodes, &mut baker, file)
    }
}

/// The added root, then each bone after its parent.
fn nodes_parents_first(skeleton: &Skeleton) -> Vec<Node> {
    let mut names = UniqueNames::default();
    let mut nodes = vec![Node {
        name: names.claim(&root_name(skeleton, str::eq_ignore_ascii_case)),
        parent: None,
        joint: ROOT_JOINT,
    }];
    let mut node_of_joint = HashMap::from([(ROOT_JOINT, 0)]);
    for (index, bone) in skeleton.parents_first() {
        let joint = joint_of(Some(index));
        node_of_joint.insert(joint, nodes.len());
        nodes.push(Node {
            name: names.claim(&bone.name.replace(breaks_quotes, "_")),
            parent: Some(node_of_joint[&joint_of(bone.parent)]),
            joint,
        });
    }
    nodes
}

fn breaks_quotes(letter: char) -> bool {
    letter.is_control() || letter == '"'
}

fn write_nodes(nodes: &[Node], file: &mut dyn Write) -> Outcome<()> {
    writeln!(file, "nodes")?;
    for (number, node) in nodes.iter().enumerate() {
        let name = &node.name;
        match node.parent {
            Some(parent) => writeln!(file, "{number} \"{name}\" {parent}")?,
            None => writeln!(file, "{number} \"{name}\" -1")?,
        }
    }
    Ok(writeln!(file, "end")?)
}

fn write_frames(nodes: &[Node], baker: &mut Baker, file: &mut dyn Write) -> Outcome<()> {
    let mut eulers = vec![ContinuousEuler::new(EulerRot::ZYX); nodes.len()];
    let mut lines = Vec::new();
    writeln!(file, "skeleton")?;
    for (frame, time) in baker.frames.times().enumerate() {
        let locals = baker.locals_at(time)?;
        lines.clear();
        writeln!(lines, "time {frame}")?;
        for (number, node) in nodes.iter().enumerate() {
            let local = locals[node.joint];
            let [x, y, z] = local.translation.to_array();
            let [about_z, about_y, about_x] = eulers[number].angles(local.rotation).to_array();
            writeln!(
                lines,
                "{number} {x:.6} {y:.6} {z:.6} {about_x:.6} {about_y:.6} {about_z:.6}"
            )?;
        }
        file.write_all(&lines)?;
    }
    Ok(writeln!(file, "end")?)
}
