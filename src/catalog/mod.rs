//! What is open, as plain entries with stable ids, and the indexes that find them.
//!
//! An entry says where its bytes are and what they would suit. It holds no keys, skeleton or mesh:
//! its family reads those when they are needed.

mod archive;
mod asset;
mod asset_index;
mod bone_layout;
mod clip_entry;
mod contents;
mod document;
mod found;
mod install;
mod names;
mod notes;
mod tags;

pub use archive::Archive;
pub use asset::{Asset, AssetId, Role};
pub use asset_index::{AssetIndex, LayoutGroup};
pub use bone_layout::BoneLayout;
pub use clip_entry::{ArchiveId, ClipEntry, ClipId};
pub use contents::Catalog;
pub use document::{Document, DocumentKind};
pub use found::Found;
pub use install::Install;
pub use names::{Dictionary, Names};
pub use notes::NotesFile;
pub use tags::{FamilyId, Format, Rank};

#[cfg(test)]
mod tests;
