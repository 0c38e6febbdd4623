//! Mannequin replay. A sequence is compiled once into a schedule, which gives the state at any time.

mod catalog;
mod complete;
mod database;
mod document;
mod edit;
mod effort;
mod events;
mod files;
mod finding;
mod fresh_ids;
mod known_files;
mod layer;
mod motion;
mod plan;
mod replay;
mod root_path;
mod save;
mod schedule;
mod select;
mod setup;
mod siblings;
mod stored_paths;
mod tags;

pub use document::{Compiled, Sequence};
pub use edit::Edit;
pub use known_files::Conflict;
pub use motion::SequenceMotion;
pub use save::SavePlan;
pub use schedule::{Bar, Change, Lane, Playing, Schedule, is_motion_parameter};
pub use siblings::siblings;

/// Times this close are the same instant. Files hold 32-bit floats, so 0.3 is written as 0.30000001.
const INSTANT: f64 = 1e-5;
/// Names from files can be of any length, and a message needs no more of one than this.
const LONGEST_LABEL: usize = 200;

#[cfg(test)]
mod tests;
