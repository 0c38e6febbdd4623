//! Binary glTF. The scene has one root node, and under it an armature for each figure.

mod animation;
mod armature;
mod binary;
mod builder;
mod document;
mod extras;
mod material;
mod mesh;
mod uv;

pub use document::Document;
