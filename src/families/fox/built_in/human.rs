//! MGSV's `HumanFinger` rig on the standard male skeleton. Offsets are for the left side, in millimetres.

use glam::Vec3A;

use super::{Builder, BuiltIn, MaskRow};
use crate::anim::{Drive, LimbDrive, LimbKind};

/// A name, the parent's place in the same list (none for the bone that the list hangs from), and an offset.
type Row = (&'static str, Option<usize>, [i16; 3]);

const TRUNK: [Row; 5] = [
    ("WAIST", None, [0, 0, 0]),
    ("SPINE", Some(0), [0, 3, 0]),
    ("CHEST", Some(1), [0, 151, 0]),
    ("NECK", Some(2), [0, 309, 0]),
    ("HEAD", Some(3), [0, 71, -15]),
];
const ARM: [Row; 4] = [
    ("SHLD", None, [28, 230, 36]),
    ("UARM", Some(0), [160, 18, -67]),
    ("FARM", Some(1), [284, 0, 0]),
    ("HAND", Some(2), [255, 0, 0]),
];
const LEG: [Row; 4] = [
    ("THIGH", None, [96, -95, 28]),
    ("LEG", Some(0), [0, -429, -22]),
    ("FOOT", Some(1), [0, -439, -26]),
    ("TOE", Some(2), [0, -92, 155]),
];
const FINGERS: [Row; 16] = [
    ("F10", None, [8, -9, 26]),
    ("F11", Some(0), [43, -19, 8]),
    ("F12", Some(1), [30, -11, 0]),
    ("F21", None, [87, 18, 29]),
    ("F22", Some(3), [43, 0, 0]),
    ("F23", Some(4), [27, 0, 0]),
    ("F31", None, [90, 18, 6]),
    ("F32", Some(6), [46, 0, 0]),
    ("F33", Some(7), [27, 0, 0]),
    ("F40", None, [25, 12, -21]),
    ("F41", Some(9), [60, 5, 5]),
    ("F42", Some(10), [46, 0, 0]),
    ("F43", Some(11), [26, 0, 0]),
    ("F51", Some(9), [53, 0, -16]),
    ("F52", Some(13), [34, 0, 0]),
    ("F53", Some(14), [24, 0, 0]),
];

const MASKS: [MaskRow; 15] = [
    ("Lower", &[0, 1, 2, 10, 11, 12, 13, 14, 15], &[]),
    ("Upper", &[2, 3, 4, 5, 6, 7, 8, 9, 16, 17], &[]),
    ("Head", &[5], &[]),
    ("LArm", &[6, 7, 16], &[]),
    ("RArm", &[8, 9, 17], &[]),
    ("LHand", &[16], &[(7, 0.001)]),
    ("RHand", &[17], &[(9, 0.001)]),
    ("MirrorL", &[6, 7, 10, 11, 14, 16], &[]),
    ("MirrorR", &[8, 9, 12, 13, 15, 17], &[]),
    ("CarryUpper", &[3, 4, 5], &[(1, 0.001), (2, 0.5)]),
    ("CarryLArm", &[6, 7, 16], &[(3, 0.5)]),
    ("CarryBody", &[0, 2, 3, 4, 5, 8, 9], &[]),
    (
        "WeakLower",
        &[0, 2, 3, 4, 5, 6, 7, 8, 9, 16, 17],
        &[
            (1, 0.7),
            (10, 0.7),
            (11, 0.7),
            (12, 0.7),
            (13, 0.7),
            (14, 0.7),
            (15, 0.7),
        ],
    ),
    ("HeadAndLArm", &[5, 6, 7, 16], &[]),
    ("HeadAndRArm", &[5, 8, 9, 17], &[]),
];

/// Adds `rows` under `parent`, numbered from `number`, and returns the first.
fn add_bones(
    builder: &mut Builder,
    rows: &[Row],
    number: usize,
    side: &str,
    parent: Option<usize>,
) -> usize {
    let first = builder.bones.len();
    for (place, (name, above, offset)) in rows.iter().enumerate() {
        let [x, y, z] = offset.map(|millimetres| f32::from(millimetres) / 1000.0);
        let name = format!("SKL_{:03}_{side}{name}", number + place);
        builder.bone(
            name,
            above.map(|above| first + above).or(parent),
            [if side == "R" { -x } else { x }, y, z],
        );
    }
    first
}

pub fn build() -> BuiltIn {
    let mut builder = Builder::default();
    add_bones(&mut builder, &TRUNK, 0, "", None);
    let arms = [(10, "L"), (20, "R")]
        .map(|(number, side)| add_bones(&mut builder, &ARM, number, side, Some(2)));
    let legs = [(30, "L"), (40, "R")]
        .map(|(number, side)| add_bones(&mut builder, &LEG, number, side, Some(0)));
    let hands = [(101, "L", arms[0]), (201, "R", arms[1])]
        .map(|(number, side, arm)| add_bones(&mut builder, &FINGERS, number, side, Some(arm + 3)));

    let turned = |joint: usize, rotation: usize| Drive::Absolute {
        joint,
        rotation,
        position: None,
    };
    let limb = |kind: LimbKind, upper: usize, target: usize, hinge: Vec3A| {
        Drive::Limb(LimbDrive {
            kind,
            joints: [upper, upper + 1, upper + 2],
            target,
            pole: target + 1,
            hinge,
        })
    };
    builder.unit(2, |_| Vec::new());
    builder.unit(2, |rotation| {
        vec![Drive::Absolute {
            joint: 0,
            rotation,
            position: Some(rotation + 1),
        }]
    });
    (1..TRUNK.len()).for_each(|joint| builder.unit(1, |first| vec![turned(joint, first)]));
    for (arm, hinge) in arms.into_iter().zip([Vec3A::NEG_Y, Vec3A::Y]) {
        builder.unit(3, |first| {
            vec![
                turned(arm, first),
                limb(LimbKind::Arm, arm + 1, first + 1, hinge),
            ]
        });
        builder.unit(1, |first| vec![turned(arm + 3, first)]);
    }
    for leg in legs {
        builder.unit(2, |first| vec![limb(LimbKind::Leg, leg, first, Vec3A::X)]);
        builder.unit(1, |first| vec![turned(leg + 2, first)]);
    }
    legs.into_iter()
        .for_each(|leg| builder.local_unit(0, leg + 3..leg + 4));
    hands
        .into_iter()
        .for_each(|hand| builder.local_unit(0, hand..hand + FINGERS.len()));
    builder.finish("Built-in MGSV human", "HumanFinger", &MASKS)
}
