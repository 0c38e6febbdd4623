//! glTF 2.0, in which animations come back from an animator's tools.
//!
//! A file stands alone: each of its animations plays on its own nodes and meshes.

mod armature;
mod bind_pose;
mod buffers;
mod clip;
mod curve;
mod family;
mod figures;
mod file;
mod index;
mod materials;
mod meshes;
mod nodes;
mod side_files;
mod tags;
mod timing;
mod vertices;

pub use family::Gltf;

#[cfg(test)]
mod tests;
