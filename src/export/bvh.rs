//! Biovision hierarchy. One joint, `Root`, carries the root motion.
//!
//! BVH has no rest rotations: at rest every joint has the axes of model space. Bones that have such rotations are
//! therefore written by how far they have turned from rest.

use std::io::Write;

use glam::{EulerRot, Quat, Vec3A};

use super::Outcome;
use super::bake::{Baker, root_name};
use super::exporter::{Exporter, Item};
use super::naming::UniqueNames;
use crate::anim::{ContinuousEuler, Skeleton, Transform};

/// A joint that strays less than this from its offset gets no position channels, in metres.
const STILL: f32 = 1e-5;

pub struct Bvh;

struct Joint {
    name: String,
    /// Its place among the baked transforms.
    slot: usize,
    depth: usize,
    is_leaf: bool,
    /// From its parent at rest, in model space.
    offset: Vec3A,
    rest_rotation: Quat,
    parent_rest_rotation: Quat,
    has_position_channels: bool,
    euler: ContinuousEuler,
}

impl Joint {
    /// Its transform in BVH's axes.
    fn transform(&self, locals: &[Transform]) -> Transform {
        let local = locals.get(self.slot).copied().unwrap_or_default();
        Transform::new(
            self.parent_rest_rotation * local.rotation * self.rest_rotation.conjugate(),
            self.parent_rest_rotation * local.translation,
        )
    }
}

impl Exporter for Bvh {
    fn add(&mut self, item: &mut Item, file: &mut dyn Write) -> Outcome<()> {
        let subject = item.skeletal()?;
        let scale = item.job.options.scale;
        let mut baker = Baker::new(&*subject.motion, item.job.options, item.job.progress)?;
        let mut joints = joints_depth_first(&subject.motion.figure().skeleton, scale);
        // The hierarchy comes first in the file, so a pass of its own finds which joints move.
        for time in baker.frames.times() {
            let locals = baker.locals_at(time)?;
            for joint in &mut joints {
                joint.has_position_channels |=
                    joint.transform(locals).translation.distance(joint.offset) > STILL * scale;
            }
        }
        write_hierarchy(&joints, scale, file)?;
        write_motion(&mut joints, &mut baker, file)
    }
}

/// The added root, then the bones in the order that the file nests them.
fn joints_depth_first(skeleton: &Skeleton, scale: f32) -> Vec<Joint> {
    let mut names = UniqueNames::default();
    let mut joints = Vec::new();
    // A chain can be too long for recursion, so this holds each bone still to come, with its depth.
    let mut pending: Vec<(Option<usize>, usize)> = vec![(None, 0)];
    while let Some((bone, depth)) = pending.pop() {
        let rest = bone.map_or(Transform::IDENTITY, |bone| skeleton.model_space(bone));
        let parent = bone.and_then(|bone| skeleton.parent(bone));
        let parent_rest = parent.map_or(Transform::IDENTITY, |parent| skeleton.model_space(parent));
        let name = match bone {
            Some(bone) => skeleton.name(bone).trim().replace(
                |letter: char| !letter.is_ascii_graphic() || "{}".contains(letter),
                "_",
            ),
            None => root_name(skeleton, str::eq_ignore_ascii_case),
        };
        let children: Vec<usize> = (0..skeleton.len())
            .filter(|child| skeleton.parent(*child) == bone)
            .collect();
        pending.extend(children.iter().rev().map(|child| (Some(*child), depth + 1)));
        joints.push(Joint {
            name: names.claim(&name),
            slot: bone.map_or(0, |bone| bone + 1),
            depth,
            is_leaf: children.is_empty(),
            offset: (rest.translation - parent_rest.translation) * scale,
            rest_rotation: rest.rotation,
            parent_rest_rotation: parent_rest.rotation,
            has_position_channels: bone.is_none(),
            euler: ContinuousEuler::new(EulerRot::ZXY),
        });
    }
    joints
}

fn write_hierarchy(joints: &[Joint], scale: f32, file: &mut dyn Write) -> Outcome<()> {
    writeln!(file, "HIERARCHY")?;
    for (index, joint) in joints.iter().enumerate() {
        let indent = "\t".repeat(joint.depth);
        let keyword = if joint.depth == 0 { "ROOT" } else { "JOINT" };
        let channels = if joint.has_position_channels {
            "6 Xposition Yposition Zposition"
        } else {
            "3"
        };
        let [x, y, z] = joint.offset.to_array();
        writeln!(file, "{indent}{keyword} {}\n{indent}{{", joint.name)?;
        writeln!(file, "{indent}\tOFFSET {x:.6} {y:.6} {z:.6}")?;
        writeln!(
            file,
            "{indent}\tCHANNELS {channels} Zrotation Xrotation Yrotation"
        )?;
        if joint.is_leaf {
            let tip_length = (joint.offset.length() * 0.3).max(0.02 * scale);
            let [x, y, z] = (joint.offset.normalize_or(Vec3A::Y) * tip_length).to_array();
            writeln!(file, "{indent}\tEnd Site\n{indent}\t{{")?;
            writeln!(
                file,
                "{indent}\t\tOFFSET {x:.6} {y:.6} {z:.6}\n{indent}\t}}"
            )?;
        }
        let next_depth = joints.get(index + 1).map_or(0, |next| next.depth);
        for closed_depth in (next_depth..=joint.depth).rev() {
            writeln!(file, "{}}}", "\t".repeat(closed_depth))?;
        }
    }
    Ok(())
}

fn write_motion(joints: &mut [Joint], baker: &mut Baker, file: &mut dyn Write) -> Outcome<()> {
    let frames = baker.frames;
    writeln!(
        file,
        "MOTION\nFrames: {}\nFrame Time: {:.8}",
        frames.count,
        1.0 / f64::from(frames.rate)
    )?;
    let mut line = Vec::new();
    for time in frames.times() {
        let locals = baker.locals_at(time)?;
        line.clear();
        for joint in joints.iter_mut() {
            let transform = joint.transform(locals);
            if joint.has_position_channels {
                let [x, y, z] = transform.translation.to_array();
                write!(line, "{x:.6} {y:.6} {z:.6} ")?;
            }
            let [about_z, about_x, about_y] = joint
                .euler
                .angles(transform.rotation)
                .to_array()
                .map(f64::to_degrees);
            write!(line, "{about_z:.4} {about_x:.4} {about_y:.4} ")?;
        }
        file.write_all(line.trim_ascii_end())?;
        writeln!(file)?;
    }
    Ok(())
}
