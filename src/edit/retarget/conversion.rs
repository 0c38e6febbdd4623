//! Retargets a whole motion, or refuses it.

use std::sync::Arc;

use super::alignment::{Alignment, top_pair};
use super::losses::{Activity, extra_bones_loss, losses};
use super::matching::Matching;
use super::poses::Transfer;
use super::root::{SourceRoot, put_under_waist};
use crate::anim::{Figure, Motion, Pose, Skeleton};
use crate::edit::sampled::{SampledMotion, SamplingError, as_authored, fox_frames, require_room};
use crate::formats::limits;
use crate::formats::text::some_of;

/// A source must have half of the driven bones, or this share of their length, as a human without
/// fingers has.
const LEAST_SHARED_LENGTH: f32 = 0.7;
/// Rest poses that are less alike than this are of different creatures.
const LEAST_LIKENESS: f32 = 0.75;

/// A motion on the figure that it was carried over to.
#[derive(Debug, Clone)]
pub struct Retargeted {
    pub sampled: SampledMotion,
    /// What could not be carried over, as sentences with no capital and no full stop.
    pub losses: Vec<String>,
    /// The one of `losses` that names the moving bones which the target lacks, if there are any.
    pub extra_bones_loss: Option<String>,
}

/// Why a motion cannot be carried over. The caller adds its name.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum RetargetError {
    #[error("there is no skeleton to put it on. Open the archive's model too")]
    NoSkeleton,
    #[error(
        "it has only {shared} of the {wanted} bones that the archive's clips move, and lacks \
         {missing}. Animate a skeleton that was exported from this archive, or give the bones \
         those names"
    )]
    TooFewBones {
        shared: usize,
        wanted: usize,
        missing: String,
    },
    #[error(
        "its bones have the right names, but at rest they are of another shape, as another \
         creature's would be. Animate a skeleton that was exported from this archive"
    )]
    OtherShape,
    #[error("it is {0} frames long, past the limit of {limit}", limit = limits::FRAMES.most)]
    TooLong(u32),
    #[error(transparent)]
    Sampling(#[from] SamplingError),
    #[error("its bones are far too large or too far away")]
    OutOfRange,
}

/// Poses `target` as `source` is on each frame at the Fox rate.
///
/// A source of another rate is stretched by under half a frame, so that its end falls on one.
pub fn retarget(source: &dyn Motion, target: &Arc<Figure>) -> Result<Retargeted, RetargetError> {
    let last_frame = fox_frames(source);
    if limits::FRAMES.check(last_frame).is_err() {
        return Err(RetargetError::TooLong(last_frame));
    }
    require_room(target, last_frame)?;
    let skeleton = &source.figure().skeleton;
    let matching = Matching::new(skeleton, target);
    require_enough_bones(&matching, &target.skeleton)?;
    let waist = top_pair(&target.skeleton, &matching).ok_or(RetargetError::NoSkeleton)?;
    let transfer = Transfer {
        source: skeleton,
        target: &target.skeleton,
        alignment: Alignment::new(skeleton, &target.skeleton, &matching),
        matching,
        root: SourceRoot::of(source, waist.source),
    };
    if transfer.alignment.likeness < LEAST_LIKENESS {
        return Err(RetargetError::OtherShape);
    }

    let options = as_authored();
    let mut pose = Pose::default();
    let mut activity = Activity::new(skeleton);
    let mut frames = Vec::new();
    for frame in 0..=last_frame {
        let time = f64::from(source.end()) * f64::from(frame) / f64::from(last_frame);
        pose.solve(source, time as f32, &options);
        activity.add(skeleton, &pose);
        let converted = transfer.pose(&pose);
        for placed in converted.bones.iter().chain([&converted.root]) {
            let is_near = placed
                .translation
                .to_array()
                .into_iter()
                .all(limits::is_sane);
            if !is_near || !placed.rotation.is_finite() {
                return Err(RetargetError::OutOfRange);
            }
        }
        frames.push(converted);
    }
    if transfer.root == SourceRoot::Missing {
        put_under_waist(&mut frames, waist.target);
    }
    Ok(Retargeted {
        sampled: SampledMotion {
            figure: target.clone(),
            frames,
        },
        losses: losses(&transfer, &activity),
        extra_bones_loss: extra_bones_loss(&transfer, &activity),
    })
}

/// Whether [`retarget`] would take a motion of `source`, as far as the bones tell.
pub fn suits(source: &Skeleton, target: &Figure) -> bool {
    let matching = Matching::new(source, target);
    require_enough_bones(&matching, &target.skeleton).is_ok()
        && top_pair(&target.skeleton, &matching).is_some()
        && Alignment::new(source, &target.skeleton, &matching).likeness >= LEAST_LIKENESS
}

fn require_enough_bones(matching: &Matching, target: &Skeleton) -> Result<(), RetargetError> {
    let shared = matching.driven_pairs().count();
    let missing = matching.missing(target);
    let wanted = shared + missing.len();
    if 2 * shared >= wanted || matching.shared_length(target) >= LEAST_SHARED_LENGTH {
        return Ok(());
    }
    Err(RetargetError::TooFewBones {
        shared,
        wanted,
        missing: some_of(&missing),
    })
}
