//! What the names in a Fox rig mean: which units mirror each other, and what to call them.

use crate::anim::{MirrorPair, Rig, RigError, RigParts, RigUnit};
use crate::formats::fox::hash::str_code32;

/// The name of MGSV's rig for people.
pub const HUMAN_RIG: &str = "HumanFinger";
/// No other masks can be trusted to hold exactly one side.
const LEFT_MASK: &str = "MirrorL";
const RIGHT_MASK: &str = "MirrorR";
/// The upper body, as MGSV and PES name it.
const UPPER_BODY_MASKS: [&str; 2] = ["Upper", "UBody"];

/// The first bone of each unit of the human rig, and what people call that part.
const HUMAN_LABELS: [(&str, &str); 17] = [
    ("SKL_000_WAIST", "Waist"),
    ("SKL_001_SPINE", "Spine"),
    ("SKL_002_CHEST", "Chest"),
    ("SKL_003_NECK", "Neck"),
    ("SKL_004_HEAD", "Head"),
    ("SKL_010_LSHLD", "Left arm"),
    ("SKL_013_LHAND", "Left hand"),
    ("SKL_020_RSHLD", "Right arm"),
    ("SKL_023_RHAND", "Right hand"),
    ("SKL_030_LTHIGH", "Left leg"),
    ("SKL_032_LFOOT", "Left foot"),
    ("SKL_033_LTOE", "Left toes"),
    ("SKL_040_RTHIGH", "Right leg"),
    ("SKL_042_RFOOT", "Right foot"),
    ("SKL_043_RTOE", "Right toes"),
    ("SKL_101_LF10", "Left fingers"),
    ("SKL_201_RF10", "Right fingers"),
];

/// Fills in the mirror pairs, the overlay mask and the labels of `parts`, and validates them.
pub fn rig_from(mut parts: RigParts) -> Result<Rig, RigError> {
    let left_units = units_in_mask(&parts, LEFT_MASK);
    let right_units = units_in_mask(&parts, RIGHT_MASK);
    for (left, right) in left_units.into_iter().zip(right_units) {
        parts.mirror_pairs.push(MirrorPair { left, right });
    }
    parts.overlay_mask = UPPER_BODY_MASKS
        .into_iter()
        .find(|name| parts.mask(name).is_some())
        .map(String::from);
    if parts.name == HUMAN_RIG {
        for unit in &mut parts.units {
            unit.label = human_label(unit, &parts.joints).map(String::from);
        }
    }
    Rig::new(parts)
}

/// The positions of the units that have any weight in the mask of that name.
fn units_in_mask(parts: &RigParts, name: &str) -> Vec<usize> {
    let mut units = Vec::new();
    if let Some(mask) = parts.mask(name) {
        for (unit, weight) in mask.weights.iter().enumerate() {
            if *weight > 0.0 {
                units.push(unit);
            }
        }
    }
    units
}

fn human_label(unit: &RigUnit, joints: &[u32]) -> Option<&'static str> {
    let first_joint = unit.drives.first()?.joints().first()?;
    let hash = *joints.get(*first_joint)?;
    let mut labels = HUMAN_LABELS.into_iter();
    let (_, label) = labels.find(|(bone, _)| str_code32(bone) == hash)?;
    Some(label)
}

#[cfg(test)]
mod tests {
    use crate::anim::MirrorPair;
    use crate::families::fox::built_in::{HUMAN, PES};

    #[test]
    fn every_unit_of_the_human_rig_but_the_root_has_a_label() {
        let labels: Vec<_> = HUMAN
            .rig
            .units
            .iter()
            .flat_map(|unit| &unit.label)
            .collect();
        assert_eq!(labels.len(), HUMAN.rig.units.len() - 1);
        assert_eq!(HUMAN.rig.units[8].label.as_deref(), Some("Right arm"));
    }

    #[test]
    fn masks_give_the_mirror_pairs_and_the_upper_body() {
        assert_eq!(HUMAN.rig.mirror_pairs[0], MirrorPair { left: 6, right: 8 });
        assert_eq!(HUMAN.rig.overlay_mask.as_deref(), Some("Upper"));
        assert_eq!(PES.rig.overlay_mask.as_deref(), Some("UBody"));
    }
}
