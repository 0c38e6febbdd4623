//! Works out what in a pose each segment of a track table stands for.

use glam::Vec4;

use super::error::EncodeError;
use super::limb::RiggedLimb;
use crate::anim::{BoneIndex, CurveKind, Drive, Figure, PerBone, Rig, Skeleton, Transform};
use crate::edit::sampled::SampledPose;
use crate::families::fox::clip::curve_kind;
use crate::formats::fox::streams::Tracks;
use crate::formats::fox::tracks::SegmentKind;

/// What a segment holds the rotation or the position of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Subject {
    Root,
    /// A bone in root space.
    Absolute(BoneIndex),
    /// A bone relative to its parent, less its rest offset.
    Local(BoneIndex),
    /// It is the target or the pole of one of the plan's limbs.
    Limb,
    /// The skeleton lacks its bone, so a pose says nothing about it.
    Absent,
}

/// What the curves can do to one bone.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Freedom {
    pub turns: bool,
    pub moves: bool,
    /// Whether IK turns it, and so only about the limb's hinge.
    pub is_in_limb: bool,
}

/// How to get the curves of one track table from poses of one figure.
#[derive(Debug)]
pub struct Plan {
    /// There is one for each segment.
    pub subjects: Vec<Subject>,
    pub limbs: Vec<RiggedLimb>,
    pub freedoms: PerBone<Freedom>,
    /// The first unit whose limb the skeleton lacks.
    pub missing_limb: Option<usize>,
}

impl Subject {
    /// The value that a segment of `kind` needs to give `pose`.
    pub fn value_in(self, pose: &SampledPose, kind: SegmentKind, skeleton: &Skeleton) -> Vec4 {
        let transform = match self {
            Self::Root => pose.root,
            Self::Absolute(bone) => pose.bones[bone],
            Self::Local(bone) => change_from_rest(skeleton, &pose.bones, bone),
            Self::Limb | Self::Absent => Transform::IDENTITY,
        };
        match curve_kind(kind) {
            CurveKind::Rotation => transform.rotation.normalize().into(),
            _ => transform.translation.extend(0.0),
        }
    }
}

/// How `bone` is turned and moved from its rest on its parent. A parent's scale counts as a move.
pub fn change_from_rest(
    skeleton: &Skeleton,
    bones: &PerBone<Transform>,
    bone: BoneIndex,
) -> Transform {
    let mut local = bones[bone];
    if let Some(parent) = skeleton.parent(bone) {
        let parent = bones[parent];
        local = local.relative_to(Transform::new(parent.rotation, parent.translation));
    }
    local.translation -= skeleton.bones()[bone].rest.translation;
    local
}

impl Freedom {
    pub fn is_driven(self) -> bool {
        self.turns || self.moves
    }
}

impl Plan {
    pub fn new(table: &Tracks, figure: &Figure) -> Result<Self, EncodeError> {
        let mut plan = Self {
            subjects: vec![Subject::Absent; table.streams().count()],
            limbs: Vec::new(),
            freedoms: vec![Freedom::default(); figure.skeleton.len()].into(),
            missing_limb: None,
        };
        if let Some(first) = table.units.first() {
            for (position, segment) in first.streams.iter().enumerate() {
                if segment.kind.is_of_root() {
                    plan.subjects[position] = Subject::Root;
                }
            }
        }
        if table.rig_driven {
            plan.add_rig(fitting_rig(table, figure)?, &figure.skeleton)?;
        } else {
            plan.add_named_bones(table, figure);
        }
        Ok(plan)
    }

    pub fn drives_any_bone(&self) -> bool {
        self.freedoms.iter().any(|freedom| freedom.is_driven())
    }

    /// The limbs in groups, each of which hangs only from limbs of the groups before it.
    pub fn limbs_by_depth(&self, skeleton: &Skeleton) -> Vec<Vec<RiggedLimb>> {
        let mut groups = Vec::new();
        for limb in &self.limbs {
            let above =
                std::iter::successors(skeleton.parent(limb.upper), |bone| skeleton.parent(*bone));
            let depth = above.filter(|bone| self.freedoms[*bone].is_in_limb).count();
            groups.resize(groups.len().max(depth + 1), Vec::new());
            groups[depth].push(*limb);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }

    /// Adds the units of a rigless table, each of which is named after its bone.
    fn add_named_bones(&mut self, table: &Tracks, figure: &Figure) {
        let mut first_segment = 0;
        for unit in &table.units {
            if let Some(bone) = figure.skeleton.find(unit.name)
                && figure.is_loose(bone)
            {
                for (position, segment) in unit.streams.iter().enumerate() {
                    match segment.kind {
                        SegmentKind::Rotation => self.freedoms[bone].turns = true,
                        SegmentKind::Position => self.freedoms[bone].moves = true,
                        _ => continue,
                    }
                    self.subjects[first_segment + position] = Subject::Local(bone);
                }
            }
            first_segment += unit.streams.len();
        }
    }

    fn add_rig(&mut self, rig: &Rig, skeleton: &Skeleton) -> Result<(), EncodeError> {
        for (position, unit) in rig.units.iter().enumerate() {
            for drive in &unit.drives {
                self.add_drive(drive, position, rig, skeleton)?;
            }
            for segment in unit.segments.clone() {
                let is_read = unit.drives.iter().any(|drive| {
                    drive.rotation_segment() == Some(segment)
                        || drive.position_segment() == Some(segment)
                });
                if !is_read && self.subjects[segment] != Subject::Root {
                    return Err(EncodeError::UnknownSegment {
                        unit: position,
                        segment,
                    });
                }
            }
        }
        Ok(())
    }

    fn add_drive(
        &mut self,
        drive: &Drive,
        unit: usize,
        rig: &Rig,
        skeleton: &Skeleton,
    ) -> Result<(), EncodeError> {
        match *drive {
            Drive::Absolute { joint, .. } => {
                if let Some(bone) = skeleton.find(rig.joints[joint]) {
                    self.add_bone(drive, bone, Subject::Absolute(bone));
                }
            }
            Drive::Local { joint, .. } => {
                if let Some(bone) = skeleton.find(rig.joints[joint]) {
                    self.add_bone(drive, bone, Subject::Local(bone));
                }
            }
            Drive::Limb(limb) => match RiggedLimb::new(&limb, rig, skeleton) {
                Some(limb) => self.add_limb(limb),
                None => self.missing_limb = self.missing_limb.or(Some(unit)),
            },
            Drive::Unsolved { unit_type, .. } => {
                return Err(EncodeError::UnsolvedUnit { unit, unit_type });
            }
        }
        Ok(())
    }

    fn add_bone(&mut self, drive: &Drive, bone: BoneIndex, subject: Subject) {
        if let Some(segment) = drive.rotation_segment() {
            self.subjects[segment] = subject;
            self.freedoms[bone].turns = true;
        }
        if let Some(segment) = drive.position_segment() {
            self.subjects[segment] = subject;
            self.freedoms[bone].moves = true;
        }
    }

    fn add_limb(&mut self, limb: RiggedLimb) {
        self.subjects[limb.target_segment] = Subject::Limb;
        self.subjects[limb.pole_segment] = Subject::Limb;
        for bone in [limb.upper, limb.lower] {
            self.freedoms[bone].turns = true;
            self.freedoms[bone].is_in_limb = true;
        }
        self.limbs.push(limb);
    }
}

/// The rig of `figure`, if it is the one that `table` was made for.
fn fitting_rig<'a>(table: &Tracks, figure: &'a Figure) -> Result<&'a Rig, EncodeError> {
    let kinds: Vec<CurveKind> = table
        .streams()
        .map(|segment| curve_kind(segment.kind))
        .collect();
    match &figure.rig {
        Some(rig) if rig.fits(table.units.len(), &kinds) => Ok(rig),
        _ => Err(EncodeError::NoRig),
    }
}
