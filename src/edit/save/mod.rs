//! Saves edited archives: by themselves, in the package that held them, or as a mod.

mod hazards;
mod home;
mod options;
mod paths;
mod place;
mod repack;
mod request;
mod snakebite;
mod write;

pub use crate::formats::fox::mgsv::ModDetails;
pub use hazards::hazards;
pub use options::SaveOptions;
pub use paths::{check_archive_path, check_package_path};
pub use request::{NOT_RUN_IN_A_GAME, SaveFormat, SaveRequest, Saved};
pub use write::save;

#[cfg(test)]
mod tests;
