//! A human pose in an animator's terms, and the segments of the rig that it comes to.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, Vec3A, Vec4};

use crate::anim::{BoneIndex, Transform};
use crate::families::fox::built_in::HUMAN;

pub const ANKLE_HEIGHT: f32 = 0.109;
pub const STANCE_WIDTH: f32 = 0.11;

/// Given as a left arm, relative to the chest.
#[derive(Debug, Clone, Copy)]
pub struct Arm {
    pub shrug: f32,
    pub upper: Quat,
    pub elbow: f32,
    pub wrist: f32,
    pub curl: f32,
}

#[derive(Debug, Clone, Copy)]
pub struct Foot {
    /// In clip space.
    pub ankle: Vec3,
    /// Positive lifts the heel.
    pub pitch: f32,
    pub toe_bend: f32,
}

/// Left, then right. Rotations are in root space.
#[derive(Debug, Clone, Copy)]
pub struct Body {
    pub travel: f32,
    pub waist: Vec3,
    pub hips: Quat,
    pub chest: Quat,
    pub head: Quat,
    pub arms: [Arm; 2],
    pub feet: [Foot; 2],
}

impl Arm {
    /// Swung forward by `swing`, and bent by `bend` more than at rest.
    pub fn hanging(swing: f32, bend: f32) -> Self {
        let upper = Quat::from_rotation_x(0.04 - swing)
            * Quat::from_rotation_z(0.13 - FRAC_PI_2)
            * Quat::from_rotation_x(0.25);
        Self {
            shrug: -0.1,
            upper,
            elbow: 0.28 + bend,
            wrist: 0.0,
            curl: 0.32,
        }
    }
}

fn offset(bone: usize) -> Vec3A {
    HUMAN.skeleton.bones()[BoneIndex(bone)].rest.translation
}

impl Body {
    pub fn standing() -> Self {
        let foot = |x: f32| Foot {
            ankle: Vec3::new(x, ANKLE_HEIGHT, 0.0),
            pitch: 0.0,
            toe_bend: 0.0,
        };
        let upright = Quat::IDENTITY;
        Self {
            travel: 0.0,
            waist: Vec3::new(0.0, 1.064, 0.015),
            hips: upright,
            chest: upright,
            head: upright,
            arms: [Arm::hanging(0.0, 0.0); 2],
            feet: [STANCE_WIDTH, -STANCE_WIDTH].map(foot),
        }
    }

    /// A value for each segment of the human rig.
    pub fn segments(&self) -> Vec<Vec4> {
        let (root, spine) = (Vec3A::Z * self.travel, self.hips.slerp(self.chest, 0.5));
        let chest = Transform::new(self.hips, self.waist.into()) * Transform::at(offset(1));
        let chest = Transform::new(self.chest, chest.translation + spine * offset(2));
        let mut segments = vec![
            Vec4::W,
            root.extend(0.0),
            self.hips.into(),
            self.waist.extend(0.0),
        ];
        segments.extend(
            [
                spine,
                self.chest,
                self.chest.slerp(self.head, 0.5),
                self.head,
            ]
            .map(Vec4::from),
        );

        let sided = |side: usize, left: Transform| if side == 0 { left } else { left.mirrored() };
        for (side, arm) in self.arms.iter().enumerate() {
            let clavicle = Transform::new(Quat::from_rotation_z(arm.shrug), offset(5));
            let upper = Transform::new(arm.upper, clavicle.point(offset(6)));
            let hand = upper
                * Transform::new(Quat::from_rotation_y(-arm.elbow), offset(7))
                * Transform::new(Quat::from_rotation_y(-arm.wrist), offset(8));
            let [clavicle, upper, hand] =
                [clavicle, upper, hand].map(|bone| chest * sided(side, bone));
            // The elbow points backwards from the upper arm.
            let pole = upper.rotation * Quat::from_rotation_y(FRAC_PI_2);
            segments.extend([
                clavicle.rotation.into(),
                (root + hand.translation).extend(0.0),
                pole.into(),
                hand.rotation.into(),
            ]);
        }
        for (foot, splay) in self.feet.iter().zip([0.1, -0.1]) {
            let pole = Quat::from_rotation_y(splay - FRAC_PI_2);
            segments.extend([
                foot.ankle.extend(0.0),
                pole.into(),
                (Quat::from_rotation_y(splay) * Quat::from_rotation_x(foot.pitch)).into(),
            ]);
        }
        segments.extend(
            self.feet
                .map(|foot| Vec4::from(Quat::from_rotation_x(-foot.toe_bend))),
        );
        for (side, arm) in self.arms.iter().enumerate() {
            // The thumb and the palm bone curl less than the fingers.
            let curl = |joint: usize| {
                Quat::from_rotation_z(-arm.curl * if joint < 3 || joint == 9 { 0.3 } else { 1.0 })
            };
            segments.extend((0..16).map(|joint| {
                Vec4::from(sided(side, Transform::new(curl(joint), Vec3A::ZERO)).rotation)
            }));
        }
        segments
    }
}
