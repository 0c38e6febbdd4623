//! A group of curves, what it moves, and how.

use std::ops::Range;
use std::sync::Arc;

/// How a track finds what it moves.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Target {
    Root,
    /// A unit of a rig, by the hash of its name. The rig says what its curves mean.
    RigUnit(u32),
    /// A bone, by the hash of its name.
    Bone(u32),
    /// A bone, by its position in the skeleton or in one branch of it.
    Node(usize),
    /// The texture coordinates of some materials.
    Uv(UvTarget),
    /// A motion point or a shader value, which is no part of the pose.
    Extra,
}

/// Which texture matrix a track moves.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct UvTarget {
    /// The track moves every material that has this name among its `uv_bindings`.
    pub binding: Arc<str>,
    /// The track's position among those of its binding. Their matrices multiply in that order.
    pub node: usize,
    /// Channel 0 is the base texture, and 1 the second pass. Any other moves nothing.
    pub channel: u32,
}

/// How the keys of a track apply to a bone. It has no effect on a track that moves anything else.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blend {
    /// A key is the bone's whole transform, relative to its parent.
    Replace,
    /// A key is relative to the bone's rest transform.
    AddToRest,
    /// A key is a difference in the parent's space, laid on whatever the layers below have made.
    Additive,
}

/// The curves of a clip that move one thing.
#[derive(Debug, Clone, PartialEq)]
pub struct Track {
    pub name: String,
    pub target: Target,
    pub blend: Blend,
    /// Its positions among the clip's curves. A curve without data is left out.
    pub curves: Range<usize>,
}
