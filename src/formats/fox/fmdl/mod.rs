//! The model (`.fmdl`): bones, mesh groups and skinned triangles. Materials and coarser levels of
//! detail are not read.

mod directory;
mod geometry;
mod model;
mod vertices;

pub use directory::MAGIC;
pub use geometry::StoredMesh;
pub use model::Fmdl;
