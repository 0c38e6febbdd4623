//! The files that `export` writes.

mod archives;
mod common;
mod destinations;
mod fbx;
mod gltf;
mod rest_pose;
mod text_formats;
mod unpacked;
