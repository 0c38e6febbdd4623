//! glTF 2.0, as `.glb` and as `.gltf`.
//!
//! The `gltf` crate splits the container, parses the JSON and decodes the numbers. Its wrappers and
//! its validator panic on indices and lengths that are wrong, so those are checked here, where they
//! are used. A fault then costs only the mesh or the animation that has it.

pub mod accessor;
mod document;
pub mod uri;

pub use document::{BINARY_SIGNATURE, Document, damaged, item, looks_like_json};
