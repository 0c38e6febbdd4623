//! The rigs and skeletons that let an MGSV human or a PES player play with no other file.

mod human;
mod pes;

use std::sync::{Arc, LazyLock};

pub use pes::{body_bone_for, mesh_to_clip_rotation};

use crate::anim::{Bone, Clip, Drive, Mask, Rig, RigUnit, Skeleton, Target, Transform};
use crate::formats::fox::hash::str_code32;

#[derive(Debug)]
pub struct BuiltIn {
    pub name: &'static str,
    pub rig: Arc<Rig>,
    pub skeleton: Arc<Skeleton>,
}

pub static HUMAN: LazyLock<BuiltIn> = LazyLock::new(human::build);
pub static PES: LazyLock<BuiltIn> = LazyLock::new(|| pes::build(false));
/// Its legs carry an unused pole.
static PES_2017: LazyLock<BuiltIn> = LazyLock::new(|| pes::build(true));

/// Counts alone could match some creature's rig, so the name of the first unit must agree too.
pub fn for_clip(clip: &Clip) -> Option<&'static BuiltIn> {
    let (segments, first_unit) = (clip.rig_segments.as_ref()?, clip.tracks.get(1)?.target);
    [&HUMAN, &PES, &PES_2017]
        .into_iter()
        .map(|built_in| &**built_in)
        .find(|built_in| {
            first_unit == Target::RigUnit(str_code32(&format!("RIG_{}", built_in.skeleton.name(0))))
                && built_in.rig.fits(clip.body_tracks().count(), segments)
        })
}

pub fn bone_names() -> impl Iterator<Item = String> {
    [&HUMAN, &PES]
        .into_iter()
        .flat_map(|built_in| built_in.skeleton.bones())
        .map(|bone| bone.name.clone())
}

/// Collects a rig whose joints are the skeleton's bones, in order.
#[derive(Default)]
struct Builder {
    bones: Vec<Bone>,
    units: Vec<RigUnit>,
    segment_count: usize,
}

impl Builder {
    fn bone(&mut self, name: String, parent: Option<usize>, offset: [f32; 3]) -> usize {
        self.bones.push(Bone::new(
            name.clone(),
            Some(str_code32(&name)),
            parent,
            Transform::at(offset),
        ));
        self.bones.len() - 1
    }

    /// `drives` is given the unit's first segment.
    fn unit(&mut self, segment_count: usize, drives: impl FnOnce(usize) -> Vec<Drive>) {
        let first = self.segment_count;
        self.segment_count += segment_count;
        self.units.push(RigUnit {
            segments: first..self.segment_count,
            drives: drives(first),
        });
    }

    /// A unit whose last segments are the local rotations of `joints`.
    fn local_unit(&mut self, unused_segments: usize, joints: std::ops::Range<usize>) {
        self.unit(unused_segments + joints.len(), |first| {
            joints
                .zip(first + unused_segments..)
                .map(|(joint, rotation)| Drive::Local {
                    joint,
                    rotation,
                    position: None,
                })
                .collect()
        });
    }

    /// Each mask is a name, the units of weight 1, and those of another weight.
    fn finish(self, name: &'static str, rig_name: &str, masks: &[MaskRow]) -> BuiltIn {
        let mask = |(name, whole, partial): &MaskRow| {
            let weight = |unit: usize| {
                partial
                    .iter()
                    .find(|part| part.0 == unit)
                    .map_or(f32::from(whole.contains(&unit)), |part| part.1)
            };
            Mask {
                name: (*name).into(),
                weights: (0..self.units.len()).map(weight).collect(),
            }
        };
        let rig = Rig {
            name: rig_name.into(),
            masks: masks.iter().map(mask).collect(),
            joints: self.bones.iter().filter_map(|bone| bone.hash).collect(),
            segment_count: self.segment_count,
            units: self.units,
        };
        BuiltIn {
            name,
            rig: Arc::new(rig),
            skeleton: Arc::new(Skeleton::new(self.bones).unwrap_or_default()),
        }
    }
}

type MaskRow = (&'static str, &'static [usize], &'static [(usize, f32)]);
