//! RenderWare 3.x.

mod assets;
mod binding;
pub mod clip;
mod family;
mod index;
mod meshes;
pub mod model;
mod tags;
pub mod test_pattern;
mod textures;

pub use family::RenderWare;

#[cfg(test)]
mod tests;
