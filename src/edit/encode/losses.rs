//! Says in words what a source does that the written clip cannot, and what may play badly.

use std::collections::{BTreeMap, BTreeSet};

use super::accuracy::{MILLIMETRES_PER_METRE, PROMISED};
use super::difference::Difference;
use super::plan::{Plan, change_from_rest};
use crate::anim::{BoneIndex, Figure, Skeleton, Transform};
use crate::edit::sampled::SampledPose;
use crate::formats::text::some_of;

/// A bone whose scale is this near 1 is not scaled.
pub const SCALE_TOLERANCE: f32 = 0.002;
/// A bone that is this near its rest offset has not moved.
const OFFSET_TOLERANCE: f32 = 0.001;
/// A difference of more than this can be seen.
pub const VISIBLE: Difference = Difference {
    distance: 0.005,
    angle: 2.0,
};

/// A loop may jump this many times as far as the clip that it replaces, without a warning.
const JUMP_MARGIN: f32 = 1.1;

/// A way in which a bone of the source does what its curves cannot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Loss {
    Scale,
    Move,
    OffHinge,
    NoCurve,
    /// It is outside the rig, and no `.frdv` tells whether it is a help bone.
    MaybeHelpBone,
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
            Self::MaybeHelpBone => format!(
                "The rig does not drive {bones}, so that motion is left out. That does no harm to \
                 help bones, which the game moves by itself. Open the model with its .frdv to \
                 tell them apart."
            ),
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
        if lacks_help_bones(figure) && figure.is_loose(bone) {
            return Some(Loss::MaybeHelpBone);
        }
        Some(Loss::NoCurve)
    } else if loses_move {
        Some(Loss::Move)
    } else if freedom.is_in_limb && !is_scaled && difference.angle > PROMISED.angle {
        Some(Loss::OffHinge)
    } else {
        None
    }
}

/// Whether `figure` has a rig, and nothing tells which of its other bones the game moves.
pub fn lacks_help_bones(figure: &Figure) -> bool {
    figure.rig.is_some() && figure.help_bone_count() == 0
}

fn list_of(bones: &BTreeSet<BoneIndex>, skeleton: &Skeleton) -> String {
    let names: Vec<String> = bones
        .iter()
        .map(|bone| skeleton.name(*bone).into())
        .collect();
    some_of(&names)
}

/// How far a bone is, on the last frame, from where it was on the first.
struct Jump {
    bone: BoneIndex,
    difference: Difference,
}

fn worst_jump(poses: &[SampledPose], plan: &Plan, skeleton: &Skeleton) -> Option<Jump> {
    let first = poses.first()?;
    let last = poses.last()?;
    let jump = |bone: BoneIndex| Jump {
        bone,
        difference: Difference::between(first.bones[bone], last.bones[bone]),
    };
    let share = |jump: &Jump| jump.difference.share_of(VISIBLE);
    skeleton
        .indices()
        .filter(|bone| plan.freedoms[*bone].is_driven())
        .map(jump)
        .max_by(|a, b| share(a).total_cmp(&share(b)))
}

/// The warning for a clip that loops, if the last of its `poses` does not repeat the first.
///
/// Some of the game's own loops jump, so there is none if the `replaced` poses jump as far.
pub fn loop_warning(
    poses: &[SampledPose],
    replaced: &[SampledPose],
    plan: &Plan,
    skeleton: &Skeleton,
) -> Option<String> {
    let Jump { bone, difference } = worst_jump(poses, plan, skeleton)?;
    if !difference.exceeds(VISIBLE) {
        return None;
    }
    if let Some(old) = worst_jump(replaced, plan, skeleton)
        && difference.share_of(VISIBLE) <= JUMP_MARGIN * old.difference.share_of(VISIBLE)
    {
        return None;
    }
    Some(format!(
        "The clip loops, but its last frame is not its first: {} jumps by {:.0} mm and {:.1}° \
         each time round. End the motion in the pose that it starts in.",
        skeleton.name(bone),
        difference.distance * MILLIMETRES_PER_METRE,
        difference.angle
    ))
}
