//! Reads BVH and SMD.

use glam::{EulerRot, Quat, Vec3};

/// The words of `line` that are numbers.
pub fn numbers(line: &str) -> Vec<f32> {
    line.split_whitespace()
        .filter_map(|word| word.parse().ok())
        .collect()
}

/// The numbers of each frame of a BVH file.
pub fn bvh_frames(text: &str) -> Vec<Vec<f32>> {
    text.lines()
        .skip_while(|line| !line.starts_with("Frame Time"))
        .skip(1)
        .map(numbers)
        .collect()
}

/// A joint in model space.
#[derive(Debug)]
pub struct PlacedJoint {
    pub name: String,
    pub position: Vec3,
    pub rotation: Quat,
}

impl PlacedJoint {
    pub fn is_near(&self, other: &Self, tolerance: f32) -> bool {
        let is_turned_alike = self.rotation.abs_diff_eq(other.rotation, tolerance)
            || self.rotation.abs_diff_eq(-other.rotation, tolerance);
        is_turned_alike && self.position.abs_diff_eq(other.position, tolerance)
    }
}

pub fn smd_frame_count(text: &str) -> usize {
    text.matches("\ntime ").count()
}

/// Every node of an SMD file at `frame`.
pub fn smd_pose(text: &str, frame: usize) -> Vec<PlacedJoint> {
    let frame_title = format!("time {frame}");
    let nodes = text.lines().skip(2).take_while(|line| *line != "end");
    let rows = text.lines().skip_while(|line| *line != frame_title).skip(1);
    let mut joints: Vec<PlacedJoint> = Vec::new();
    for (node, row) in nodes.zip(rows) {
        let [_, x, y, z, about_x, about_y, about_z] = numbers(row)[..] else {
            panic!("{row} is no transform");
        };
        let mut joint = PlacedJoint {
            name: node.split('"').nth(1).unwrap().into(),
            position: Vec3::new(x, y, z),
            rotation: Quat::from_euler(EulerRot::ZYX, about_z, about_y, about_x),
        };
        let parent_number = numbers(node)[1];
        if parent_number >= 0.0 {
            let parent = &joints[parent_number as usize];
            joint.position = parent.position + parent.rotation * joint.position;
            joint.rotation = parent.rotation * joint.rotation;
        }
        joints.push(joint);
    }
    joints
}
