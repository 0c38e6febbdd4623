//! The files that `export` writes.

mod archives;
mod common;
mod destinations;
mod gltf;
mod text_formats;
mod unpacked;
