//! Tells a clip that comes back from another tool as it left.

use super::accuracy::PROMISED;
use super::difference::Difference;
use super::losses::{SCALE_TOLERANCE, VISIBLE};
use crate::anim::{BoundClip, Motion};
use crate::edit::reshape::FrameMap;
use crate::edit::sampled::{SampledMotion, SampledPose, SamplingError, fox_frames};
use crate::formats::text::some_of;
use crate::progress::Progress;

/// Whether `motion`, which is on the figure of `clip`, shows the rig's bones as `clip` does.
pub fn repeats(
    motion: &SampledMotion,
    clip: &BoundClip,
    progress: &Progress,
) -> Result<bool, SamplingError> {
    let frames = fox_frames(clip);
    let Ok(map) = FrameMap::retiming(frames, motion.last_frame()) else {
        return Ok(false);
    };
    let figure = clip.figure();
    let own = SampledMotion::of(clip, &map, progress)?;
    for (pose, own) in motion.frames.iter().zip(&own.frames) {
        for bone in figure.skeleton.indices() {
            let difference = Difference::between(pose.bones[bone], own.bones[bone]);
            if !figure.is_loose(bone) && difference.exceeds(VISIBLE) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Says which bones outside the rig leave their rest in a `motion` that [`repeats`] its clip, if
/// any do.
pub fn loose_bones_note(motion: &SampledMotion) -> Option<String> {
    let figure = &motion.figure;
    let mut names = Vec::new();
    for (index, bone) in figure.skeleton.bones().iter_enumerated() {
        let Some(parent) = bone.parent else {
            continue;
        };
        let leaves_rest = |pose: &SampledPose| {
            let posed = pose.bones[index];
            let at_rest = pose.bones[parent] * bone.rest;
            Difference::between(posed, at_rest).exceeds(PROMISED)
                || (posed.scale / at_rest.scale - 1.0).abs() > SCALE_TOLERANCE
        };
        if figure.is_loose(index) && motion.frames.iter().any(leaves_rest) {
            names.push(bone.name.clone());
        }
    }
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "The bones of the rig move as they did before. The rig does not drive {}, so any change \
         there is left out. That does no harm to help bones, which the game moves by itself. Open \
         the model with its .frdv to tell them apart.",
        some_of(&names)
    ))
}
