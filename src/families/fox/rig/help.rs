//! The drivers of a `.frdv`, as help bones.

use glam::Vec3A;

use crate::anim::{BoneIndex, HelpBone, HelpRule, Slide};
use crate::formats::fox::frdv::Driver;
use crate::formats::limits::is_sane;

// The operations of a driver that are known.
const PUSH: i16 = 1;
const SHARE: i16 = 2;
const TWIST: i16 = 7;
const SWING: i16 = 11;
const TWIST_AND_SLIDE: i16 = 12;
const CROSS_SWING_AND_SLIDE: i16 = 13;
const MIRROR: i16 = 22;

/// The drivers whose operation is known, or `None` if they do not suit a model of `bone_count`
/// bones.
pub fn help_bones(drivers: &[Driver], bone_count: usize) -> Option<Vec<HelpBone>> {
    let mut help_bones = Vec::new();
    for driver in drivers {
        let rule = match driver.operation {
            PUSH => HelpRule::Push,
            SHARE => HelpRule::Share,
            TWIST | TWIST_AND_SLIDE => HelpRule::Twist,
            SWING => HelpRule::Swing,
            CROSS_SWING_AND_SLIDE => HelpRule::CrossSwing,
            MIRROR => HelpRule::Mirror,
            _ => continue,
        };
        help_bones.push(help_bone(driver, rule, bone_count)?);
    }
    Some(help_bones)
}

fn help_bone(driver: &Driver, rule: HelpRule, bone_count: usize) -> Option<HelpBone> {
    let bone = |stored: i16| match usize::try_from(stored) {
        Ok(position) if position < bone_count => Some(BoneIndex(position)),
        _ => None,
    };
    let slide = match driver.operation {
        TWIST_AND_SLIDE | CROSS_SWING_AND_SLIDE => Some(Slide {
            factor: sane(driver.slide_factor),
            limits: driver.slide_limits.map(sane),
            axis: axis(driver.slide_axis),
        }),
        _ => None,
    };
    Some(HelpBone {
        rule,
        bone: bone(driver.bone)?,
        parent: bone(driver.parent),
        source: bone(driver.source)?,
        reference: bone(driver.reference),
        weight: sane(driver.weight),
        limits: driver.limits.map(sane),
        axis: axis(driver.axis),
        along: Vec3A::from(driver.along).normalize_or(Vec3A::X),
        across: Vec3A::from(driver.across).normalize_or(Vec3A::Y),
        slide,
    })
}

/// Fields that an operation does not use can hold anything, so a wild number is taken for 0.
fn sane(value: f32) -> f32 {
    if is_sane(value) { value } else { 0.0 }
}

fn axis(number: u32) -> Vec3A {
    match number {
        1 => Vec3A::Y,
        2 => Vec3A::Z,
        _ => Vec3A::X,
    }
}
