//! The tags by which the catalog remembers what each CryEngine file is.

use crate::catalog::{FamilyId, Format};

pub const CRYENGINE: FamilyId = FamilyId(*b"cry ");

/// A chunk file whose table has not been read yet.
pub const CHUNKS: Format = Format::new(CRYENGINE, b"chnk");
/// A `.cdf`, or a `.chr` or a `.skin` by itself.
pub const CHARACTER: Format = Format::new(CRYENGINE, b"char");
/// A `.cgf` or a `.cga`.
pub const RIGID_MODEL: Format = Format::new(CRYENGINE, b"cgf ");
/// A `.chrparams`.
pub const PARAMS: Format = Format::new(CRYENGINE, b"parm");
/// A `.caf` or an `.i_caf`.
pub const CLIP: Format = Format::new(CRYENGINE, b"caf ");
/// A clip in a `.dba`.
pub const DATABASE_CLIP: Format = Format::new(CRYENGINE, b"dba ");
/// A `.bspace` or a `.comb`.
pub const BLEND_SPACE: Format = Format::new(CRYENGINE, b"bspc");
