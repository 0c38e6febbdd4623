//! The model (`.fmdl`): bones, mesh groups, materials and skinned triangles. Coarser levels of
//! detail are not read.

mod directory;
mod geometry;
mod materials;
mod model;
mod names;
mod vertices;

pub use directory::MAGIC;
pub use geometry::{Blending, StoredMesh};
pub use materials::{StoredMaterial, TextureReference};
pub use model::{Fmdl, StoredGroup};
pub use names::Name;
