//! What the curves of a rig-driven clip mean.
//!
//! Such a clip is a list of numbered *segments*, one curve each. The rig groups them into *units*,
//! and says how each unit drives its *joints*, which stand for bones.

use std::ops::{Deref, Range};

use glam::Vec3A;

use super::curve::CurveKind;

/// The contents of a [`Rig`], before they have been checked.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RigParts {
    pub name: String,
    pub units: Vec<RigUnit>,
    /// The hash of each joint's bone.
    pub joints: Vec<u32>,
    pub segment_count: usize,
    pub masks: Vec<Mask>,
    /// The units that swap when a pose is mirrored.
    pub mirror_pairs: Vec<MirrorPair>,
    /// The name of the mask that one clip is laid over another through, unless the user picks one.
    pub overlay_mask: Option<String>,
}

/// A rig whose every joint, segment and unit number is in range.
///
/// It names bones by hash and holds no offsets, so one rig fits many skeletons.
#[derive(Debug, Clone, PartialEq)]
pub struct Rig(RigParts);

/// Why some parts do not form a rig.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RigError {
    #[error("unit {0} of the rig is damaged: it uses a joint or curve that the rig lacks")]
    Unit(usize),
    #[error("the rig's mask {0} is damaged: it does not have one weight for each unit")]
    Mask(String),
    #[error("the rig is damaged: it mirrors a unit that it lacks")]
    MirrorPair,
}

/// A part of the body that is masked and blended as one, such as an arm.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RigUnit {
    pub segments: Range<usize>,
    pub drives: Vec<Drive>,
    /// What people call it, such as "Left arm", if that is known.
    pub label: Option<String>,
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

/// Two bones that are set by inverse kinematics.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LimbDrive {
    pub kind: LimbKind,
    /// The upper bone, the lower bone, and the bone at the tip.
    pub joints: [usize; 3],
    /// The segment of the position that the tip reaches for.
    pub target: usize,
    /// The segment of the rotation that says which way the knee or elbow points.
    pub pole: usize,
    /// The axis that the knee or elbow bends about, at rest.
    pub hinge: Vec3A,
}

/// The kinds of limb differ in what their target follows in a blend, and in what reaches it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LimbKind {
    Arm,
    Leg,
    /// The target is for the joint `hoof`, which hangs from the limb's tip by the rotation in the
    /// segment `ankle`.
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

/// The positions of two units that are each other's reflection.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MirrorPair {
    pub left: usize,
    pub right: usize,
}

impl Drive {
    /// Sets `joint` by a rotation in root space.
    pub fn absolute_rotation(joint: usize, rotation: usize) -> Self {
        Self::Absolute {
            joint,
            rotation,
            position: None,
        }
    }

    /// Sets `joint` by a rotation relative to its parent.
    pub fn local_rotation(joint: usize, rotation: usize) -> Self {
        Self::Local {
            joint,
            rotation,
            position: None,
        }
    }

    /// The joints that it sets: two for a limb, and else one.
    pub fn joints(&self) -> &[usize] {
        match self {
            Self::Absolute { joint, .. }
            | Self::Local { joint, .. }
            | Self::Unsolved { joint, .. } => std::slice::from_ref(joint),
            Self::Limb(limb) => &limb.joints[..2],
        }
    }

    /// The segment that it reads as a rotation.
    pub fn rotation_segment(&self) -> Option<usize> {
        match *self {
            Self::Absolute { rotation, .. } | Self::Local { rotation, .. } => Some(rotation),
            Self::Limb(limb) => Some(limb.pole),
            Self::Unsolved { .. } => None,
        }
    }

    /// The segment that it reads as a position.
    pub fn position_segment(&self) -> Option<usize> {
        match *self {
            Self::Absolute { position, .. } | Self::Local { position, .. } => position,
            Self::Limb(limb) => Some(limb.target),
            Self::Unsolved { .. } => None,
        }
    }
}

impl RigParts {
    /// The mask of that name, in any letter case.
    pub fn mask(&self, name: &str) -> Option<&Mask> {
        self.masks
            .iter()
            .find(|mask| mask.name.eq_ignore_ascii_case(name))
    }

    fn has_all_used_by(&self, drive: &Drive) -> bool {
        let mut joints = drive.joints().to_vec();
        let mut segments = Vec::new();
        segments.extend(drive.rotation_segment());
        segments.extend(drive.position_segment());
        if let Drive::Limb(limb) = drive {
            joints.extend(limb.joints);
            if let LimbKind::AnimalLeg { hoof, ankle } = limb.kind {
                joints.push(hoof);
                segments.push(ankle);
            }
        }
        joints.iter().all(|joint| *joint < self.joints.len())
            && segments.iter().all(|segment| *segment < self.segment_count)
    }
}

impl Rig {
    pub fn new(parts: RigParts) -> Result<Self, RigError> {
        for (position, unit) in parts.units.iter().enumerate() {
            let is_sound = unit.segments.end <= parts.segment_count
                && unit.drives.iter().all(|drive| parts.has_all_used_by(drive));
            if !is_sound {
                return Err(RigError::Unit(position));
            }
        }
        for mask in &parts.masks {
            if mask.weights.len() != parts.units.len() {
                return Err(RigError::Mask(mask.name.clone()));
            }
        }
        for pair in &parts.mirror_pairs {
            if pair.left.max(pair.right) >= parts.units.len() {
                return Err(RigError::MirrorPair);
            }
        }
        Ok(Self(parts))
    }

    /// The drives of every unit, in order.
    pub fn drives(&self) -> impl Iterator<Item = &Drive> {
        self.units.iter().flat_map(|unit| &unit.drives)
    }

    /// Whether a clip's counts agree with the rig's, and each of its `segments` is of the kind that
    /// the rig takes it for.
    pub fn fits(&self, unit_count: usize, segments: &[CurveKind]) -> bool {
        if self.units.len() != unit_count || self.segment_count != segments.len() {
            return false;
        }
        let is_of_kind = |segment: Option<usize>, kind: CurveKind| {
            segment.is_none_or(|segment| segments[segment] == kind)
        };
        self.drives().all(|drive| {
            is_of_kind(drive.rotation_segment(), CurveKind::Rotation)
                && is_of_kind(drive.position_segment(), CurveKind::Position)
        })
    }
}

/// The parts can be read but not changed, so they stay valid.
impl Deref for Rig {
    type Target = RigParts;

    fn deref(&self) -> &RigParts {
        &self.0
    }
}
