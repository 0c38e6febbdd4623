//! Fox Engine clips as they are stored: packed into a `.mtar`, or loose as MtarTool unpacks them.

mod files;
mod folder;
mod gani;
mod manifest;
mod mtar;
mod original;
mod survey;

pub use gani::{unpack, write_named_clip};
pub use mtar::Packer;
pub use original::is_fox_clip;
