//! The joints of an export. They are numbered: first an added root, which carries the root motion,
//! then the skeleton's bones, then any motion points.

use crate::anim::{BoneIndex, Motion, Skeleton};

/// The number of the added root.
pub const ROOT_JOINT: usize = 0;

/// The joint that stands for `bone`. What belongs to no bone belongs to the root.
pub fn joint_of(bone: Option<BoneIndex>) -> usize {
    match bone {
        Some(bone) => 1 + bone.0,
        None => ROOT_JOINT,
    }
}

/// The name of the added root. It gives way to any bone whose name `is_same` as its own.
pub fn root_name(skeleton: &Skeleton, is_same: fn(&str, &str) -> bool) -> String {
    let is_taken = |name: &str| {
        let mut bones = skeleton.bones().iter();
        bones.any(|bone| is_same(&bone.name, name))
    };
    let mut name = String::from("Root");
    while is_taken(&name) {
        name += "Motion";
    }
    name
}

/// The joint that stands for a motion point.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct PointJoint {
    pub name: String,
    /// The bone that it hangs from. With none, it hangs from the root.
    pub parent: Option<BoneIndex>,
    /// How many earlier points of the clip have the same name and parent.
    repeat: usize,
}

/// A joint for each motion point of `motion`. No two of them are equal.
pub fn point_joints(motion: &dyn Motion) -> Vec<PointJoint> {
    let Some(bound) = motion.bound() else {
        return Vec::new();
    };
    let skeleton = &motion.figure().skeleton;
    let mut joints: Vec<PointJoint> = Vec::new();
    for point in &bound.clip.points {
        let name = bound.clip.tracks[point.track].name.clone();
        let parent = point.parent.and_then(|hash| skeleton.find(hash));
        let repeat = joints
            .iter()
            .filter(|other| other.parent == parent && other.name == name)
            .count();
        joints.push(PointJoint {
            name,
            parent,
            repeat,
        });
    }
    joints
}
