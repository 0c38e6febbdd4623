//! The parts that a figure is divided into.

use super::channels::LooseChannels;
use super::index::{BoneIndex, ChainIndex};
use super::rig::LimbKind;

/// What is selected, masked and muted as one: the root, a unit of the rig, or a loose bone.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Chain {
    /// The bones that it sets.
    pub bones: Vec<BoneIndex>,
    /// What people call it, if the rig says.
    pub label: Option<String>,
    pub limb: Option<LimbKind>,
    pub channel_count: usize,
    /// Its channels, if it is a loose bone.
    pub loose: Option<LooseChannels>,
}

/// What one animated value of a figure is for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Channel {
    pub chain: ChainIndex,
    pub bone: Option<BoneIndex>,
    pub role: Role,
}

/// How the solver reads a channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// No bone is set from it.
    Unused,
    Rotation,
    Position,
    IkTarget,
    /// It is stored as a rotation, and blended as a direction.
    IkPole,
}

impl Channel {
    /// Whether a clip stores it as a quaternion.
    pub fn is_rotation(&self) -> bool {
        matches!(self.role, Role::Rotation | Role::IkPole)
    }
}

impl Role {
    /// What to call a curve in this role, if that is more than its kind says.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Unused => Some("unused"),
            Self::IkTarget => Some("IK target"),
            Self::IkPole => Some("IK pole"),
            Self::Rotation | Self::Position => None,
        }
    }
}
