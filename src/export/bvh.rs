//! Biovision hierarchy.
//!
//! BVH has no rest rotations: at rest every joint has the axes of model space. A bone that has
//! such a rotation is therefore written by how far it has turned from rest.

use std::io::Write;

use glam::{EulerRot, Quat, Vec3A};

use super::bake::Baker;
use super::exporter::{Exporter, Item};
use super::joints::{joint_of, root_name};
use super::naming::UniqueNames;
use super::outcome::Outcome;
use super::rest_pose::RestPose;
use crate::anim::{BoneIndex, ContinuousEuler, Skeleton, Transform};

/// A joint that strays fewer metres than this from its offset gets no position channels.
const LEAST_MOVEMENT: f32 = 1e-5;
/// A leaf gets a tip that continues it by this share of its own length.
const TIP_SHARE: f32 = 0.3;
/// A tip is at least this many metres long.
const SHORTEST_TIP: f32 = 0.02;

/// Writes one animation as BVH.
pub struct Bvh;

/// A joint as the file declares it.
struct Joint {
    name: String,
    /// Its place among the baked transforms.
    number: usize,
    depth: usize,
    is_leaf: bool,
    /// Where it is from its parent at rest, in model space.
    offset: Vec3A,
    rest_rotation: Quat,
    parent_rest_rotation: Quat,
    has_position_channels: bool,
    euler: ContinuousEuler,
}

impl Joint {
    /// The joint's translation, in BVH's axes.
    fn translation(&self, locals: &[Transform]) -> Vec3A {
        self.parent_rest_rotation * locals[self.number].translation
    }

    /// The joint's rotation, in BVH's axes.
    fn rotation(&self, locals: &[Transform]) -> Quat {
        self.parent_rest_rotation * locals[self.number].rotation * self.rest_rotation.conjugate()
    }
}

impl Exporter for Bvh {
    fn add(&mut self, item: &mut Item, file: &mut dyn Write) -> Outcome<()> {
        let subject = item.skeletal_subject()?;
        let scale = item.job.options.scale;
        let mut baker = Baker::new(&subject, item)?;
        let mut joints = joints_depth_first(&baker.rest_pose);
        // The hierarchy comes first in the file, so this takes a pass of its own.
        find_moving_joints(&mut joints, &mut baker, scale)?;
        write_hierarchy(&joints, scale, file)?;
        write_motion(&mut joints, &mut baker, file)
    }
}

/// A bone whose joint is still to be made. No bone stands for the added root.
struct Pending {
    bone: Option<BoneIndex>,
    depth: usize,
    parent_rest: Transform,
}

/// The added root, then the bones in the order that the file nests them.
fn joints_depth_first(rest_pose: &RestPose) -> Vec<Joint> {
    let skeleton = &rest_pose.figure.skeleton;
    let mut names = UniqueNames::default();
    let mut joints = Vec::new();
    // A chain of bones can be too long for recursion.
    let mut stack = vec![Pending {
        bone: None,
        depth: 0,
        parent_rest: Transform::IDENTITY,
    }];
    while let Some(next) = stack.pop() {
        let rest = match next.bone {
            Some(bone) => Transform::at(rest_pose.lift) * skeleton.model_space(bone),
            None => Transform::IDENTITY,
        };
        let children = children_of(skeleton, next.bone);
        for child in children.iter().rev() {
            stack.push(Pending {
                bone: Some(*child),
                depth: next.depth + 1,
                parent_rest: rest,
            });
        }
        joints.push(Joint {
            name: names.claim(&joint_name(skeleton, next.bone)),
            number: joint_of(next.bone),
            depth: next.depth,
            is_leaf: children.is_empty(),
            offset: (rest.translation - next.parent_rest.translation) * rest_pose.scale,
            rest_rotation: rest.rotation,
            parent_rest_rotation: next.parent_rest.rotation,
            has_position_channels: next.bone.is_none(),
            euler: ContinuousEuler::new(EulerRot::ZXY),
        });
    }
    joints
}

fn children_of(skeleton: &Skeleton, parent: Option<BoneIndex>) -> Vec<BoneIndex> {
    skeleton
        .indices()
        .filter(|bone| skeleton.parent(*bone) == parent)
        .collect()
}

/// A name that BVH readers take as one word.
fn joint_name(skeleton: &Skeleton, bone: Option<BoneIndex>) -> String {
    let Some(bone) = bone else {
        return root_name(skeleton, str::eq_ignore_ascii_case);
    };
    let breaks_a_word = |letter: char| !letter.is_ascii_graphic() || "{}".contains(letter);
    skeleton.name(bone).trim().replace(breaks_a_word, "_")
}

/// Gives position channels to the joints that leave their offset at some frame.
fn find_moving_joints(joints: &mut [Joint], baker: &mut Baker, scale: f32) -> Outcome<()> {
    for time in baker.frames.times() {
        let locals = baker.locals_at(time)?;
        for joint in joints.iter_mut() {
            if joint.translation(locals).distance(joint.offset) > LEAST_MOVEMENT * scale {
                joint.has_position_channels = true;
            }
        }
    }
    Ok(())
}

fn write_hierarchy(joints: &[Joint], scale: f32, file: &mut dyn Write) -> Outcome<()> {
    writeln!(file, "HIERARCHY")?;
    for (index, joint) in joints.iter().enumerate() {
        open_joint(joint, file)?;
        if joint.is_leaf {
            write_tip(joint, scale, file)?;
        }
        let next_depth = match joints.get(index + 1) {
            Some(next) => next.depth,
            None => 0,
        };
        for closed_depth in (next_depth..=joint.depth).rev() {
            writeln!(file, "{}}}", "\t".repeat(closed_depth))?;
        }
    }
    Ok(())
}

/// Writes a joint's block up to where its children go.
fn open_joint(joint: &Joint, file: &mut dyn Write) -> Outcome<()> {
    let indent = "\t".repeat(joint.depth);
    let keyword = if joint.depth == 0 { "ROOT" } else { "JOINT" };
    let channels = if joint.has_position_channels {
        "6 Xposition Yposition Zposition Zrotation Xrotation Yrotation"
    } else {
        "3 Zrotation Xrotation Yrotation"
    };
    let [x, y, z] = joint.offset.to_array();
    writeln!(file, "{indent}{keyword} {}", joint.name)?;
    writeln!(file, "{indent}{{")?;
    writeln!(file, "{indent}\tOFFSET {x:.6} {y:.6} {z:.6}")?;
    writeln!(file, "{indent}\tCHANNELS {channels}")?;
    Ok(())
}

/// Writes the end site that gives a leaf its length.
fn write_tip(leaf: &Joint, scale: f32, file: &mut dyn Write) -> Outcome<()> {
    let indent = "\t".repeat(leaf.depth + 1);
    let length = (leaf.offset.length() * TIP_SHARE).max(SHORTEST_TIP * scale);
    let [x, y, z] = (leaf.offset.normalize_or(Vec3A::Y) * length).to_array();
    writeln!(file, "{indent}End Site")?;
    writeln!(file, "{indent}{{")?;
    writeln!(file, "{indent}\tOFFSET {x:.6} {y:.6} {z:.6}")?;
    writeln!(file, "{indent}}}")?;
    Ok(())
}

fn write_motion(joints: &mut [Joint], baker: &mut Baker, file: &mut dyn Write) -> Outcome<()> {
    let frames = baker.frames;
    writeln!(file, "MOTION")?;
    writeln!(file, "Frames: {}", frames.count)?;
    writeln!(file, "Frame Time: {:.8}", 1.0 / f64::from(frames.rate))?;
    let mut line = Vec::new();
    for time in frames.times() {
        let locals = baker.locals_at(time)?;
        line.clear();
        for joint in joints.iter_mut() {
            if joint.has_position_channels {
                let [x, y, z] = joint.translation(locals).to_array();
                write!(line, "{x:.6} {y:.6} {z:.6} ")?;
            }
            let angles = joint.euler.angles(joint.rotation(locals));
            let [about_z, about_x, about_y] = angles.to_array().map(f64::to_degrees);
            write!(line, "{about_z:.4} {about_x:.4} {about_y:.4} ")?;
        }
        file.write_all(line.trim_ascii_end())?;
        writeln!(file)?;
    }
    Ok(())
}
