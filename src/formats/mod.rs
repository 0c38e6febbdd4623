//! Bytes to plain structs as stored, and back where we write. Nothing here knows of poses or of files on disk.

pub mod dictionary;
mod error;
pub mod fox;
pub mod limits;
pub mod mannequin;
mod reader;
pub mod renderware;
pub mod text;

pub use error::{FormatError, Result};
