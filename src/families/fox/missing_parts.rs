//! Notices the parts that a human model leaves to others. The player's body has no head, say.

use std::collections::HashSet;

use crate::anim::{BoneIndex, Mesh, Skeleton};

/// A bone counts as covered if it carries at least this share of some vertex.
const LEAST_WEIGHT: f32 = 0.5;

/// Names the head and hands of a human `skeleton` that none of `meshes` covers.
pub fn missing_parts(skeleton: &Skeleton, meshes: &[Mesh]) -> Vec<&'static str> {
    let Some(human) = skeleton.humanoid() else {
        return Vec::new();
    };
    let covered = covered_bones(meshes);
    let [left_arm, right_arm] = human.arms;
    let parts = [
        ("head", human.head),
        ("left hand", left_arm.hand),
        ("right hand", right_arm.hand),
    ];
    let mut missing = Vec::new();
    for (name, hash) in parts {
        if let Some(top) = skeleton.find(hash)
            && !covered.contains(&top)
            && skeleton
                .descendants(top)
                .iter()
                .all(|bone| !covered.contains(bone))
        {
            missing.push(name);
        }
    }
    missing
}

fn covered_bones(meshes: &[Mesh]) -> HashSet<BoneIndex> {
    let mut covered = HashSet::new();
    for mesh in meshes {
        let mut covered_joints = HashSet::new();
        for vertex in &mesh.vertices {
            for (joint, weight) in vertex.joints.into_iter().zip(vertex.weights) {
                if weight >= LEAST_WEIGHT {
                    covered_joints.insert(usize::from(joint));
                }
            }
        }
        covered.extend(
            covered_joints
                .into_iter()
                .filter_map(|joint| mesh.joints.get(joint)?.bone),
        );
    }
    covered
}
