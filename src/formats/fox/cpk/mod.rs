//! The game archive of PES (`.cpk`), which is CRI's format.

mod contents;
pub mod crilayla;
pub mod download_list;
mod table;

pub use contents::{Entry, MAGIC, read_contents, read_contents_offset};
pub use table::table_length;
