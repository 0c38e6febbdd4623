//! Help bones: bones that no clip drives, moved by rule from the solved pose.

use std::f32::consts::FRAC_2_PI;

use glam::{Quat, Vec3A};

use super::index::{BoneIndex, BoneSlice};
use super::skeleton::{Skeleton, bone_or_root};
use super::transform::{Transform, mirror_rotation};

/// The length that a slide of 1 stands for, in metres.
const SLIDE_UNIT: f32 = 0.1;

/// How a help bone follows its source.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HelpRule {
    /// It slides along the axis as the source turns.
    Push,
    /// It takes a share of the source's rotation.
    Share,
    /// It takes a share of the source's twist about `along`.
    Twist,
    /// It turns about the axis as the source swings towards `across`.
    Swing,
    /// It turns about the axis as the source swings at right angles to `across`.
    CrossSwing,
    /// It copies the source to the other side of the body.
    Mirror,
}

/// A move along `axis`, in step with how far the source has swung towards `across`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slide {
    pub factor: f32,
    /// The least and the most that it slides.
    pub limits: [f32; 2],
    pub axis: Vec3A,
}

/// The rule for one help bone, such as a twist bone in a forearm.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HelpBone {
    pub rule: HelpRule,
    pub bone: BoneIndex,
    pub parent: Option<BoneIndex>,
    /// The bone that it follows.
    pub source: BoneIndex,
    /// The source's rotation is measured from this bone.
    pub reference: Option<BoneIndex>,
    pub weight: f32,
    /// The least and the most that it turns, in degrees, or that it is pushed.
    pub limits: [f32; 2],
    pub axis: Vec3A,
    /// The direction of the source bone at rest.
    pub along: Vec3A,
    /// A direction at right angles to `along`.
    pub across: Vec3A,
    pub slide: Option<Slide>,
}

/// A help bone names a bone that the skeleton lacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a help bone uses bone {bone}, and there are only {count}")]
pub struct NoSuchBone {
    pub bone: usize,
    pub count: usize,
}

/// The help bones of one skeleton, in the order that they run.
#[derive(Debug, Default)]
pub struct HelpBones(Vec<HelpStep>);

/// A help bone, with all that it needs from the skeleton.
#[derive(Debug)]
struct HelpStep {
    help_bone: HelpBone,
    rest_offset: Vec3A,
    descendants: Vec<BoneIndex>,
}

impl HelpBones {
    /// Adds all of `help_bones`; or none, if one names a bone that `skeleton` lacks.
    pub fn add(&mut self, help_bones: &[HelpBone], skeleton: &Skeleton) -> Result<(), NoSuchBone> {
        for help_bone in help_bones {
            let BoneIndex(bone) = help_bone.highest_bone();
            let count = skeleton.len();
            if bone >= count {
                return Err(NoSuchBone { bone, count });
            }
        }
        for &help_bone in help_bones {
            self.0.push(HelpStep {
                help_bone,
                rest_offset: skeleton.bones()[help_bone.bone].rest.translation,
                descendants: skeleton.descendants(help_bone.bone),
            });
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn contains(&self, bone: BoneIndex) -> bool {
        self.0.iter().any(|step| step.help_bone.bone == bone)
    }

    /// Moves each help bone of the solved `pose`, and the bones that hang from it.
    pub fn run(&self, pose: &mut BoneSlice<Transform>) {
        for step in &self.0 {
            let before = pose[step.help_bone.bone];
            let after = step.help_bone.place(pose, step.rest_offset);
            pose[step.help_bone.bone] = after;
            for &bone in &step.descendants {
                pose[bone] = after * pose[bone].relative_to(before);
            }
        }
    }
}

impl HelpBone {
    /// The highest index among the bones that it names.
    fn highest_bone(&self) -> BoneIndex {
        let parent = self.parent.unwrap_or(self.bone);
        let reference = self.reference.unwrap_or(self.bone);
        self.bone.max(self.source).max(parent).max(reference)
    }

    /// Where the bone goes in root space.
    fn place(&self, pose: &BoneSlice<Transform>, rest_offset: Vec3A) -> Transform {
        let reference = bone_or_root(pose, self.reference);
        let source = reference.rotation.conjugate() * pose[self.source].rotation;
        let swung = source * self.along;
        let mut offset = rest_offset;
        if self.rule == HelpRule::Push {
            let half_degrees = source.w.abs().min(1.0).acos().to_degrees();
            let amount = limit(self.weight * 2.0 * half_degrees, self.limits);
            offset = slid(offset, self.axis, amount);
        }
        if let Some(slide) = self.slide {
            let amount = limit(slide.factor * self.across.dot(swung), slide.limits);
            offset = slid(offset, slide.axis, amount);
        }
        bone_or_root(pose, self.parent) * Transform::new(self.rotation(source, swung), offset)
    }

    /// Its local rotation, given the rotation of the `source`, which takes `along` to `swung`.
    fn rotation(&self, source: Quat, swung: Vec3A) -> Quat {
        match self.rule {
            HelpRule::Push => Quat::IDENTITY,
            HelpRule::Share => share_of(source, self.weight),
            HelpRule::Twist => {
                let swing = Quat::from_rotation_arc(self.along.into(), swung.into());
                share_of(swing.conjugate() * source, self.weight)
            }
            HelpRule::Swing | HelpRule::CrossSwing => {
                let swing_degrees = self.along.dot(swung).clamp(-1.0, 1.0).acos().to_degrees();
                let degrees = self.weight * self.share_of_swing(swung) * swing_degrees;
                Quat::from_axis_angle(self.axis.into(), limit(degrees, self.limits).to_radians())
            }
            HelpRule::Mirror => mirror_rotation(source),
        }
    }

    /// How much of the swing is in the direction that the rule follows, from -1 to 1.
    fn share_of_swing(&self, swung: Vec3A) -> f32 {
        let across = self.across.dot(swung);
        let sideways = -self.along.cross(self.across).dot(swung);
        let share_across = FRAC_2_PI * across.abs().atan2(sideways.abs());
        if self.rule == HelpRule::Swing {
            share_across.copysign(across)
        } else if sideways >= 0.0 {
            1.0 - share_across
        } else {
            share_across - 1.0
        }
    }
}

/// Replaces the part of `offset` that is along `axis` by a slide of `amount`.
fn slid(offset: Vec3A, axis: Vec3A, amount: f32) -> Vec3A {
    offset + axis * (SLIDE_UNIT * amount - offset.dot(axis))
}

/// Clamps `value`. Unlike `f32::clamp`, this accepts limits in the wrong order.
fn limit(value: f32, [low, high]: [f32; 2]) -> f32 {
    value.max(low).min(high)
}

/// The rotation that goes `share` of the short way to `rotation`.
fn share_of(rotation: Quat, share: f32) -> Quat {
    let short = if rotation.w < 0.0 {
        -rotation
    } else {
        rotation
    };
    Quat::from_scaled_axis(short.to_scaled_axis() * share)
}
