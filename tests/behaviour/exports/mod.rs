//! The files that `export` writes.

mod archives;
mod common;
mod destinations;
mod gltf;
mod rest_pose;
mod text_formats;
mod unpacked;
