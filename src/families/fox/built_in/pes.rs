//! The PES body rig and skeleton, and how a PES mesh is put on them.

use glam::{Quat, Vec3};

use super::builder::{Builder, BuiltIn, MaskRow};
use crate::anim::{Drive, Humanoid};

const LEFT: &str = "_l";
const RIGHT: &str = "_r";

/// The two versions of the rig differ only in the unused segments of their legs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Legs {
    /// A leg has an IK target.
    WithoutPole,
    /// A leg has an IK target and a pole, as in PES 2017.
    WithPole,
}

/// One bone in the table of a body part.
struct Row {
    name: &'static str,
    /// Its position in model space. For a limb, that is on the left side.
    position: Vec3,
}

const fn row(name: &'static str, position: [f32; 3]) -> Row {
    Row {
        name,
        position: Vec3::from_array(position),
    }
}

const ROOT_JOINT: usize = 0;
const PELVIS_JOINT: usize = 1;
// Places in the tables of the parts.
const FOOT: usize = 2;
const CHEST: usize = 1;
const NECK: usize = 2;
const HEAD: usize = 3;
const HAND: usize = 3;

const ROOT: Row = row("sk_root_hip", [0.0, 1.09612, 0.0]);
const PELVIS: Row = row("dsk_hip", [0.0, 0.992081, -0.01835]);
const LEG: [Row; 3] = [
    row("sk_thigh", [0.09, 0.959973, 0.052909]),
    row("sk_leg", [0.089916, 0.540183, 0.088034]),
    row("sk_foot", [0.089829, 0.100869, 0.041371]),
];
const TRUNK: [Row; 4] = [
    row("sk_belly", [0.0, 1.09612, 0.0]),
    row("sk_chest", [0.0, 1.262772, 0.013794]),
    row("sk_neck", [0.0, 1.532053, 0.033468]),
    row("sk_head", [0.0, 1.640056, 0.054333]),
];
const ARM: [Row; 4] = [
    row("sk_shoulder", [0.10508, 1.467052, 0.033469]),
    row("sk_upperarm", [0.195, 1.467052, 0.033468]),
    row("sk_forearm", [0.483665, 1.467049, 0.005673]),
    row("sk_hand", [0.769688, 1.467047, 0.053537]),
];

const MASKS: [MaskRow; 8] = [
    MaskRow::new("MirrorL", &[3, 4, 11, 12]),
    MaskRow::new("MirrorR", &[5, 6, 13, 14]),
    MaskRow::new("LArm", &[11, 12]),
    MaskRow::new("RArm", &[13, 14]),
    MaskRow::new("LRArm", &[11, 12, 13, 14]).and_partly(&[(8, 0.3)]),
    MaskRow::new("UBody", &[8, 9, 10, 11, 12, 13, 14]).and_partly(&[(7, 0.3)]),
    MaskRow::new("UBodyLArm", &[8, 9, 10, 11, 12]).and_partly(&[(7, 0.3)]),
    MaskRow::new("UBodyRArm", &[8, 9, 10, 13, 14]).and_partly(&[(7, 0.3)]),
];

/// A body bone, and the words in the name of a mesh's helper bone that suggest it.
///
/// The game's own rules for those bones are not published.
const HINTS: [(&str, &str); 12] = [
    ("sk_hand", "skh_ wrist"),
    ("sk_head", "skf_"),
    ("sk_upperarm", "deltoid upperarm sleeve"),
    ("sk_forearm", "elbow forearm"),
    ("sk_shoulder", "clavicle trapezius"),
    ("sk_thigh", "thigh hem"),
    ("sk_leg", "knee leg"),
    ("sk_foot", "toe foot"),
    ("dsk_hip", "hip pants"),
    ("sk_belly", "belly"),
    ("sk_chest", "pectoralis scapula sternum collar"),
    ("sk_neck", "neck"),
];

pub fn build(legs_version: Legs) -> BuiltIn {
    let mut builder = Builder::default();
    add_chain(&mut builder, &[ROOT, PELVIS], "", None, Vec3::ZERO);
    let legs = [LEFT, RIGHT].map(|side| {
        add_chain(
            &mut builder,
            &LEG,
            side,
            Some(PELVIS_JOINT),
            PELVIS.position,
        )
    });
    let trunk = add_chain(&mut builder, &TRUNK, "", Some(ROOT_JOINT), ROOT.position);
    let chest = trunk + CHEST;
    let arms = [LEFT, RIGHT]
        .map(|side| add_chain(&mut builder, &ARM, side, Some(chest), TRUNK[CHEST].position));

    add_hip_units(&mut builder);
    for leg in legs {
        add_leg_units(&mut builder, leg, legs_version);
    }
    for joint in trunk..trunk + TRUNK.len() {
        builder.add_local_unit(0, joint..joint + 1);
    }
    for arm in arms {
        add_arm_units(&mut builder, arm);
    }

    let humanoid = Humanoid {
        pelvis: builder.hash(PELVIS_JOINT),
        belly: builder.hash(trunk),
        chest: builder.hash(chest),
        neck: builder.hash(trunk + NECK),
        head: builder.hash(trunk + HEAD),
        arms: arms.map(|arm| builder.arm(arm)),
        legs: legs.map(|leg| builder.leg(leg)),
        fingers: Vec::new(),
    };
    builder.finish("Built-in PES player", "HumanBody", &MASKS, humanoid)
}

/// Adds `rows`, each under the one before and the first under `parent`, and returns the first
/// joint.
fn add_chain(
    builder: &mut Builder,
    rows: &[Row],
    suffix: &str,
    mut parent: Option<usize>,
    mut parent_position: Vec3,
) -> usize {
    let first = builder.next_joint();
    for row in rows {
        let mut position = row.position;
        if suffix == RIGHT {
            position.x = -position.x;
        }
        let joint = builder.next_joint();
        let name = format!("{}{suffix}", row.name);
        builder.add_bone(name, parent, position - parent_position);
        parent = Some(joint);
        parent_position = position;
    }
    first
}

fn add_hip_units(builder: &mut Builder) {
    builder.add_root_unit();
    let hip = Drive::Local {
        joint: ROOT_JOINT,
        rotation: builder.next_segment(),
        position: Some(builder.next_segment() + 1),
    };
    builder.add_unit(2, vec![hip]);
    builder.add_local_unit(0, PELVIS_JOINT..PELVIS_JOINT + 1);
}

fn add_leg_units(builder: &mut Builder, thigh: usize, version: Legs) {
    let unused_segments = match version {
        Legs::WithoutPole => 1,
        Legs::WithPole => 2,
    };
    let foot = thigh + FOOT;
    builder.add_local_unit(unused_segments, thigh..foot);
    builder.add_local_unit(0, foot..foot + 1);
}

fn add_arm_units(builder: &mut Builder, shoulder: usize) {
    // The segment after the shoulder's is an unused IK target.
    let first = builder.next_segment();
    let drives = vec![
        Drive::local_rotation(shoulder, first),
        Drive::local_rotation(shoulder + 1, first + 2),
        Drive::local_rotation(shoulder + 2, first + 3),
    ];
    builder.add_unit(4, drives);
    let hand = shoulder + HAND;
    builder.add_local_unit(0, hand..hand + 1);
}

/// The name of the body bone that a mesh's helper bone should ride on, without its side.
pub fn body_bone_for(helper: &str) -> Option<&'static str> {
    for (bone, words) in HINTS {
        if words.split(' ').any(|word| helper.contains(word)) {
            return Some(bone);
        }
    }
    None
}

/// The rotation of a body bone from the A-pose that meshes are modelled in to the T-pose of clips.
pub fn mesh_to_clip_rotation(body_bone: &str) -> Quat {
    let side = if body_bone.ends_with(RIGHT) {
        -1.0
    } else {
        1.0
    };
    match body_bone.trim_end_matches(RIGHT).trim_end_matches(LEFT) {
        "sk_upperarm" | "sk_forearm" | "sk_hand" => {
            Quat::from_xyzw(0.0367, 0.0, 0.3809 * side, 0.9239).normalize()
        }
        "sk_thigh" | "sk_leg" | "sk_foot" => {
            Quat::from_xyzw(0.0, -0.0051 * side, -0.0608 * side, 0.9981).normalize()
        }
        _ => Quat::IDENTITY,
    }
}
