//! Rigs and help bone rules.

use glam::Vec3A;

use crate::anim::{Drive, HelpBone, HelpRule, LimbDrive, LimbKind, Mask, Rig, RigUnit, Slide};
use crate::formats::fox::frdv::Driver;
use crate::formats::fox::frig::{Fields, Frig, Unit};
use crate::formats::limits::is_sane;
use crate::formats::{FormatError, Result};

pub fn rig(stored: Frig) -> Result<Rig> {
    let mut units: Vec<RigUnit> = Vec::new();
    for (index, unit) in stored.units.iter().enumerate() {
        let first = units.last().map_or(0, |unit| unit.segments.end);
        let segments = first..first + usize::from(unit.segment_count);
        let own_joints = (0..stored.joints.len()).filter(|joint| {
            stored
                .joints
                .get(*joint)
                .is_some_and(|row| row[0] as usize == index)
        });
        let drives = drives(unit, first, own_joints);
        let is_sound = |drive: &Drive| {
            let (rotation, position) = drive.segments();
            drive
                .joints()
                .iter()
                .all(|joint| *joint < stored.joints.len())
                && rotation
                    .into_iter()
                    .chain(position)
                    .all(|segment| segment < stored.segment_count)
        };
        if !drives.iter().all(is_sound) {
            return Err(FormatError::Unsupported(format!(
                "unit {index} of the rig is damaged: it uses a joint or curve that the rig lacks"
            )));
        }
        units.push(RigUnit { segments, drives });
    }
    Ok(Rig {
        name: stored.name,
        units,
        joints: stored.joints.iter().map(|row| row[1]).collect(),
        segment_count: stored.segment_count,
        masks: stored
            .masks
            .into_iter()
            .map(|(name, weights)| Mask { name, weights })
            .collect(),
    })
}

/// `first` is the unit's first segment.
fn drives(unit: &Unit, first: usize, own_joints: impl Iterator<Item = usize>) -> Vec<Drive> {
    let count = usize::from(unit.segment_count);
    let turned = |joint: u16, rotation: u16| Drive::Absolute {
        joint: joint.into(),
        rotation: rotation.into(),
        position: None,
    };
    let local = |joint: u16, rotation: usize| Drive::Local {
        joint: joint.into(),
        rotation,
        position: None,
    };
    let limb = |kind: LimbKind, joints: [u16; 3], target: u16, pole: u16, hinge: [f32; 3]| {
        let hinge = Vec3A::from(hinge).normalize_or(Vec3A::X);
        Drive::Limb(LimbDrive {
            kind,
            joints: joints.map(usize::from),
            target: target.into(),
            pole: pole.into(),
            hinge,
        })
    };
    match unit.fields {
        Fields::Root => Vec::new(),
        Fields::Bone {
            joint,
            rotation,
            position,
        } => {
            let (joint, rotation, position) = (
                usize::from(joint),
                usize::from(rotation),
                Some(usize::from(position)),
            );
            match unit.kind {
                2 => vec![Drive::Absolute {
                    joint,
                    rotation,
                    position: None,
                }],
                7 => vec![Drive::Absolute {
                    joint,
                    rotation,
                    position,
                }],
                5 => vec![Drive::Local {
                    joint,
                    rotation,
                    position,
                }],
                // Only its joint field is known, so go by the usual order of segments.
                9 => vec![Drive::Local {
                    joint,
                    rotation: first,
                    position: (count > 1).then_some(first + 1),
                }],
                11 => (0..unit.joint_count.into())
                    .map(|step: usize| Drive::Local {
                        joint: joint + step,
                        rotation: rotation + step,
                        position: None,
                    })
                    .collect(),
                _ => vec![Drive::Local {
                    joint,
                    rotation,
                    position: None,
                }],
            }
        }
        // PES lengthens limbs with plain local rotations, which come last, and leaves the IK unused.
        Fields::Leg {
            joints: [thigh, shin],
            ..
        } if count > 2 => {
            vec![
                local(thigh, first + count - 2),
                local(shin, first + count - 1),
            ]
        }
        Fields::Arm {
            joints: [shoulder, upper, lower],
            ..
        } if count > 3 => {
            vec![
                local(shoulder, first),
                local(upper, first + count - 2),
                local(lower, first + count - 1),
            ]
        }
        Fields::Leg {
            hinge,
            joints: [thigh, shin],
            target,
            pole,
            end,
        } => {
            vec![limb(LimbKind::Leg, [thigh, shin, end], target, pole, hinge)]
        }
        Fields::Arm {
            hinge,
            joints: [clavicle, upper, lower],
            rotation,
            target,
            pole,
            end,
        } => {
            vec![
                turned(clavicle, rotation),
                limb(LimbKind::Arm, [upper, lower, end], target, pole, hinge),
            ]
        }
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
                turned(top, top_rotation),
                limb(kind, [upper, lower, ankle], target, pole, hinge),
                turned(ankle, ankle_rotation),
            ]
        }
        Fields::Unsolved => own_joints
            .map(|joint| Drive::Unsolved {
                joint,
                unit_type: unit.kind,
            })
            .collect(),
    }
}

/// The drivers whose operation is known, or none if they do not suit a model of `bone_count` bones.
pub fn help_bones(drivers: &[Driver], bone_count: usize) -> Option<Vec<HelpBone>> {
    let known = drivers.iter().filter_map(|driver| {
        let rule = match driver.operation {
            1 => HelpRule::Push,
            2 => HelpRule::Share,
            7 | 12 => HelpRule::Twist,
            11 => HelpRule::Swing,
            13 => HelpRule::CrossSwing,
            22 => HelpRule::Mirror,
            _ => return None,
        };
        Some(help_bone(driver, rule, bone_count))
    });
    known.collect()
}

fn help_bone(driver: &Driver, rule: HelpRule, bone_count: usize) -> Option<HelpBone> {
    let bone = |index: i16| {
        usize::try_from(index)
            .ok()
            .filter(|index| *index < bone_count)
    };
    let axis = |index: u32| Vec3A::AXES.get(index as usize).copied().unwrap_or(Vec3A::X);
    // Fields that an operation does not use can hold anything.
    let number = |value: f32| if is_sane(value) { value } else { 0.0 };
    let slide = Slide {
        factor: number(driver.slide_factor),
        limits: driver.slide_limits.map(number),
        axis: axis(driver.slide_axis),
    };
    Some(HelpBone {
        rule,
        bone: bone(driver.bone)?,
        parent: bone(driver.parent),
        source: bone(driver.source)?,
        reference: bone(driver.reference),
        weight: number(driver.weight),
        limits: driver.limits.map(number),
        axis: axis(driver.axis),
        along: Vec3A::from(driver.along).normalize_or(Vec3A::X),
        across: Vec3A::from(driver.across).normalize_or(Vec3A::Y),
        slide: matches!(driver.operation, 12 | 13).then_some(slide),
    })
}
