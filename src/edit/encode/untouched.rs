//! Tells the bones and figures of a file that an animator has left alone.

use super::difference::Difference;
use super::losses::VISIBLE;
use crate::anim::{BoneIndex, BoundClip, Motion, PerBone, Pose, Transform};
use crate::edit::reshape::FrameMap;
use crate::edit::sampled::{SampledMotion, SamplingError, as_authored, fox_frames};
use crate::progress::Progress;

/// A clip that is at rest at each of these shares of its length is taken to be so throughout.
const SAMPLED_PHASES: [f32; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Whether `clip` poses its figure at all.
pub fn leaves_rest(clip: &BoundClip) -> bool {
    let skeleton = &clip.figure.skeleton;
    for phase in SAMPLED_PHASES {
        let pose = Pose::of(clip, phase * clip.end(), &as_authored());
        for (index, bone) in skeleton.bones().iter_enumerated() {
            let local = skeleton.local_space(&pose.bones, index);
            if bone.parent.is_some() && Difference::between(local, bone.rest).exceeds(VISIBLE) {
                return true;
            }
        }
    }
    false
}

/// Puts at rest each help bone of `motion` that still moves as an export of `clip` has it, so that
/// it counts as no loss. `clip` is on the figure of `motion`.
///
/// An export keys help bones by their rules. Once an arm is raised, the rules ask for other keys,
/// although nobody has touched those bones.
pub fn rest_exported_help_bones(
    motion: &mut SampledMotion,
    clip: &BoundClip,
    progress: &Progress,
) -> Result<(), SamplingError> {
    let frames = fox_frames(clip);
    let Ok(map) = FrameMap::retiming(frames, frames) else {
        return Ok(());
    };
    let exported = SampledMotion::of(clip, &map, progress)?;
    let figure = motion.figure.clone();
    let skeleton = &figure.skeleton;
    let mut is_untouched = PerBone::from(vec![false; skeleton.len()]);
    for bone in skeleton.indices() {
        is_untouched[bone] = figure.is_help_bone(bone)
            && stays_on(&locals_of(motion, bone), &locals_of(&exported, bone));
    }
    for pose in &mut motion.frames {
        let given = pose.bones.clone();
        let mut is_moved = is_untouched.clone();
        for (index, bone) in skeleton.parents_first() {
            let Some(parent) = bone.parent else {
                continue;
            };
            is_moved[index] |= is_moved[parent] && figure.is_loose(index);
            let mut local = skeleton.local_space(&given, index);
            if is_untouched[index] {
                local.rotation = bone.rest.rotation;
                local.translation = bone.rest.translation;
            }
            if is_moved[index] {
                pose.bones[index] = pose.bones[parent] * local;
            }
        }
    }
    Ok(())
}

/// Where `bone` is on each frame, relative to its parent.
fn locals_of(motion: &SampledMotion, bone: BoneIndex) -> Vec<Transform> {
    let skeleton = &motion.figure.skeleton;
    let poses = motion.frames.iter();
    poses
        .map(|pose| skeleton.local_space(&pose.bones, bone))
        .collect()
}

/// Whether each of `given` is among `exported`, on whichever frame: the clip may have been cut or
/// retimed. Each search goes on from the last find, and so is short.
fn stays_on(given: &[Transform], exported: &[Transform]) -> bool {
    let mut last_find = 0;
    for local in given {
        let mut frames = (last_find..exported.len()).chain((0..last_find).rev());
        let is_same =
            |frame: &usize| !Difference::between(*local, exported[*frame]).exceeds(VISIBLE);
        match frames.find(is_same) {
            Some(frame) => last_find = frame,
            None => return false,
        }
    }
    true
}
