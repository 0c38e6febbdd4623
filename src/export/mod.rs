//! Writes clips and sequences for other tools.
//!
//! `batch` decides which files a selection makes. Each format that fills one file is an
//! `Exporter`. The posed formats get their frames from `bake`, and so from the one pose function.
//! A format that holds several skeletons writes each actor of an `ExportedScene`.

mod bake;
mod batch;
mod bvh;
mod channels;
mod csv;
mod destination;
mod exported_scene;
mod exporter;
mod fbx;
mod fox;
mod frames;
mod gltf;
mod images;
mod job;
mod joints;
mod naming;
mod options;
mod orientation;
mod outcome;
#[cfg(feature = "gui")]
pub mod picture;
mod preset;
mod report;
mod rest_pose;
mod selection;
mod shading;
mod smd;
#[cfg(test)]
mod tests;

#[cfg(any(test, feature = "unstable-internals"))]
pub use batch::export;
pub use batch::export_scenes;
pub use destination::names_a_folder;
pub use naming::safe_name;
pub use options::{Format, Options};
pub use preset::{INCHES_PER_METRE, Preset};
pub use report::Report;
pub use selection::{Selection, Subject};
