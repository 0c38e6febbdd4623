//! How far a written clip is from its source.

use std::fmt;

use super::difference::Difference;
use super::plan::Plan;
use crate::anim::{BoneIndex, Skeleton};
use crate::edit::sampled::SampledPose;

/// Every bone of a motion that the rig can hold is written to within this.
pub const PROMISED: Difference = Difference {
    distance: 0.002,
    angle: 0.5,
};
const PROMISED_FOR_ROOT: Difference = Difference {
    distance: 0.001,
    angle: 0.5,
};
pub const MILLIMETRES_PER_METRE: f32 = 1000.0;

/// The largest differences between a source and the written streams, solved again.
///
/// They are over all whole frames and all bones that the curves drive, in root space.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Accuracy {
    /// Its amount is in metres.
    pub distance: Worst,
    /// Its amount is in degrees.
    pub angle: Worst,
    /// The most that the root is out of place in clip space, in metres.
    pub root_distance: f32,
    /// The most that the root is turned, in degrees.
    pub root_angle: f32,
    /// What the source does that the rig cannot hold, each as a sentence.
    pub losses: Vec<String>,
}

/// The largest difference of one kind, and where it is.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Worst {
    pub amount: f32,
    /// The bone's name. It is empty if there is no difference at all.
    pub bone: String,
    pub frame: u32,
}

impl Worst {
    fn note(&mut self, amount: f32, skeleton: &Skeleton, bone: BoneIndex, frame: usize) {
        if amount > self.amount {
            *self = Self {
                amount,
                bone: skeleton.name(bone).into(),
                frame: frame as u32,
            };
        }
    }

    fn write_place(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.bone.is_empty() {
            return Ok(());
        }
        write!(formatter, " ({}, frame {})", self.bone, self.frame)
    }
}

impl Accuracy {
    /// Compares the poses of the source with those that were `written`. It leaves out the losses.
    pub(super) fn measure(
        source: &[SampledPose],
        written: &[SampledPose],
        plan: &Plan,
        skeleton: &Skeleton,
    ) -> Self {
        let mut driven: Vec<BoneIndex> = skeleton.indices().collect();
        driven.retain(|bone| plan.freedoms[*bone].is_driven());
        let mut accuracy = Self::default();
        for (frame, (source, written)) in source.iter().zip(written).enumerate() {
            let root = Difference::between(source.root, written.root);
            accuracy.root_distance = accuracy.root_distance.max(root.distance);
            accuracy.root_angle = accuracy.root_angle.max(root.angle);
            for &bone in &driven {
                let Difference { distance, angle } =
                    Difference::between(source.bones[bone], written.bones[bone]);
                accuracy.distance.note(distance, skeleton, bone, frame);
                accuracy.angle.note(angle, skeleton, bone, frame);
            }
        }
        accuracy
    }

    /// Whether every bone is within 2 mm and 0.5 degrees, and the root within 1 mm.
    pub fn is_faithful(&self) -> bool {
        self.share_of_promise() <= 1.0
    }

    /// The largest of its differences, each as a share of what is promised.
    pub(super) fn share_of_promise(&self) -> f32 {
        let bones = Difference {
            distance: self.distance.amount,
            angle: self.angle.amount,
        };
        let root_share = self.root().share_of(PROMISED_FOR_ROOT);
        bones.share_of(PROMISED).max(root_share)
    }

    /// Whether the root strays further than is promised.
    pub(super) fn loses_root(&self) -> bool {
        self.root().exceeds(PROMISED_FOR_ROOT)
    }

    fn root(&self) -> Difference {
        Difference {
            distance: self.root_distance,
            angle: self.root_angle,
        }
    }
}

/// It reads like "1.2 mm (SKL_012_LFARM, frame 40) and 0.21° (SKL_031_LLEG, frame 7)".
impl fmt::Display for Accuracy {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let millimetres = self.distance.amount * MILLIMETRES_PER_METRE;
        write!(formatter, "{millimetres:.1} mm")?;
        self.distance.write_place(formatter)?;
        write!(formatter, " and {:.2}°", self.angle.amount)?;
        self.angle.write_place(formatter)
    }
}
