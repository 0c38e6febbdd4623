use crate::anim::{BoundClip, Pose, PoseOptions, RootMode};

/// A limb that misses its target by fewer metres than this reaches it.
const REACH_TOLERANCE: f32 = 0.005;

/// How well a clip suits its figure.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Fit {
    pub bones_driven: usize,
    pub curves_unused: usize,
    /// How many limbs fail to reach their target at some frame.
    pub limbs_short: usize,
    /// The most that any limb falls short by, in metres.
    pub worst_shortfall: f32,
    /// The first frame at which a bone has no finite place.
    pub first_broken_frame: Option<u32>,
}

impl Fit {
    /// Solves every whole frame of the clip.
    pub fn of(bound: &BoundClip) -> Self {
        let mut fit = Self {
            bones_driven: bound.driven_bones().count(),
            curves_unused: bound.unused_curves(),
            ..Self::default()
        };
        let timing = bound.clip.timing;
        let options = PoseOptions {
            root: RootMode::Authored,
            ..PoseOptions::default()
        };
        let mut pose = Pose::default();
        let mut worst_of_each_limb: Vec<f32> = Vec::new();
        for frame in 0..=timing.last_frame() {
            pose.solve(bound, timing.time_of(frame as f32), &options);
            if fit.first_broken_frame.is_none() && !pose.is_finite() {
                fit.first_broken_frame = Some(frame);
            }
            worst_of_each_limb.resize(pose.goals.len(), 0.0);
            for (worst, goal) in worst_of_each_limb.iter_mut().zip(&pose.goals) {
                *worst = worst.max(goal.shortfall);
            }
        }
        for shortfall in worst_of_each_limb {
            fit.worst_shortfall = fit.worst_shortfall.max(shortfall);
            if shortfall > REACH_TOLERANCE {
                fit.limbs_short += 1;
            }
        }
        fit
    }
}
