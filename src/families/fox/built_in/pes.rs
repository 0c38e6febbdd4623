//! The PES body rig and skeleton, and how a PES mesh is put on them.

use glam::{Quat, Vec3};

use super::{Builder, BuiltIn, MaskRow};
use crate::anim::Drive;

/// A name, and the position in model space; of the left side, for limbs.
type Row = (&'static str, [f32; 3]);

const ROOT: Row = ("sk_root_hip", [0.0, 1.09612, 0.0]);
const PELVIS: Row = ("dsk_hip", [0.0, 0.992081, -0.01835]);
const LEG: [Row; 3] = [
    ("sk_thigh", [0.09, 0.959973, 0.052909]),
    ("sk_leg", [0.089916, 0.540183, 0.088034]),
    ("sk_foot", [0.089829, 0.100869, 0.041371]),
];
const TRUNK: [Row; 4] = [
    ("sk_belly", [0.0, 1.09612, 0.0]),
    ("sk_chest", [0.0, 1.262772, 0.013794]),
    ("sk_neck", [0.0, 1.532053, 0.033468]),
    ("sk_head", [0.0, 1.640056, 0.054333]),
];
const ARM: [Row; 4] = [
    ("sk_shoulder", [0.10508, 1.467052, 0.033469]),
    ("sk_upperarm", [0.195, 1.467052, 0.033468]),
    ("sk_forearm", [0.483665, 1.467049, 0.005673]),
    ("sk_hand", [0.769688, 1.467047, 0.053537]),
];

const MASKS: [MaskRow; 8] = [
    ("MirrorL", &[3, 4, 11, 12], &[]),
    ("MirrorR", &[5, 6, 13, 14], &[]),
    ("LArm", &[11, 12], &[]),
    ("RArm", &[13, 14], &[]),
    ("LRArm", &[11, 12, 13, 14], &[(8, 0.3)]),
    ("UBody", &[8, 9, 10, 11, 12, 13, 14], &[(7, 0.3)]),
    ("UBodyLArm", &[8, 9, 10, 11, 12], &[(7, 0.3)]),
    ("UBodyRArm", &[8, 9, 10, 13, 14], &[(7, 0.3)]),
];

/// The game's rules for a mesh's helper bones are not published; these words in their names suggest a body bone.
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

/// Adds `rows` as a chain under `parent`, which is at `origin`, and returns the first.
fn add_chain(
    builder: &mut Builder,
    rows: &[Row],
    suffix: &str,
    mut parent: Option<usize>,
    origin: Row,
) -> usize {
    let (first, mut origin) = (builder.bones.len(), Vec3::from(origin.1));
    for (name, [x, y, z]) in rows {
        let position = Vec3::new(if suffix == "_r" { -x } else { *x }, *y, *z);
        parent = Some(builder.bone(
            format!("{name}{suffix}"),
            parent,
            (position - origin).into(),
        ));
        origin = position;
    }
    first
}

pub fn build(legs_have_poles: bool) -> BuiltIn {
    let mut builder = Builder::default();
    add_chain(&mut builder, &[ROOT, PELVIS], "", None, ("", [0.0; 3]));
    let legs = ["_l", "_r"].map(|side| add_chain(&mut builder, &LEG, side, Some(1), PELVIS));
    let trunk = add_chain(&mut builder, &TRUNK, "", Some(0), ROOT);
    let arms =
        ["_l", "_r"].map(|side| add_chain(&mut builder, &ARM, side, Some(trunk + 1), TRUNK[1]));

    builder.unit(2, |_| Vec::new());
    builder.unit(2, |rotation| {
        vec![Drive::Local {
            joint: 0,
            rotation,
            position: Some(rotation + 1),
        }]
    });
    builder.local_unit(0, 1..2);
    for leg in legs {
        builder.local_unit(1 + usize::from(legs_have_poles), leg..leg + 2);
        builder.local_unit(0, leg + 2..leg + 3);
    }
    (trunk..trunk + TRUNK.len()).for_each(|joint| builder.local_unit(0, joint..joint + 1));
    for arm in arms {
        // The segment after the shoulder's is an unused IK target.
        let local = |(joint, rotation): (usize, usize)| Drive::Local {
            joint,
            rotation,
            position: None,
        };
        builder.unit(4, |first| {
            [(arm, first), (arm + 1, first + 2), (arm + 2, first + 3)]
                .map(local)
                .into()
        });
        builder.local_unit(0, arm + 3..arm + 4);
    }
    builder.finish("Built-in PES player", "HumanBody", &MASKS)
}

/// The body bone that a mesh's helper bone should ride on, without its side.
pub fn body_bone_for(helper: &str) -> Option<&'static str> {
    HINTS
        .iter()
        .find(|(_, words)| words.split(' ').any(|word| helper.contains(word)))
        .map(|(bone, _)| *bone)
}

/// Meshes are modelled in an A-pose and clips are made for a T-pose; this turns one into the other.
pub fn mesh_to_clip_rotation(body_bone: &str) -> Quat {
    let (stem, side) = body_bone
        .strip_suffix("_r")
        .map_or((body_bone.trim_end_matches("_l"), 1.0), |stem| (stem, -1.0));
    match stem {
        "sk_upperarm" | "sk_forearm" | "sk_hand" => {
            Quat::from_xyzw(0.0367, 0.0, 0.3809 * side, 0.9239).normalize()
        }
        "sk_thigh" | "sk_leg" | "sk_foot" => {
            Quat::from_xyzw(0.0, -0.0051 * side, -0.0608 * side, 0.9981).normalize()
        }
        _ => Quat::IDENTITY,
    }
}
