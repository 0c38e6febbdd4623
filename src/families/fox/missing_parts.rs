//! Notices the parts that a human model leaves to others. The player's body has no head, say.

use std::collections::HashSet;

use crate::anim::{BoneIndex, Mesh, Skeleton};

/// A bone counts as covered if it carries at least this share of some vertex.
const LEAST_WEIGHT: f32 = 0.5;

/// A head ends further above its bone than this, in metres. A collar, which the bone also moves,
/// does not.
const LEAST_HEAD_HEIGHT: f32 = 0.1;

/// The crown of a head starts less far ahead of its bone than this, in metres. Eyes, which some
/// bodies bring with them, are further ahead.
const FOREMOST_CROWN: f32 = 0.03;

/// An upright figure has its head at least this far above its root, in metres. Small animals share
/// the names of human bones, and have much smaller heads.
const LEAST_TORSO_HEIGHT: f32 = 0.4;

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
    if !missing.contains(&"head") && ends_at_neck(skeleton, human.head, meshes) {
        missing.insert(0, "head");
    }
    missing
}

fn ends_at_neck(skeleton: &Skeleton, head_hash: u32, meshes: &[Mesh]) -> bool {
    let Some(head) = skeleton.find(head_hash) else {
        return false;
    };
    let height_of = |bone: BoneIndex| skeleton.model_space(bone).translation.y;
    let root_height = skeleton.indices().next().map(height_of).unwrap_or_default();
    if height_of(head) - root_height < LEAST_TORSO_HEIGHT {
        return false;
    }
    for mesh in meshes {
        let Some(joint) = mesh.joints.iter().find(|joint| joint.bone == Some(head)) else {
            continue;
        };
        for vertex in &mesh.vertices {
            let from_head = joint.inverse_bind.transform_point3(vertex.position);
            if from_head.y >= LEAST_HEAD_HEIGHT && from_head.z < FOREMOST_CROWN {
                return false;
            }
        }
    }
    true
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

#[cfg(test)]
mod tests {
    use crate::fixtures::scenes::first_clip;
    use crate::fixtures::{open_sound, sample};

    fn missing_parts_of(model: &str) -> Vec<&'static str> {
        let library = open_sound(&[sample("fox/Hostage2_layers.mtar"), sample(model)]);
        library.load_meshes(&first_clip(&library)).missing_parts
    }

    #[test]
    #[ignore = "needs the samples"]
    fn a_hedgehog_has_a_head() {
        let library = open_sound(&[sample("install/MGS_TPP")]);
        let mut clips = library.clips();
        let entry = clips
            .find(|entry| entry.source.stem() == "TppRat_layers")
            .unwrap();
        let meshes = library.load_meshes(&library.resolve(entry).unwrap());
        assert!(!meshes.meshes.is_empty());
        assert!(!meshes.missing_parts.contains(&"head"));
    }

    #[test]
    #[ignore = "needs the samples"]
    fn neither_a_collar_nor_eyes_are_a_head() {
        assert_eq!(
            missing_parts_of("fox/sna0_main0_def.fmdl"),
            ["head", "left hand"]
        );
        assert!(missing_parts_of("fox/ddr0_main0_def.fmdl").contains(&"head"));
        assert!(!missing_parts_of("fox/dds0_main0_def.fmdl").contains(&"head"));
        assert!(!missing_parts_of("fox/qui0_main0_def.fmdl").contains(&"head"));
    }
}
