//! MGSV's rig for people, on the standard male skeleton.

use glam::{Vec3, Vec3A};

use super::builder::{Builder, BuiltIn, MaskRow};
use crate::anim::{Drive, Humanoid, HumanoidLeg, LimbDrive, LimbKind, Side};
use crate::families::fox::rig::conventions::HUMAN_RIG;

/// One bone in the table of a body part.
struct Row {
    name: &'static str,
    /// The parent's place in the same table. With none, it is the bone that the part hangs from.
    parent: Option<usize>,
    /// The offset on the left side, in millimetres.
    offset: [i16; 3],
}

const fn row(name: &'static str, parent: Option<usize>, offset: [i16; 3]) -> Row {
    Row {
        name,
        parent,
        offset,
    }
}

// The joints of the trunk.
const WAIST: usize = 0;
const SPINE: usize = 1;
const CHEST: usize = 2;
const NECK: usize = 3;
const HEAD: usize = 4;
// Places in the tables of the limbs.
const UPPER_ARM: usize = 1;
const HAND: usize = 3;
const FOOT: usize = 2;
const TOE: usize = 3;

const TRUNK: [Row; 5] = [
    row("WAIST", None, [0, 0, 0]),
    row("SPINE", Some(0), [0, 3, 0]),
    row("CHEST", Some(1), [0, 151, 0]),
    row("NECK", Some(2), [0, 309, 0]),
    row("HEAD", Some(3), [0, 71, -15]),
];
const ARM: [Row; 4] = [
    row("SHLD", None, [28, 230, 36]),
    row("UARM", Some(0), [160, 18, -67]),
    row("FARM", Some(1), [284, 0, 0]),
    row("HAND", Some(2), [255, 0, 0]),
];
const LEG: [Row; 4] = [
    row("THIGH", None, [96, -95, 28]),
    row("LEG", Some(0), [0, -429, -22]),
    row("FOOT", Some(1), [0, -439, -26]),
    row("TOE", Some(2), [0, -92, 155]),
];
const FINGERS: [Row; 16] = [
    row("F10", None, [8, -9, 26]),
    row("F11", Some(0), [43, -19, 8]),
    row("F12", Some(1), [30, -11, 0]),
    row("F21", None, [87, 18, 29]),
    row("F22", Some(3), [43, 0, 0]),
    row("F23", Some(4), [27, 0, 0]),
    row("F31", None, [90, 18, 6]),
    row("F32", Some(6), [46, 0, 0]),
    row("F33", Some(7), [27, 0, 0]),
    row("F40", None, [25, 12, -21]),
    row("F41", Some(9), [60, 5, 5]),
    row("F42", Some(10), [46, 0, 0]),
    row("F43", Some(11), [26, 0, 0]),
    row("F51", Some(9), [53, 0, -16]),
    row("F52", Some(13), [34, 0, 0]),
    row("F53", Some(14), [24, 0, 0]),
];

const MASKS: [MaskRow; 15] = [
    MaskRow::new("Lower", &[0, 1, 2, 10, 11, 12, 13, 14, 15]),
    MaskRow::new("Upper", &[2, 3, 4, 5, 6, 7, 8, 9, 16, 17]),
    MaskRow::new("Head", &[5]),
    MaskRow::new("LArm", &[6, 7, 16]),
    MaskRow::new("RArm", &[8, 9, 17]),
    MaskRow::new("LHand", &[16]).and_partly(&[(7, 0.001)]),
    MaskRow::new("RHand", &[17]).and_partly(&[(9, 0.001)]),
    MaskRow::new("MirrorL", &[6, 7, 10, 11, 14, 16]),
    MaskRow::new("MirrorR", &[8, 9, 12, 13, 15, 17]),
    MaskRow::new("CarryUpper", &[3, 4, 5]).and_partly(&[(1, 0.001), (2, 0.5)]),
    MaskRow::new("CarryLArm", &[6, 7, 16]).and_partly(&[(3, 0.5)]),
    MaskRow::new("CarryBody", &[0, 2, 3, 4, 5, 8, 9]),
    MaskRow::new("WeakLower", &[0, 2, 3, 4, 5, 6, 7, 8, 9, 16, 17]).and_partly(&[
        (1, 0.7),
        (10, 0.7),
        (11, 0.7),
        (12, 0.7),
        (13, 0.7),
        (14, 0.7),
        (15, 0.7),
    ]),
    MaskRow::new("HeadAndLArm", &[5, 6, 7, 16]),
    MaskRow::new("HeadAndRArm", &[5, 8, 9, 17]),
];

/// The first joint of each part that comes in pairs: the left one's, then the right one's.
struct Pairs {
    arms: [usize; 2],
    legs: [usize; 2],
    fingers: [usize; 2],
}

pub fn build() -> BuiltIn {
    let mut builder = Builder::default();
    let pairs = add_skeleton(&mut builder);
    add_units(&mut builder, &pairs);
    let humanoid = humanoid(&builder, &pairs);
    builder.finish("Built-in MGSV human", HUMAN_RIG, &MASKS, humanoid)
}

fn add_skeleton(builder: &mut Builder) -> Pairs {
    add_part(builder, &TRUNK, 0, Side::Centre, None);
    let left_arm = add_part(builder, &ARM, 10, Side::Left, Some(CHEST));
    let right_arm = add_part(builder, &ARM, 20, Side::Right, Some(CHEST));
    let left_leg = add_part(builder, &LEG, 30, Side::Left, Some(WAIST));
    let right_leg = add_part(builder, &LEG, 40, Side::Right, Some(WAIST));
    let left_fingers = add_part(builder, &FINGERS, 101, Side::Left, Some(left_arm + HAND));
    let right_fingers = add_part(builder, &FINGERS, 201, Side::Right, Some(right_arm + HAND));
    Pairs {
        arms: [left_arm, right_arm],
        legs: [left_leg, right_leg],
        fingers: [left_fingers, right_fingers],
    }
}

/// Adds `rows` under `parent`, with names numbered from `number`, and returns the first joint.
fn add_part(
    builder: &mut Builder,
    rows: &[Row],
    number: usize,
    side: Side,
    parent: Option<usize>,
) -> usize {
    let letter = match side {
        Side::Left => "L",
        Side::Centre => "",
        Side::Right => "R",
    };
    let first = builder.next_joint();
    for (place, row) in rows.iter().enumerate() {
        let name = format!("SKL_{:03}_{letter}{}", number + place, row.name);
        let mut offset = Vec3::from(row.offset.map(f32::from)) / 1000.0;
        if side == Side::Right {
            offset.x = -offset.x;
        }
        let own_parent = match row.parent {
            Some(place) => Some(first + place),
            None => parent,
        };
        builder.add_bone(name, own_parent, offset);
    }
    first
}

fn add_units(builder: &mut Builder, pairs: &Pairs) {
    builder.add_root_unit();
    let waist = Drive::Absolute {
        joint: WAIST,
        rotation: builder.next_segment(),
        position: Some(builder.next_segment() + 1),
    };
    builder.add_unit(2, vec![waist]);
    for joint in [SPINE, CHEST, NECK, HEAD] {
        builder.add_absolute_unit(joint);
    }
    for (arm, hinge) in pairs.arms.into_iter().zip([Vec3A::NEG_Y, Vec3A::Y]) {
        let first = builder.next_segment();
        let shoulder = Drive::absolute_rotation(arm, first);
        let limb = limb(LimbKind::Arm, arm + UPPER_ARM, first + 1, hinge);
        builder.add_unit(3, vec![shoulder, limb]);
        builder.add_absolute_unit(arm + HAND);
    }
    for leg in pairs.legs {
        let limb = limb(LimbKind::Leg, leg, builder.next_segment(), Vec3A::X);
        builder.add_unit(2, vec![limb]);
        builder.add_absolute_unit(leg + FOOT);
    }
    for leg in pairs.legs {
        builder.add_local_unit(0, leg + TOE..leg + TOE + 1);
    }
    for thumb in pairs.fingers {
        builder.add_local_unit(0, thumb..thumb + FINGERS.len());
    }
}

/// A limb of three joints from `upper` on. Its pole is the segment after its `target`.
fn limb(kind: LimbKind, upper: usize, target: usize, hinge: Vec3A) -> Drive {
    Drive::Limb(LimbDrive {
        kind,
        joints: [upper, upper + 1, upper + 2],
        target,
        pole: target + 1,
        hinge,
    })
}

fn humanoid(builder: &Builder, pairs: &Pairs) -> Humanoid {
    let fingers = pairs.fingers.into_iter();
    let finger_joints = fingers.flat_map(|thumb| thumb..thumb + FINGERS.len());
    Humanoid {
        pelvis: builder.hash(WAIST),
        belly: builder.hash(SPINE),
        chest: builder.hash(CHEST),
        neck: builder.hash(NECK),
        head: builder.hash(HEAD),
        arms: pairs.arms.map(|arm| builder.arm(arm)),
        legs: pairs.legs.map(|leg| HumanoidLeg {
            toe: Some(builder.hash(leg + TOE)),
            ..builder.leg(leg)
        }),
        fingers: finger_joints.map(|joint| builder.hash(joint)).collect(),
    }
}
