//! Turns each format's structs into the types of `anim`.

// What this module handles comes from files, so no index may be taken on trust.
#![warn(clippy::indexing_slicing)]

pub mod fox;
mod names;
pub mod renderware;
pub use names::Names;

use crate::anim::{MeshError, RigError, SkeletonError};
use crate::formats::FormatError;

/// Our own procedural motion on the human rig. `src/demo` generates it.
pub const DEMO_ARCHIVE: &[u8] = include_bytes!("../../assets/demo.mtar");
/// The folder and names that its keys are hashed from.
pub const DEMO_FOLDER: &str = "/Assets/ganiview/demo/";
pub const DEMO_CLIPS: [&str; 6] = [
    "demo_idle",
    "demo_walk_st",
    "demo_walk_lp",
    "demo_walk_ed",
    "demo_run_lp",
    "demo_wave",
];

impl From<SkeletonError> for FormatError {
    fn from(error: SkeletonError) -> Self {
        Self::Unsupported(format!("its skeleton is damaged: {error}"))
    }
}

impl From<RigError> for FormatError {
    fn from(error: RigError) -> Self {
        Self::Unsupported(error.to_string())
    }
}

impl From<MeshError> for FormatError {
    fn from(error: MeshError) -> Self {
        Self::Unsupported(format!("its mesh is damaged: {error}"))
    }
}
