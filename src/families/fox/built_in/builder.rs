//! Puts a built-in figure together from tables.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use crate::anim::{
    Bone, BoneIndex, Drive, Humanoid, HumanoidArm, HumanoidLeg, Mask, Rig, RigParts, RigUnit,
    Skeleton, Transform, UpAxis,
};
use crate::families::fox::rig::conventions;
use crate::formats::fox::hash::str_code32;

/// A rig and its skeleton that need no file.
#[derive(Debug)]
pub struct BuiltIn {
    pub name: &'static str,
    pub rig: Arc<Rig>,
    pub skeleton: Arc<Skeleton>,
}

/// A mask, as a table states it. Units that it does not list have no weight.
pub struct MaskRow {
    name: &'static str,
    /// The units whose weight is 1.
    whole: &'static [usize],
    /// Other units, each with its weight.
    partial: &'static [(usize, f32)],
}

/// Collects a skeleton, and a rig whose joints are the skeleton's bones in the same order.
#[derive(Default)]
pub struct Builder {
    bones: Vec<Bone>,
    units: Vec<RigUnit>,
    segment_count: usize,
}

impl MaskRow {
    pub const fn new(name: &'static str, whole: &'static [usize]) -> Self {
        Self {
            name,
            whole,
            partial: &[],
        }
    }

    pub const fn and_partly(self, partial: &'static [(usize, f32)]) -> Self {
        Self { partial, ..self }
    }

    fn mask(&self, unit_count: usize) -> Mask {
        let mut weights = vec![0.0; unit_count];
        for &unit in self.whole {
            weights[unit] = 1.0;
        }
        for &(unit, weight) in self.partial {
            weights[unit] = weight;
        }
        Mask {
            name: self.name.into(),
            weights,
        }
    }
}

impl Builder {
    /// The number of the joint that the next bone will be.
    pub fn next_joint(&self) -> usize {
        self.bones.len()
    }

    /// The segment that the next unit will start at.
    pub fn next_segment(&self) -> usize {
        self.segment_count
    }

    pub fn add_bone(&mut self, name: String, parent: Option<usize>, offset: Vec3) {
        let hash = str_code32(&name);
        let rest = Transform::at(offset);
        let bone = Bone::new(name, Some(hash), parent.map(BoneIndex), rest);
        self.bones.push(bone);
    }

    pub fn add_unit(&mut self, segment_count: usize, drives: Vec<Drive>) {
        let first = self.segment_count;
        self.segment_count += segment_count;
        self.units.push(RigUnit {
            segments: first..self.segment_count,
            drives,
            label: None,
        });
    }

    /// Adds the unit of the root motion, which has a rotation and a position and drives no bone.
    pub fn add_root_unit(&mut self) {
        self.add_unit(2, Vec::new());
    }

    /// Adds a unit of one segment: the rotation of `joint` in root space.
    pub fn add_absolute_unit(&mut self, joint: usize) {
        let drive = Drive::absolute_rotation(joint, self.next_segment());
        self.add_unit(1, vec![drive]);
    }

    /// Adds a unit whose last segments are the local rotations of `joints`.
    pub fn add_local_unit(&mut self, unused_segments: usize, joints: Range<usize>) {
        let first_rotation = self.next_segment() + unused_segments;
        let mut drives = Vec::new();
        for (step, joint) in joints.enumerate() {
            drives.push(Drive::local_rotation(joint, first_rotation + step));
        }
        self.add_unit(unused_segments + drives.len(), drives);
    }

    /// The hash of the bone of `joint`.
    pub fn hash(&self, joint: usize) -> u32 {
        str_code32(&self.bones[joint].name)
    }

    /// The arm whose bones follow one another from the joint `shoulder` on.
    pub fn arm(&self, shoulder: usize) -> HumanoidArm {
        HumanoidArm {
            upper: self.hash(shoulder + 1),
            lower: self.hash(shoulder + 2),
            hand: self.hash(shoulder + 3),
        }
    }

    /// The leg whose bones follow one another from the joint `thigh` on, without a toe.
    pub fn leg(&self, thigh: usize) -> HumanoidLeg {
        HumanoidLeg {
            thigh: self.hash(thigh),
            shin: self.hash(thigh + 1),
            foot: self.hash(thigh + 2),
            toe: None,
        }
    }

    #[expect(clippy::expect_used, reason = "no file has a say in these tables")]
    pub fn finish(
        self,
        name: &'static str,
        rig_name: &str,
        masks: &[MaskRow],
        humanoid: Humanoid,
    ) -> BuiltIn {
        let parts = RigParts {
            name: rig_name.into(),
            masks: masks.iter().map(|row| row.mask(self.units.len())).collect(),
            joints: self.bones.iter().filter_map(|bone| bone.hash).collect(),
            segment_count: self.segment_count,
            units: self.units,
            ..RigParts::default()
        };
        let rig = conventions::rig_from(parts).expect("a built-in rig is valid");
        let mut skeleton = Skeleton::new(self.bones).expect("a built-in skeleton is valid");
        skeleton.set_up_axis(UpAxis::Y);
        skeleton.set_humanoid(Arc::new(humanoid));
        BuiltIn {
            name,
            rig: Arc::new(rig),
            skeleton: Arc::new(skeleton),
        }
    }
}
