//! The stand-in for a human skeleton. Its measures are those of an adult, in metres.

use glam::Vec3;

use super::lathe::{BALL, JOINT_SHADE, Lathe, MUSCLE, Outline, Shape};
use crate::anim::{BoneIndex, Skeleton};

const ROD: Outline = &[
    [0.0, 0.0],
    [0.0, 1.0],
    [0.3, 1.0],
    [0.8, 0.85],
    [1.0, 0.8],
    [1.0, 0.0],
];
const PELVIS_OUTLINE: Outline = &[
    [0.0, 0.0],
    [0.0, 0.45],
    [0.3, 1.0],
    [0.62, 1.02],
    [0.98, 0.82],
    [1.0, 0.0],
];
const CHEST_OUTLINE: Outline = &[
    [0.0, 0.0],
    [0.0, 0.7],
    [0.2, 0.82],
    [0.6, 1.0],
    [0.86, 1.02],
    [0.97, 0.55],
    [1.0, 0.0],
];
const HEAD_OUTLINE: Outline = &[
    [0.0, 0.0],
    [0.0, 0.45],
    [0.22, 0.85],
    [0.55, 1.02],
    [0.84, 0.98],
    [1.0, 0.5],
    [1.0, 0.0],
];

const PELVIS: Shape = Shape::new(PELVIS_OUTLINE, 0.158, 0.108);
const BELLY: Shape = Shape::new(BALL, 0.122, 0.092).shaded(JOINT_SHADE);
const CHEST: Shape = Shape::new(CHEST_OUTLINE, 0.168, 0.114);
const NECK: Shape = Shape::new(ROD, 0.048, 0.05).shaded(JOINT_SHADE);
const HEAD: Shape = Shape::new(HEAD_OUTLINE, 0.079, 0.096);
/// The visor shows which way the head looks.
const VISOR: Shape = Shape::new(BALL, 0.07, 0.052).shaded(70);
const UPPER_ARM: Shape = Shape::new(MUSCLE, 0.05, 0.05);
const FOREARM: Shape = Shape::new(MUSCLE, 0.04, 0.042);
const PALM: Shape = Shape::new(BALL, 0.019, 0.044);
const FINGER: Shape = Shape::new(ROD, 0.0105, 0.0105);
const THIGH: Shape = Shape::new(MUSCLE, 0.078, 0.083);
const SHIN: Shape = Shape::new(MUSCLE, 0.054, 0.058);
const FOOT: Shape = Shape::new(MUSCLE, 0.05, 0.05);
const TOES: Shape = Shape::new(BALL, 0.04, 0.024);

const PALM_LENGTH: f32 = 0.1;
/// The length of a hand that has no finger bones.
const MITTEN_LENGTH: f32 = 0.17;
/// The length of the last bone of a finger, as a share of the one before.
const FINGERTIP_SHARE: f32 = 0.85;
/// How far the bones of a finger reach into each other, so that no gap opens when it bends.
const FINGER_OVERLAP: f32 = 0.004;

/// The bones of a skeleton that has every part of its humanoid.
pub struct Person {
    pelvis: BoneIndex,
    belly: BoneIndex,
    chest: BoneIndex,
    neck: BoneIndex,
    head: BoneIndex,
    arms: Vec<Arm>,
    legs: Vec<Leg>,
    fingers: Vec<BoneIndex>,
}

struct Arm {
    upper: BoneIndex,
    lower: BoneIndex,
    hand: BoneIndex,
}

struct Leg {
    thigh: BoneIndex,
    shin: BoneIndex,
    foot: BoneIndex,
    /// The bone that the toes ride on, which is the foot if they have none of their own.
    toes: BoneIndex,
}

/// An offset of `up` and `forward`.
const fn offset(up: f32, forward: f32) -> Vec3 {
    Vec3::new(0.0, up, forward)
}

impl Person {
    /// Returns `None` if any part is missing, as animals share the names of a person's main bones.
    pub fn find(skeleton: &Skeleton) -> Option<Self> {
        let humanoid = skeleton.humanoid()?;
        let mut person = Self {
            pelvis: skeleton.find(humanoid.pelvis)?,
            belly: skeleton.find(humanoid.belly)?,
            chest: skeleton.find(humanoid.chest)?,
            neck: skeleton.find(humanoid.neck)?,
            head: skeleton.find(humanoid.head)?,
            arms: Vec::new(),
            legs: Vec::new(),
            fingers: Vec::new(),
        };
        for arm in humanoid.arms {
            person.arms.push(Arm {
                upper: skeleton.find(arm.upper)?,
                lower: skeleton.find(arm.lower)?,
                hand: skeleton.find(arm.hand)?,
            });
        }
        for leg in humanoid.legs {
            person.legs.push(Leg {
                thigh: skeleton.find(leg.thigh)?,
                shin: skeleton.find(leg.shin)?,
                foot: skeleton.find(leg.foot)?,
                toes: skeleton.find(leg.toe.unwrap_or(leg.foot))?,
            });
        }
        for &finger in &humanoid.fingers {
            person.fingers.push(skeleton.find(finger)?);
        }
        Some(person)
    }

    pub fn add_to(&self, lathe: &mut Lathe) {
        self.add_trunk(lathe);
        self.add_head(lathe);
        let hand_length = if self.fingers.is_empty() {
            MITTEN_LENGTH
        } else {
            PALM_LENGTH
        };
        for arm in &self.arms {
            arm.add_to(lathe, hand_length);
        }
        for leg in &self.legs {
            leg.add_to(lathe);
        }
        for &finger in &self.fingers {
            add_finger(lathe, finger);
        }
    }

    fn add_trunk(&self, lathe: &mut Lathe) {
        let waist = lathe.at(self.belly);
        let chest = lathe.at(self.chest);
        let neck = lathe.at(self.neck);

        let bottom = waist + offset(-0.19, 0.012);
        lathe.add(self.pelvis, bottom, waist + offset(0.045, 0.012), PELVIS);
        let bottom = waist + offset(-0.04, 0.012);
        lathe.add(self.belly, bottom, chest + offset(0.07, 0.012), BELLY);
        let bottom = chest + offset(-0.035, 0.015);
        lathe.add(self.chest, bottom, neck + offset(0.0, 0.005), CHEST);
    }

    fn add_head(&self, lathe: &mut Lathe) {
        let head = lathe.at(self.head);
        let collar = lathe.at(self.neck) + offset(-0.04, 0.0);
        lathe.add(self.neck, collar, head + offset(0.04, 0.015), NECK);

        let chin = head + offset(-0.035, 0.055);
        lathe.add(self.head, chin, chin + offset(0.235, -0.035), HEAD);
        let eyes = chin + offset(0.135, 0.034);
        let half_height = offset(0.024, 0.0);
        lathe.add(self.head, eyes - half_height, eyes + half_height, VISOR);
    }
}

impl Arm {
    fn add_to(&self, lathe: &mut Lathe, hand_length: f32) {
        let shoulder = lathe.at(self.upper);
        let elbow = lathe.at(self.lower);
        let wrist = lathe.at(self.hand);
        lathe.add_ball(self.upper, 0.056);
        lathe.add_ball(self.lower, 0.036);
        lathe.add_ball(self.hand, 0.025);
        lathe.add(self.upper, shoulder, elbow, UPPER_ARM);
        lathe.add(self.lower, elbow, wrist, FOREARM);

        let palm = wrist + offset(0.004, 0.0);
        let along = (wrist - elbow).normalize_or(Vec3::X);
        let end = palm + along * hand_length + offset(0.01, 0.0);
        lathe.add(self.hand, palm, end, PALM);
    }
}

impl Leg {
    fn add_to(&self, lathe: &mut Lathe) {
        let hip = lathe.at(self.thigh);
        let knee = lathe.at(self.shin);
        let ankle = lathe.at(self.foot);
        lathe.add_ball(self.thigh, 0.066);
        lathe.add_ball(self.shin, 0.052);
        lathe.add_ball(self.foot, 0.036);
        lathe.add(self.thigh, hip, knee, THIGH);
        lathe.add(self.shin, knee, ankle, SHIN);

        let heel = ankle + offset(-0.058, -0.065);
        let ball = ankle + offset(-0.078, 0.16);
        lathe.add(self.foot, heel, ball, FOOT);
        let tip = ball + offset(-0.008, 0.06);
        lathe.add(self.toes, ball + offset(0.0, -0.04), tip, TOES);
    }
}

fn add_finger(lathe: &mut Lathe, bone: BoneIndex) {
    let skeleton = lathe.skeleton;
    let start = lathe.at(bone);
    let tip = if let Some(child) = skeleton.children(bone).next() {
        lathe.at(child)
    } else if let Some(parent) = skeleton.parent(bone) {
        start + (start - lathe.at(parent)) * FINGERTIP_SHARE
    } else {
        return;
    };
    let overlap = (tip - start).normalize_or_zero() * FINGER_OVERLAP;
    lathe.add(bone, start - overlap, tip + overlap, FINGER);
}
