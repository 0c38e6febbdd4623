//! Mannequin replay. A sequence is compiled once into a schedule, which gives the state at any time.

mod catalog;
mod complete;
mod database;
mod document;
mod edit;
mod files;
mod layer;
mod performance;
mod plan;
mod replay;
mod root_path;
mod save;
mod schedule;
mod select;
mod setup;
mod tags;

pub use document::{Compiled, Sequence};
pub use edit::{Edit, siblings};
pub use performance::Performance;
pub use schedule::{Bar, Change, Lane, Playing, Schedule, is_motion_parameter};

/// Times this close are the same instant. Files hold 32-bit floats, so 0.3 is written as 0.30000001.
const INSTANT: f64 = 1e-5;

#[cfg(test)]
mod tests;
