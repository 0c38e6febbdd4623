//! Bytes to plain structs as stored, and back where we write. Nothing here knows of poses or of files on disk.

// What this module handles comes from files, so no index may be taken on trust.
#![warn(clippy::indexing_slicing)]

pub mod dictionary;
mod error;
pub mod fox;
pub mod limits;
pub mod mannequin;
mod reader;
pub mod renderware;
pub mod text;
pub mod xml;

pub use error::{FormatError, Result};
