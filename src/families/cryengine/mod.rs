//! CryEngine 3.5 to 5.7, and Lumberyard.
//!
//! A character's file opens as the archive of the clips that its `.chrparams` names. Joints keep
//! the engine's axes and keys; only the root is turned, from z up to y up.

mod asset_root;
mod binding;
mod blend_entries;
mod blend_examples;
mod blend_space;
mod character;
mod character_file;
mod clip;
mod compile;
mod decode;
mod entries;
mod events;
mod family;
mod files;
mod index;
mod materials;
mod meshes;
mod name_rules;
mod name_table;
mod nearby;
mod parts;
mod setup_files;
mod shortcomings;
mod skeleton;
mod sockets;
mod space;
mod stored_clip;
mod survey;
mod tags;
mod textures;

pub use family::CryEngine;

#[cfg(test)]
mod blend_tests;

#[cfg(test)]
mod tests;
