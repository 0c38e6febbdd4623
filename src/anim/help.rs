//! Help bones: bones that no clip drives, moved by rule from the solved pose.

use std::f32::consts::FRAC_2_PI;

use glam::{Quat, Vec3A, Vec4};

use super::Transform;

/// Slides are stored in tenths of a metre.
const SLIDE_UNIT: f32 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HelpRule {
    /// Slides along the axis as the source turns.
    Push,
    /// A share of the source's rotation.
    Share,
    /// A share of the source's twist about `along`.
    Twist,
    /// Turns about the axis as the source swings towards `across`.
    Swing,
    /// Turns about the axis as the source swings at right angles to `across`.
    CrossSwing,
    /// Copies the source to the other side of the body.
    Mirror,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slide {
    pub factor: f32,
    pub limits: [f32; 2],
    pub axis: Vec3A,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HelpBone {
    pub rule: HelpRule,
    pub bone: usize,
    pub parent: Option<usize>,
    pub source: usize,
    /// The source's rotation is measured from this bone.
    pub reference: Option<usize>,
    pub weight: f32,
    pub limits: [f32; 2],
    pub axis: Vec3A,
    pub along: Vec3A,
    pub across: Vec3A,
    pub slide: Option<Slide>,
}

impl HelpBone {
    /// Where the bone goes, given the solved `pose` and the bone's rest `offset`.
    pub fn place(&self, pose: &[Transform], mut offset: Vec3A) -> Transform {
        let at = |bone: Option<usize>| {
            bone.and_then(|bone| pose.get(bone))
                .copied()
                .unwrap_or_default()
        };
        let source = at(self.reference).rotation.conjugate() * at(Some(self.source)).rotation;
        let swung = source * self.along;
        let mut slide =
            |axis: Vec3A, amount: f32| offset += axis * (SLIDE_UNIT * amount - offset.dot(axis));
        let rotation = match self.rule {
            HelpRule::Push => {
                slide(
                    self.axis,
                    limit(
                        self.weight * 2.0 * source.w.abs().min(1.0).acos().to_degrees(),
                        self.limits,
                    ),
                );
                Quat::IDENTITY
            }
            HelpRule::Share => power(source, self.weight),
            HelpRule::Twist => power(
                Quat::from_rotation_arc(self.along.into(), swung.into()).conjugate() * source,
                self.weight,
            ),
            HelpRule::Swing | HelpRule::CrossSwing => {
                let degrees = self.weight
                    * self.share_of_swing(swung)
                    * self.along.dot(swung).clamp(-1.0, 1.0).acos().to_degrees();
                Quat::from_axis_angle(self.axis.into(), limit(degrees, self.limits).to_radians())
            }
            HelpRule::Mirror => {
                Quat::from_vec4(Vec4::from(source) * Vec4::new(1.0, -1.0, -1.0, 1.0))
            }
        };
        if let Some(Slide {
            factor,
            limits,
            axis,
        }) = self.slide
        {
            slide(axis, limit(factor * self.across.dot(swung), limits));
        }
        at(self.parent) * Transform::new(rotation, offset)
    }

    fn share_of_swing(&self, swung: Vec3A) -> f32 {
        let (x, y) = (
            self.across.dot(swung),
            -self.along.cross(self.across).dot(swung),
        );
        let share = FRAC_2_PI * x.abs().atan2(y.abs());
        match self.rule {
            HelpRule::Swing => share.copysign(x),
            _ if y >= 0.0 => 1.0 - share,
            _ => share - 1.0,
        }
    }
}

/// Unlike `clamp`, this accepts limits in the wrong order.
fn limit(value: f32, [low, high]: [f32; 2]) -> f32 {
    value.max(low).min(high)
}

fn power(rotation: Quat, weight: f32) -> Quat {
    let short = if rotation.w < 0.0 {
        -rotation
    } else {
        rotation
    };
    Quat::from_scaled_axis(short.to_scaled_axis() * weight)
}
