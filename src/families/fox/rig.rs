//! Fox rigs, and the rules for help bones.

pub(super) mod conventions;
mod help;

use glam::Vec3A;
pub use help::help_bones;

use crate::anim::{Drive, LimbDrive, LimbKind, Mask, Rig, RigParts, RigUnit};
use crate::formats::Result;
use crate::formats::fox::frig::{Fields, Frig, Unit};

// The types of unit that set plain bones. Type 4, a local rotation, is what remains.
const ABSOLUTE_ROTATION: u32 = 2;
const LOCAL_TRANSFORM: u32 = 5;
const ABSOLUTE_TRANSFORM: u32 = 7;
/// Only the joint field of this type is known.
const LOCAL_TRANSFORM_UNLISTED: u32 = 9;
const LOCAL_ROTATION_RUN: u32 = 11;

/// How many segments a leg and an arm have when IK is all that drives them.
const IK_LEG_SEGMENTS: usize = 2;
const IK_ARM_SEGMENTS: usize = 3;

pub fn rig(stored: Frig) -> Result<Rig> {
    let mut units = Vec::with_capacity(stored.units.len());
    let mut first_segment = 0;
    for (position, unit) in stored.units.iter().enumerate() {
        let end = first_segment + usize::from(unit.segment_count);
        let drives = match unit.fields {
            Fields::Unsolved => unsolved_drives(&stored, position, unit.kind),
            _ => drives(unit, first_segment),
        };
        units.push(RigUnit {
            segments: first_segment..end,
            drives,
            label: None,
        });
        first_segment = end;
    }
    let masks = stored.masks.into_iter();
    let parts = RigParts {
        name: stored.name,
        units,
        joints: stored.joints.iter().map(|joint| joint.bone_hash).collect(),
        segment_count: stored.segment_count,
        masks: masks
            .map(|mask| Mask {
                name: mask.name,
                weights: mask.weights,
            })
            .collect(),
        ..RigParts::default()
    };
    Ok(conventions::rig_from(parts)?)
}

/// The fields of a unit of unknown type cannot be read, but the joint list says what it drives.
fn unsolved_drives(rig: &Frig, unit_position: usize, unit_type: u32) -> Vec<Drive> {
    let mut drives = Vec::new();
    for (joint, stored) in rig.joints.iter().enumerate() {
        if stored.unit as usize == unit_position {
            drives.push(Drive::Unsolved { joint, unit_type });
        }
    }
    drives
}

/// The drives of `unit`, whose segments start at `first`.
///
/// PES gives its limbs plain local rotations as well, which come last, and leaves their IK unused.
fn drives(unit: &Unit, first: usize) -> Vec<Drive> {
    let count = usize::from(unit.segment_count);
    let end = first + count;
    let local = |joint: u16, rotation: usize| Drive::local_rotation(joint.into(), rotation);
    let absolute =
        |joint: u16, rotation: u16| Drive::absolute_rotation(joint.into(), rotation.into());
    match unit.fields {
        Fields::Root | Fields::Unsolved => Vec::new(),
        Fields::Bone {
            joint,
            rotation,
            position,
        } => bone_drives(unit, first, joint.into(), rotation.into(), position.into()),
        Fields::Leg {
            joints: [thigh, shin],
            ..
        } if count > IK_LEG_SEGMENTS => vec![local(thigh, end - 2), local(shin, end - 1)],
        Fields::Arm {
            joints: [shoulder, upper, lower],
            ..
        } if count > IK_ARM_SEGMENTS => vec![
            local(shoulder, first),
            local(upper, end - 2),
            local(lower, end - 1),
        ],
        Fields::Leg {
            hinge,
            joints: [thigh, shin],
            target,
            pole,
            end: foot,
        } => vec![limb(
            LimbKind::Leg,
            [thigh, shin, foot],
            target,
            pole,
            hinge,
        )],
        Fields::Arm {
            hinge,
            joints: [shoulder, upper, lower],
            rotation,
            target,
            pole,
            end: hand,
        } => vec![
            absolute(shoulder, rotation),
            limb(LimbKind::Arm, [upper, lower, hand], target, pole, hinge),
        ],
        Fields::AnimalLeg {
            hinge,
            joints: [top, upper, lower, ankle, hoof],
            top_rotation,
            target,
            pole,
            ankle_rotation,
        } => {
            let kind = LimbKind::AnimalLeg {
                hoof: hoof.into(),
                ankle: ankle_rotation.into(),
            };
            vec![
                absolute(top, top_rotation),
                limb(kind, [upper, lower, ankle], target, pole, hinge),
                absolute(ankle, ankle_rotation),
            ]
        }
    }
}

/// The drives of a unit of plain bones, whose segments start at `first`.
fn bone_drives(
    unit: &Unit,
    first: usize,
    joint: usize,
    rotation: usize,
    position: usize,
) -> Vec<Drive> {
    let drive = match unit.kind {
        LOCAL_ROTATION_RUN => {
            return (0..usize::from(unit.joint_count))
                .map(|step| Drive::local_rotation(joint + step, rotation + step))
                .collect();
        }
        ABSOLUTE_ROTATION => Drive::absolute_rotation(joint, rotation),
        ABSOLUTE_TRANSFORM => Drive::Absolute {
            joint,
            rotation,
            position: Some(position),
        },
        LOCAL_TRANSFORM => Drive::Local {
            joint,
            rotation,
            position: Some(position),
        },
        // Its segments are taken to be in the usual order.
        LOCAL_TRANSFORM_UNLISTED if unit.segment_count > 1 => Drive::Local {
            joint,
            rotation: first,
            position: Some(first + 1),
        },
        LOCAL_TRANSFORM_UNLISTED => Drive::local_rotation(joint, first),
        _ => Drive::local_rotation(joint, rotation),
    };
    vec![drive]
}

fn limb(kind: LimbKind, joints: [u16; 3], target: u16, pole: u16, hinge: [f32; 3]) -> Drive {
    Drive::Limb(LimbDrive {
        kind,
        joints: joints.map(usize::from),
        target: target.into(),
        pole: pole.into(),
        hinge: Vec3A::from(hinge).normalize_or(Vec3A::X),
    })
}
