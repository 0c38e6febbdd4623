//! The tags by which the catalog remembers what each RenderWare file is.

use crate::catalog::{FamilyId, Format};

pub const RENDERWARE: FamilyId = FamilyId(*b"rw  ");

/// A file of chunks. It can hold any number of animations and models, whatever its extension.
pub const STREAM: Format = Format::new(RENDERWARE, b"rws ");
/// An animation in the older form, which has no chunks.
pub const SKA: Format = Format::new(RENDERWARE, b"ska ");
/// An ordinary picture that a material may name as its texture.
pub const IMAGE: Format = Format::new(RENDERWARE, b"img ");
