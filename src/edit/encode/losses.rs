//! Says in words what a source does that the written clip cannot, and what may play badly.

use std::collections::{BTreeMap, BTreeSet};

use super::accuracy::{MILLIMETRES_PER_METRE, PROMISED};
use super::difference::Difference;
use super::plan::{Plan, change_from_rest};
use crate::anim::{BoneIndex, Figure, Skeleton, Transform};
use crate::edit::sampled::SampledPose;
use crate::formats::text::some_of;

/// A bone whose scale is this near 1 is not scaled.
const SCALE_TOLERANCE: f32 = 0.002;
/// A bone that is this near its rest offset has not moved.
const OFFSET_TOLERANCE: f32 = 0.001;
/// A difference of more than this can be seen.
const VISIBLE: Difference = Difference {
    distance: 0.005,
    angle: 2.0,
};

/// A way in which a bone of the source does what its curves cannot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Loss {
    Scale,
    Move,
    OffHinge,
    NoCurve,
    HelpBone,
}

impl Loss {
    fn sentence(self, bones: &str) -> String {
        match self {
            Self::Scale => {
                format!("A Fox clip cannot scale a bone, so the scale of {bones} is lost.")
            }
            Self::Move => format!(
                "The rig keeps {bones} at a fixed place on the bone above, so moving away from \
                 it is lost."
            ),
            Self::OffHinge => format!(
                "The rig bends a knee or an elbow one way about one axis, so any twist or other \
                 bend of {bones} is lost. Twist the hand or the foot instead."
            ),
            Self::NoCurve => {
                format!("The archive's clips have no curve for {bones}, so that motion is lost.")
            }
            Self::HelpBone => format!(
                "The game moves help bones by itself, so the motion given to {bones} is ignored."
            ),
        }
    }
}

/// What `bones` do in the `source` poses that the `written` ones lack, each as a sentence.
pub fn losses(
    source: &[SampledPose],
    written: &[SampledPose],
    bones: &[BoneIndex],
    plan: &Plan,
    figure: &Figure,
) -> Vec<String> {
    let mut bones_by_loss: BTreeMap<Loss, BTreeSet<BoneIndex>> = BTreeMap::new();
    for (pose, written) in source.iter().zip(written) {
        for &bone in bones {
            if let Some(loss) = loss_of(bone, pose, written, plan, figure) {
                bones_by_loss.entry(loss).or_default().insert(bone);
            }
        }
    }
    bones_by_loss
        .into_iter()
        .map(|(loss, bones)| loss.sentence(&list_of(&bones, &figure.skeleton)))
        .collect()
}

/// What is lost of `bone` on one frame. A bone that is only carried astray by its parent has none.
fn loss_of(
    bone: BoneIndex,
    pose: &SampledPose,
    written: &SampledPose,
    plan: &Plan,
    figure: &Figure,
) -> Option<Loss> {
    let skeleton = &figure.skeleton;
    let parent_scale = match skeleton.parent(bone) {
        Some(parent) => pose.bones[parent].scale,
        None => 1.0,
    };
    if (pose.bones[bone].scale / parent_scale - 1.0).abs() > SCALE_TOLERANCE {
        return Some(Loss::Scale);
    }
    let difference = Difference::between(pose.bones[bone], written.bones[bone]);
    if !difference.exceeds(PROMISED) {
        return None;
    }

    let freedom = plan.freedoms[bone];
    let change = change_from_rest(skeleton, &pose.bones, bone);
    let from_rest = Difference::between(change, Transform::IDENTITY);
    let is_scaled = (parent_scale - 1.0).abs() > SCALE_TOLERANCE;
    let loses_move = !freedom.moves && !is_scaled && from_rest.distance > OFFSET_TOLERANCE;
    let loses_turn = !freedom.turns && from_rest.angle > PROMISED.angle;
    if figure.is_help_bone(bone) {
        let by_rule = change_from_rest(skeleton, &written.bones, bone);
        let breaks_rule = Difference::between(change, by_rule).exceeds(VISIBLE);
        if (loses_move || loses_turn) && breaks_rule {
            return Some(Loss::HelpBone);
        }
        None
    } else if loses_turn || (loses_move && !freedom.is_driven()) {
        Some(Loss::NoCurve)
    } else if loses_move {
        Some(Loss::Move)
    } else if freedom.is_in_limb && !is_scaled && difference.angle > PROMISED.angle {
        Some(Loss::OffHinge)
    } else {
        None
    }
}

fn list_of(bones: &BTreeSet<BoneIndex>, skeleton: &Skeleton) -> String {
    let names: Vec<String> = bones
        .iter()
        .map(|bone| skeleton.name(*bone).into())
        .collect();
    some_of(&names)
}

/// The warning for a clip that loops, if the last of its `poses` does not repeat the first.
pub fn loop_warning(poses: &[SampledPose], plan: &Plan, skeleton: &Skeleton) -> Option<String> {
    let first = poses.first()?;
    let last = poses.last()?;
    let jump = |bone: BoneIndex| Difference::between(first.bones[bone], last.bones[bone]);
    let share = |bone: BoneIndex| jump(bone).share_of(VISIBLE);
    let worst_bone = skeleton
        .indices()
        .filter(|bone| plan.freedoms[*bone].is_driven())
        .max_by(|a, b| share(*a).total_cmp(&share(*b)))?;
    let worst = jump(worst_bone);
    if !worst.exceeds(VISIBLE) {
        return None;
    }
    Some(format!(
        "The clip loops, but its last frame is not its first: {} jumps by {:.0} mm and {:.1}° \
         each time round. End the motion in the pose that it starts in.",
        skeleton.name(worst_bone),
        worst.distance * MILLIMETRES_PER_METRE,
        worst.angle
    ))
}
