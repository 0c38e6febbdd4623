//! Mirrors a solved pose across x = 0.

use glam::Vec3A;

use super::solve::{bone_or_root, set};
use super::{Drive, Rig, Skeleton, Transform};

/// How far two bones may be from each other's reflection and still pair up, as a share of their distance from x = 0.
const SYMMETRY_TOLERANCE: f32 = 0.25;

/// Pairs bones by the rig's mirror masks, and the rest by where they lie at rest.
pub fn pair_bones(skeleton: &Skeleton, rig: Option<&Rig>) -> Vec<usize> {
    let mut mates: Vec<Option<usize>> = vec![None; skeleton.len()];
    let pair = |mates: &mut [Option<usize>], a: usize, b: usize| {
        if mates.get(a) == Some(&None) && mates.get(b) == Some(&None) {
            set(mates, a, Some(b));
            set(mates, b, Some(a));
        }
    };
    for (rig, (left, right)) in rig
        .iter()
        .flat_map(|rig| rig.mirror_pairs().map(move |pair| (rig, pair)))
    {
        let bone = |joint: &usize| skeleton.find(*rig.joints.get(*joint)?);
        let [left, right] =
            [left, right].map(|unit| unit.drives.iter().flat_map(Drive::joints).map(bone));
        left.zip(right)
            .filter_map(|(left, right)| left.zip(right))
            .for_each(|(left, right)| pair(&mut mates, left, right));
    }
    for (index, bone) in skeleton.parents_first() {
        let image = skeleton.model_space(index).mirrored().translation;
        let parent = bone.parent.and_then(|parent| *mates.get(parent)?);
        let gap = |other: usize| skeleton.model_space(other).translation.distance(image);
        let candidates = (0..skeleton.len())
            .filter(|other| skeleton.parent(*other) == parent && mates.get(*other) == Some(&None));
        let nearest = candidates
            .filter(|other| gap(*other) < SYMMETRY_TOLERANCE * image.x.abs())
            .min_by(|a, b| gap(*a).total_cmp(&gap(*b)));
        pair(&mut mates, index, nearest.unwrap_or(index));
    }
    mates
        .into_iter()
        .enumerate()
        .map(|(bone, mate)| mate.unwrap_or(bone))
        .collect()
}

/// Gives each bone the reflection of how its mate left the rest pose, so that gear on one side stays attached there.
pub fn mirror(
    skeleton: &Skeleton,
    mates: &[usize],
    pose: &[Transform],
    mirrored: &mut [Transform],
) {
    // Bones as they would be in a skeleton without rest rotations.
    let unturned = |pose: &[Transform], bone: Option<usize>| {
        bone_or_root(pose, bone)
            * Transform::new(
                bone_or_root(skeleton.rest_pose(), bone)
                    .rotation
                    .conjugate(),
                Vec3A::ZERO,
            )
    };
    let local = |pose: &[Transform], bone: usize| {
        unturned(pose, Some(bone)).relative_to(unturned(pose, skeleton.parent(bone)))
    };
    for (index, bone) in skeleton.parents_first() {
        let mate = mates.get(index).copied().unwrap_or(index);
        let mut change = local(pose, mate);
        change.translation -= local(skeleton.rest_pose(), mate).translation;
        change = change.mirrored();
        change.translation += local(skeleton.rest_pose(), index).translation;
        let turned = Transform::new(skeleton.model_space(index).rotation, Vec3A::ZERO);
        set(
            mirrored,
            index,
            (unturned(mirrored, bone.parent) * change * turned).normalised(),
        );
    }
}
