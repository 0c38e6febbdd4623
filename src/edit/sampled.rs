//! A motion as a pose on each whole frame, which is what the encoder takes.

use std::sync::Arc;

use super::reshape::FrameMap;
use crate::anim::{
    BoneIndex, Figure, Goal, Motion, PerBone, Pose, PoseOptions, RootMode, Transform,
};
use crate::progress::Progress;

/// The frames a second of an MGSV clip.
pub const FOX_RATE: f32 = 300_000.0 / 1001.0 / 5.0;
/// Every pose is held at once, so frames times bones may be this many at most.
const MOST_POSED_BONES: usize = 8_000_000;

/// The user stopped the work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("it was cancelled")]
pub struct Cancelled;

/// Why a motion was not sampled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum SamplingError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("it would be too long for a model of {bones} bones: keep it to {most_frames} frames")]
    TooLong { bones: usize, most_frames: usize },
}

/// The pose on one frame.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SampledPose {
    /// Where the root is in clip space.
    pub root: Transform,
    /// Every bone of the figure, in root space.
    pub bones: PerBone<Transform>,
    /// What the IK limbs were asked to do. A motion that has no rig leaves it empty.
    pub goals: Vec<Goal>,
}

/// The poses of a motion on frames 0 to its last, at [`FOX_RATE`].
#[derive(Debug, Clone)]
pub struct SampledMotion {
    pub figure: Arc<Figure>,
    /// There are two or more.
    pub frames: Vec<SampledPose>,
}

/// The last frame of `motion` at [`FOX_RATE`], which is what its [`FrameMap`] is made for.
pub fn fox_frames(motion: &dyn Motion) -> u32 {
    ((motion.end() * FOX_RATE).round() as u32).max(1)
}

/// Refuses a length at which the poses of `figure` would take too much memory.
pub fn require_room(figure: &Figure, frames: u32) -> Result<(), SamplingError> {
    let bones = figure.skeleton.len();
    let most_frames = MOST_POSED_BONES / bones.max(1);
    if frames as usize > most_frames {
        return Err(SamplingError::TooLong { bones, most_frames });
    }
    Ok(())
}

impl SampledPose {
    /// How far beyond its reach the target was of the limb whose knee or elbow is `bone`.
    pub fn shortfall(&self, bone: BoneIndex) -> f32 {
        match self.goals.iter().find(|goal| goal.bone == bone) {
            Some(goal) => goal.shortfall,
            None => 0.0,
        }
    }
}

impl SampledMotion {
    /// Poses `motion` on each new frame of `map`.
    ///
    /// The map's old frames are spread over the whole motion. So a motion of another rate is
    /// stretched by under half a frame, and a loop still ends as it starts.
    pub fn of(
        motion: &dyn Motion,
        map: &FrameMap,
        progress: &Progress,
    ) -> Result<Self, SamplingError> {
        require_room(motion.figure(), map.new_frames())?;
        let seconds_per_frame = f64::from(motion.end()) / f64::from(map.old_frames());
        let time_of = |frame: u32| (f64::from(map.old_frame(frame)) * seconds_per_frame) as f32;
        let options = PoseOptions {
            mirror: map.mirrors(),
            ..as_authored()
        };
        let times = (0..=map.new_frames()).map(time_of);
        Ok(Self::solve(motion, times, &options, progress)?)
    }

    /// Poses `motion` as it is, with a frame for each of `times`.
    pub fn at_times(
        motion: &dyn Motion,
        times: impl Iterator<Item = f32>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        Self::solve(motion, times, &as_authored(), progress)
    }

    fn solve(
        motion: &dyn Motion,
        times: impl Iterator<Item = f32>,
        options: &PoseOptions,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut pose = Pose::default();
        let mut frames = Vec::new();
        for time in times {
            if progress.is_cancelled() {
                return Err(Cancelled);
            }
            pose.solve(motion, time, options);
            frames.push(SampledPose {
                root: pose.root,
                bones: pose.bones.clone(),
                goals: pose.goals.clone(),
            });
        }
        Ok(Self {
            figure: motion.figure().clone(),
            frames,
        })
    }

    /// Makes every bone that the rig does not drive follow its parent.
    pub fn rest_loose_bones(&mut self) {
        for pose in &mut self.frames {
            for (index, bone) in self.figure.skeleton.parents_first() {
                if let Some(parent) = bone.parent
                    && self.figure.is_loose(index)
                {
                    pose.bones[index] = pose.bones[parent] * bone.rest;
                }
            }
        }
    }

    pub fn last_frame(&self) -> u32 {
        self.frames.len().saturating_sub(1) as u32
    }
}

/// The options that leave the root where the motion has it.
pub fn as_authored() -> PoseOptions {
    PoseOptions {
        root: RootMode::Authored,
        ..PoseOptions::default()
    }
}
