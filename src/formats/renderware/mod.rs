//! RenderWare 3.x: animations, and the models they play on.

pub mod animation;
mod bin_mesh;
mod chunk;
pub mod clump;
mod contents;
mod frames;
pub mod geometry;
mod key;
mod links;
pub mod material;
mod skin;
#[cfg(test)]
mod tests;

pub use contents::{AnimationEntry, Contents, recognises};
