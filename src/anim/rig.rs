use std::ops::Range;

use glam::Vec3A;

use super::CurveKind;

/// What the curves of a clip mean. It names bones by hash and holds no offsets, so one rig fits many skeletons.
#[derive(Debug, Clone, PartialEq)]
pub struct Rig {
    pub name: String,
    pub units: Vec<RigUnit>,
    /// The hash of each joint's bone.
    pub joints: Vec<u32>,
    pub segment_count: usize,
    pub masks: Vec<Mask>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct RigUnit {
    pub segments: Range<usize>,
    pub drives: Vec<Drive>,
}

/// How segments set a joint.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Drive {
    /// The rotation, and the position if there is one, are in root space.
    Absolute {
        joint: usize,
        rotation: usize,
        position: Option<usize>,
    },
    /// The rotation is relative to the parent, and the position adds to the rest offset.
    Local {
        joint: usize,
        rotation: usize,
        position: Option<usize>,
    },
    Limb(LimbDrive),
    /// The unit's type has no known solve, so the joint follows its parent.
    Unsolved {
        joint: usize,
        unit_type: u32,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LimbDrive {
    pub kind: LimbKind,
    /// The upper bone, the lower bone, and the bone at the tip.
    pub joints: [usize; 3],
    pub target: usize,
    pub pole: usize,
    pub hinge: Vec3A,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LimbKind {
    Arm,
    Leg,
    /// The target is for the `hoof` joint, which hangs from the limb's tip by the rotation in segment `ankle`.
    AnimalLeg {
        hoof: usize,
        ankle: usize,
    },
}

/// How strongly a layer affects each unit.
#[derive(Debug, Clone, PartialEq)]
pub struct Mask {
    pub name: String,
    pub weights: Vec<f32>,
}

impl Drive {
    /// The joints that it sets.
    pub fn joints(&self) -> &[usize] {
        match self {
            Self::Absolute { joint, .. }
            | Self::Local { joint, .. }
            | Self::Unsolved { joint, .. } => std::slice::from_ref(joint),
            Self::Limb(limb) => limb.joints.split_at(2).0,
        }
    }

    /// The segments that it reads: a rotation, and perhaps a position.
    pub fn segments(&self) -> (Option<usize>, Option<usize>) {
        match *self {
            Self::Absolute {
                rotation, position, ..
            }
            | Self::Local {
                rotation, position, ..
            } => (Some(rotation), position),
            Self::Limb(limb) => (Some(limb.pole), Some(limb.target)),
            Self::Unsolved { .. } => (None, None),
        }
    }
}

impl Rig {
    pub fn drives(&self) -> impl Iterator<Item = &Drive> {
        self.units.iter().flat_map(|unit| &unit.drives)
    }

    /// Whether the counts agree, and each segment is of the kind that the rig takes it for.
    pub fn fits(&self, unit_count: usize, segments: &[CurveKind]) -> bool {
        let is = |segment: Option<usize>, kind: CurveKind| {
            segment.is_none_or(|segment| segments.get(segment) == Some(&kind))
        };
        self.units.len() == unit_count
            && self.segment_count == segments.len()
            && self
                .drives()
                .map(Drive::segments)
                .all(|(rotation, position)| {
                    is(rotation, CurveKind::Rotation) && is(position, CurveKind::Position)
                })
    }

    pub fn mask(&self, name: &str) -> Option<&Mask> {
        self.masks
            .iter()
            .find(|mask| mask.name.eq_ignore_ascii_case(name))
    }

    /// Left and right units. No other mask can be trusted for sides.
    pub fn mirror_pairs(&self) -> impl Iterator<Item = (&RigUnit, &RigUnit)> {
        let side = |name: &str| {
            let weights = self.mask(name).into_iter().flat_map(|mask| &mask.weights);
            self.units
                .iter()
                .zip(weights)
                .filter(|(_, weight)| **weight > 0.0)
                .map(|(unit, _)| unit)
        };
        side("MirrorL").zip(side("MirrorR"))
    }
}
