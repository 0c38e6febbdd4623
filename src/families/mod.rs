//! All that each engine knows, behind the one [`Family`] trait.
//!
//! A family recognises its files, lists what they hold, decodes its clips into the types of `anim`,
//! and finds and loads what they play on. The families know nothing of each other. Outside this
//! folder, only an exporter of one engine's own files asks which one a clip is from.

// What this module handles comes from files, so no index may be taken on trust.
#![warn(clippy::indexing_slicing)]

mod character;
mod context;
mod cryengine;
mod demo;
mod errors;
mod family;
mod file_naming;
pub mod fox;
mod gltf;
mod image_file;
mod indexing;
mod registry;
pub mod renderware;
mod texture_cache;

pub use character::{
    AssetRef, Binding, Character, CharacterCache, Choice, FigureClip, LoadedMeshes, Preference,
};
pub use context::{Context, NearbyAssets, PositionScale};
#[cfg(any(test, feature = "unstable-internals"))]
pub use demo::DEMO_FOLDER;
pub use demo::{DEMO_ARCHIVE, DEMO_CLIPS};
pub use family::{ClipVersion, Family, Hazard};
pub use file_naming::FileNaming;
pub use indexing::{Depth, FileHead, IndexRequest, Recognition, ScanOptions};
pub use registry::{FAMILIES, built_in_names, engine_names, family, names_of};
pub use texture_cache::{TextureCache, TextureQuality};
