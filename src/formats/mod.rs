//! Turns bytes into plain structs as stored, and back where we write. Nothing here knows of poses
//! or of files on disk.
//!
//! A binary record is a struct whose binrw attributes declare its layout. `reader::Reader` reads
//! one at an offset, and turns binrw's errors into a [`FormatError`].

// What this module handles comes from files, so no index may be taken on trust.
#![warn(clippy::indexing_slicing)]

pub mod cryengine;
pub mod dictionary;
mod error;
mod fields;
pub mod fox;
pub mod gltf;
pub mod limits;
pub mod mannequin;
pub mod notes;
mod pixels;
mod reader;
pub mod renderware;
pub mod text;
mod writer;
pub mod xml;

pub use error::{Damage, FormatError, Result};
