//! Fox Engine: MGSV, Survive, P.T. and PES.

mod assets;
mod binding;
pub mod built_in;
mod character;
pub mod clip;
mod descriptions;
mod family;
mod file_names;
mod graph;
mod hazards;
mod index;
mod install;
mod meshes;
mod missing_parts;
pub mod model;
mod names;
mod recognise;
pub mod rig;
mod sockets;
mod stored_clip;
mod tags;
mod textures;
mod unpacked;

pub use family::Fox;
pub use stored_clip::StoredClip;

#[cfg(test)]
mod tests;
