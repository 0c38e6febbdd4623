//! Mirrors a solved pose across x = 0.

use super::index::{BoneIndex, BoneSlice, PerBone};
use super::rig::{Drive, Rig, RigUnit};
use super::skeleton::Skeleton;
use super::transform::{Transform, mirror_vector};

/// How far two bones may be from each other's reflection and still pair up, as a share of their
/// distance from x = 0.
const SYMMETRY_TOLERANCE: f32 = 0.25;

/// For each bone, its counterpart on the other side, or else itself.
///
/// Bones are paired as the rig says, and the rest by where they lie at rest.
pub fn pair_bones(skeleton: &Skeleton, rig: Option<&Rig>) -> PerBone<BoneIndex> {
    let mut pairing = Pairing {
        skeleton,
        mates: vec![None; skeleton.len()].into(),
    };
    if let Some(rig) = rig {
        pairing.pair_by_rig(rig);
    }
    for (bone, _) in skeleton.parents_first() {
        if pairing.is_free(bone) {
            pairing.pair(bone, pairing.nearest_reflection(bone).unwrap_or(bone));
        }
    }
    skeleton
        .indices()
        .map(|bone| pairing.mates[bone].unwrap_or(bone))
        .collect()
}

/// The bones that have been paired so far.
struct Pairing<'a> {
    skeleton: &'a Skeleton,
    mates: PerBone<Option<BoneIndex>>,
}

impl Pairing<'_> {
    fn is_free(&self, bone: BoneIndex) -> bool {
        self.mates[bone].is_none()
    }

    fn pair(&mut self, a: BoneIndex, b: BoneIndex) {
        self.mates[a] = Some(b);
        self.mates[b] = Some(a);
    }

    fn pair_by_rig(&mut self, rig: &Rig) {
        for pair in &rig.mirror_pairs {
            let left_joints = joints_of(&rig.units[pair.left]);
            let right_joints = joints_of(&rig.units[pair.right]);
            for (left, right) in left_joints.zip(right_joints) {
                if let Some(left) = self.skeleton.find(rig.joints[left])
                    && let Some(right) = self.skeleton.find(rig.joints[right])
                    && self.is_free(left)
                    && self.is_free(right)
                {
                    self.pair(left, right);
                }
            }
        }
    }

    /// The free bone nearest the reflection of `bone`, among the children of its parent's mate.
    fn nearest_reflection(&self, bone: BoneIndex) -> Option<BoneIndex> {
        let skeleton = self.skeleton;
        let reflection = mirror_vector(skeleton.model_space(bone).translation);
        let parent = skeleton.parent(bone).and_then(|parent| self.mates[parent]);
        let gap = |other: BoneIndex| skeleton.model_space(other).translation.distance(reflection);
        skeleton
            .indices()
            .filter(|other| skeleton.parent(*other) == parent && self.is_free(*other))
            .filter(|other| gap(*other) < SYMMETRY_TOLERANCE * reflection.x.abs())
            .min_by(|a, b| gap(*a).total_cmp(&gap(*b)))
    }
}

fn joints_of(unit: &RigUnit) -> impl Iterator<Item = usize> {
    unit.drives.iter().flat_map(Drive::joints).copied()
}

/// Sets `mirrored` to the reflection of `pose`.
///
/// Each bone takes the reflection of how its mate has left the rest pose, and not of where its mate
/// is, so that gear on one side stays attached there.
pub fn mirror(
    skeleton: &Skeleton,
    mates: &BoneSlice<BoneIndex>,
    pose: &BoneSlice<Transform>,
    mirrored: &mut BoneSlice<Transform>,
) {
    let rest = skeleton.rest_pose();
    for (index, bone) in skeleton.parents_first() {
        let mate = mates[index];
        let mut local = unturned_local(skeleton, pose, mate);
        local.translation -= unturned_local(skeleton, rest, mate).translation;
        local = local.mirrored();
        local.translation += unturned_local(skeleton, rest, index).translation;
        let parent = unturned(skeleton, mirrored, bone.parent);
        let rest_rotation = Transform::turned(rest[index].rotation);
        mirrored[index] = (parent * local * rest_rotation).normalised();
    }
}

/// A bone of `pose` as it would be if the skeleton had no rest rotations.
pub fn unturned(
    skeleton: &Skeleton,
    pose: &BoneSlice<Transform>,
    bone: Option<BoneIndex>,
) -> Transform {
    let Some(bone) = bone else {
        return Transform::IDENTITY;
    };
    pose[bone] * Transform::turned(skeleton.model_space(bone).rotation.conjugate())
}

/// An [`unturned`] bone, relative to its unturned parent.
fn unturned_local(skeleton: &Skeleton, pose: &BoneSlice<Transform>, bone: BoneIndex) -> Transform {
    let parent = unturned(skeleton, pose, skeleton.parent(bone));
    unturned(skeleton, pose, Some(bone)).relative_to(parent)
}
