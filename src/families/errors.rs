//! What `anim` refuses to build counts as damage in the file that it came from.

use crate::anim::{MeshError, RigError, SkeletonError};
use crate::formats::FormatError;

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
