//! A human pose in an animator's terms, and the segments of the rig that it comes to.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, Vec3A, Vec4};

use crate::anim::{BoneIndex, Side, Transform};
use crate::families::fox::built_in::HUMAN;

pub const ANKLE_HEIGHT: f32 = 0.109;
/// How far each foot is from the middle.
pub const STANCE_WIDTH: f32 = 0.11;
/// The order of everything that a body has two of.
pub const SIDES: [Side; 2] = [Side::Left, Side::Right];
/// How far the left foot and knee point outwards, in radians.
const SPLAY: f32 = 0.1;

// Bones of the built-in human. Those of the arm are the left one's.
const SPINE: BoneIndex = BoneIndex(1);
const CHEST: BoneIndex = BoneIndex(2);
const SHOULDER: BoneIndex = BoneIndex(5);
const UPPER_ARM: BoneIndex = BoneIndex(6);
const FOREARM: BoneIndex = BoneIndex(7);
const HAND: BoneIndex = BoneIndex(8);

const FINGER_JOINTS: usize = 16;
/// The three joints of the thumb and the one in the palm curl less than the fingers.
const STIFF_JOINTS: [usize; 4] = [0, 1, 2, 9];
const STIFF_CURL: f32 = 0.3;

/// An arm, given as a left one and relative to the chest. Angles are in radians.
#[derive(Debug, Clone, Copy)]
pub struct Arm {
    pub shrug: f32,
    pub upper: Quat,
    pub elbow: f32,
    pub wrist: f32,
    pub curl: f32,
}

/// Where a foot is, and how it is bent.
#[derive(Debug, Clone, Copy)]
pub struct Foot {
    /// The ankle is in clip space.
    pub ankle: Vec3,
    /// A positive pitch lifts the heel.
    pub pitch: f32,
    pub toe_bend: f32,
}

/// A whole pose. Its rotations and its waist are in root space.
#[derive(Debug, Clone, Copy)]
pub struct Body {
    /// How far the root has gone along z.
    pub travel: f32,
    pub waist: Vec3,
    pub hips: Quat,
    pub chest: Quat,
    pub head: Quat,
    pub arms: [Arm; 2],
    pub feet: [Foot; 2],
}

impl Arm {
    /// An arm that is swung forward by `swing`, and bent by `bend` more than at rest.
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

fn offset(bone: BoneIndex) -> Vec3A {
    HUMAN.skeleton.bones()[bone].rest.translation
}

/// A transform of the `left` side, as it is on `side`.
fn on_side(side: Side, left: Transform) -> Transform {
    if side == Side::Right {
        left.mirrored()
    } else {
        left
    }
}

/// A sideways measure of the `left` side, as it is on `side`.
pub fn towards(side: Side, left: f32) -> f32 {
    if side == Side::Right { -left } else { left }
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

    /// A value for each segment of the human rig, in its order.
    pub fn segments(&self) -> Vec<Vec4> {
        let root = Vec3A::Z * self.travel;
        let spine = self.hips.slerp(self.chest, 0.5);
        let neck = self.chest.slerp(self.head, 0.5);
        let mut segments = vec![
            Vec4::W,
            root.extend(0.0),
            self.hips.into(),
            self.waist.extend(0.0),
        ];
        segments.extend([spine, self.chest, neck, self.head].map(Vec4::from));

        let spine_start = Transform::new(self.hips, self.waist.into()).point(offset(SPINE));
        let chest = Transform::new(self.chest, spine_start + spine * offset(CHEST));
        for (arm, side) in self.arms.iter().zip(SIDES) {
            segments.extend(arm.segments(side, chest, root));
        }
        for (foot, side) in self.feet.iter().zip(SIDES) {
            segments.extend(foot.segments(side));
        }
        for foot in self.feet {
            segments.push(Quat::from_rotation_x(-foot.toe_bend).into());
        }
        for (arm, side) in self.arms.iter().zip(SIDES) {
            segments.extend((0..FINGER_JOINTS).map(|joint| arm.finger_segment(side, joint)));
        }
        segments
    }
}

impl Arm {
    /// The shoulder's rotation, the IK target, the pole and the hand's rotation.
    fn segments(&self, side: Side, chest: Transform, root: Vec3A) -> [Vec4; 4] {
        let shoulder = Transform::new(Quat::from_rotation_z(self.shrug), offset(SHOULDER));
        let upper = Transform::new(self.upper, shoulder.point(offset(UPPER_ARM)));
        let hand = upper
            * Transform::new(Quat::from_rotation_y(-self.elbow), offset(FOREARM))
            * Transform::new(Quat::from_rotation_y(-self.wrist), offset(HAND));
        let [shoulder, upper, hand] =
            [shoulder, upper, hand].map(|bone| chest * on_side(side, bone));
        // The elbow points backwards from the upper arm.
        let pole = upper.rotation * Quat::from_rotation_y(FRAC_PI_2);
        [
            shoulder.rotation.into(),
            (root + hand.translation).extend(0.0),
            pole.into(),
            hand.rotation.into(),
        ]
    }

    fn finger_segment(&self, side: Side, joint: usize) -> Vec4 {
        let share = if STIFF_JOINTS.contains(&joint) {
            STIFF_CURL
        } else {
            1.0
        };
        let curled = Transform::turned(Quat::from_rotation_z(-self.curl * share));
        on_side(side, curled).rotation.into()
    }
}

impl Foot {
    /// The leg's IK target and pole, and the foot's rotation.
    fn segments(&self, side: Side) -> [Vec4; 3] {
        let splay = towards(side, SPLAY);
        let pole = Quat::from_rotation_y(splay - FRAC_PI_2);
        let rotation = Quat::from_rotation_y(splay) * Quat::from_rotation_x(self.pitch);
        [self.ankle.extend(0.0), pole.into(), rotation.into()]
    }
}
