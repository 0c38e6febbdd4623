//! The tags by which the catalog remembers a glTF file.

use crate::catalog::{FamilyId, Format};

pub const GLTF: FamilyId = FamilyId(*b"gltf");

/// A `.glb` or a `.gltf`.
pub const FILE: Format = Format::new(GLTF, b"gltf");
