//! Frames for the bones of a skeleton that point along its limbs, as animators' tools expect.

use glam::{Mat3A, Quat, Vec3A};

use crate::anim::{BoneIndex, Figure, PerBone, Skeleton};

/// Two joints that are fewer metres apart than this are in one place.
const LEAST_LENGTH: f32 = 1e-4;
/// A direction with more than this along z is too near the front or the back to take its roll
/// from there.
const MOSTLY_ALONG_Z: f32 = 0.8;

/// For each bone, the rotation in its own frame that brings +y to point along its limb.
pub fn turns_along_limbs(figure: &Figure) -> PerBone<Quat> {
    let skeleton = &figure.skeleton;
    let aims = aims(figure);
    let mut directions = PerBone::from(vec![Vec3A::Y; skeleton.len()]);
    let mut turns = PerBone::from(vec![Quat::IDENTITY; skeleton.len()]);
    for (index, bone) in skeleton.parents_first() {
        let rest = skeleton.model_space(index);
        let direction = match (aims[index], bone.parent) {
            (Some(aim), _) => direction_between(rest.translation, aim),
            // A bone with nothing to point at carries on from its parent.
            (None, Some(parent)) => direction_between(position(skeleton, parent), rest.translation),
            (None, None) => None,
        };
        if let Some(direction) = direction {
            directions[index] = direction;
        } else if let Some(parent) = bone.parent {
            directions[index] = directions[parent];
        }
        turns[index] = (rest.rotation.conjugate() * frame_along(directions[index])).normalize();
    }
    turns
}

/// The place in model space that each bone points at, if it has one.
fn aims(figure: &Figure) -> PerBone<Option<Vec3A>> {
    let skeleton = &figure.skeleton;
    let head = skeleton
        .humanoid()
        .and_then(|body| skeleton.find(body.head));
    let mut children = PerBone::from(vec![Vec::new(); skeleton.len()]);
    let mut aims = PerBone::from(vec![None; skeleton.len()]);
    // The far end of the longest branch below each bone.
    let mut tips: PerBone<Vec3A> = skeleton
        .indices()
        .map(|bone| position(skeleton, bone))
        .collect();
    for (index, bone) in skeleton.parents_first().rev() {
        if let Some(parent) = bone.parent {
            children[parent].push(index);
        }
        let own = position(skeleton, index);
        let below = &children[index];
        let Some(longest) = longest_branch(own, below.iter().copied(), &tips) else {
            continue;
        };
        // The children of a head are its face, which is no limb.
        if head != Some(index) {
            // A chest points at the neck, though the arms are longer.
            let unpaired = below.iter().copied();
            let unpaired = unpaired.filter(|child| !has_sibling_mate(figure, *child));
            aims[index] = match longest_branch(own, unpaired, &tips) {
                Some(child) if own.distance(position(skeleton, child)) < LEAST_LENGTH => {
                    aims[child]
                }
                Some(child) => Some(position(skeleton, child)),
                None => {
                    let mate = figure.mates()[longest];
                    Some(position(skeleton, longest).midpoint(position(skeleton, mate)))
                }
            };
        }
        tips[index] = tips[longest];
    }
    aims
}

/// The one of `children` whose branch ends farthest from `start`.
fn longest_branch(
    start: Vec3A,
    children: impl Iterator<Item = BoneIndex>,
    tips: &PerBone<Vec3A>,
) -> Option<BoneIndex> {
    let reach = |child: &BoneIndex| start.distance(tips[*child]);
    children.max_by(|one, other| reach(one).total_cmp(&reach(other)))
}

/// Whether `bone` is one of a left and right pair that hang from the same parent.
fn has_sibling_mate(figure: &Figure, bone: BoneIndex) -> bool {
    let mate = figure.mates()[bone];
    mate != bone && figure.skeleton.parent(mate) == figure.skeleton.parent(bone)
}

fn position(skeleton: &Skeleton, bone: BoneIndex) -> Vec3A {
    skeleton.model_space(bone).translation
}

fn direction_between(from: Vec3A, to: Vec3A) -> Option<Vec3A> {
    if from.distance(to) < LEAST_LENGTH {
        return None;
    }
    (to - from).try_normalize()
}

/// The frame whose +y is `direction`, and whose +z faces the front, or else up or down. Left and
/// right then mirror each other, and knees and elbows bend about x.
fn frame_along(direction: Vec3A) -> Quat {
    let facing = if direction.z.abs() > MOSTLY_ALONG_Z {
        Vec3A::Y * direction.z.signum()
    } else {
        Vec3A::Z
    };
    let across = direction.cross(facing).normalize();
    Quat::from_mat3a(&Mat3A::from_cols(
        across,
        direction,
        across.cross(direction),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::{Bone, Transform};

    /// Where +y of each bone points, in a skeleton of `(parent, offset)`.
    fn directions(bones: &[(Option<usize>, [f32; 3])]) -> Vec<Vec3A> {
        let bones = bones.iter().map(|(parent, offset)| {
            let rest = Transform::at(*offset);
            Bone::new(String::new(), None, parent.map(BoneIndex), rest)
        });
        let figure = Figure::new(Skeleton::new(bones.collect()).unwrap(), None);
        let turns = turns_along_limbs(&figure);
        turns.iter().map(|turn| *turn * Vec3A::Y).collect()
    }

    #[test]
    fn a_bone_points_down_its_longest_branch_and_a_leaf_carries_on() {
        let found = directions(&[
            (None, [0.2, 0.0, 0.0]),
            (Some(0), [0.0, 0.0, 0.4]),
            (Some(0), [0.3, 0.0, 0.0]),
            (Some(2), [0.0, -0.5, 0.0]),
        ]);
        let wanted = [Vec3A::X, Vec3A::Z, Vec3A::NEG_Y, Vec3A::NEG_Y];
        for (found, wanted) in found.into_iter().zip(wanted) {
            assert!(found.abs_diff_eq(wanted, 1e-5), "{found} is not {wanted}");
        }
    }

    #[test]
    fn a_bone_passes_over_a_pair_of_limbs_and_a_child_in_its_own_place() {
        let found = directions(&[
            (None, [0.0; 3]),
            (Some(0), [0.9, 0.1, 0.0]),
            (Some(0), [-0.9, 0.1, 0.0]),
            (Some(0), [0.0; 3]),
            (Some(3), [0.0, 0.0, 0.2]),
        ]);
        assert!(found[0].abs_diff_eq(Vec3A::Z, 1e-5), "{}", found[0]);
    }
}
