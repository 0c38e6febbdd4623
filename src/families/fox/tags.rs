//! The tags by which the catalog remembers what each Fox file is.

use crate::catalog::{FamilyId, Format};

pub const FOX: FamilyId = FamilyId(*b"fox ");

/// An archive of clips.
pub const MTAR: Format = Format::new(FOX, b"mtar");
/// A clip that holds its own track layout.
pub const GANI: Format = Format::new(FOX, b"gani");
/// A clip from a type 2 archive, which MtarTool has unpacked. Its layout is in a `.trk`.
pub const HEADERLESS_GANI: Format = Format::new(FOX, b"body");
/// A `.trk`, or another of the pieces that MtarTool leaves beside a clip.
pub const SIDECAR: Format = Format::new(FOX, b"side");
/// A rig.
pub const FRIG: Format = Format::new(FOX, b"frig");
/// A model.
pub const FMDL: Format = Format::new(FOX, b"fmdl");
/// A model in an installed game, of which only the path is known so far.
pub const UNREAD_MODEL: Format = Format::new(FOX, b"mdl?");
/// A model whose bones are not those that clips move. It is fitted onto a PES skeleton.
pub const PES_MESH: Format = Format::new(FOX, b"pesm");
/// The rules of a model's help bones.
pub const FRDV: Format = Format::new(FOX, b"frdv");
/// A PES skeleton.
pub const ASK: Format = Format::new(FOX, b"ask ");
/// Where each bone is in a PES mesh.
pub const SKL: Format = Format::new(FOX, b"skl ");
/// A motion graph.
pub const MOG: Format = Format::new(FOX, b"mog ");
/// The header of a texture.
pub const FTEX: Format = Format::new(FOX, b"ftex");
/// Some levels of a texture.
pub const FTEXS: Format = Format::new(FOX, b"ftxs");
/// A pack of textures.
pub const PFTXS: Format = Format::new(FOX, b"pftx");
/// A package of files.
pub const FPK: Format = Format::new(FOX, b"fpk ");
/// PES's compressed wrapper round one file.
pub const WESYS: Format = Format::new(FOX, b"wesy");
