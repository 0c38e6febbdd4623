//! Tells a clip that comes back from another tool as it left.

use super::difference::Difference;
use super::losses::VISIBLE;
use crate::anim::{BoundClip, Motion};
use crate::edit::reshape::FrameMap;
use crate::edit::sampled::{SampledMotion, SamplingError, fox_frames};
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
