//! Turns poses into the key streams of an MGSV clip.
//!
//! [`encode`] inverts the solver to get a value for each segment on each frame, keeps the keys that
//! are needed, and solves the written streams again to measure them. [`SampledUnit`] does the same
//! for curves that are no part of a pose.

mod accuracy;
mod body;
mod difference;
mod error;
mod limb;
mod losses;
mod plain;
mod plan;
mod reduce;
mod round_trip;
mod table;
mod untouched;

pub use accuracy::{Accuracy, MILLIMETRES_PER_METRE};
pub use body::{Destination, encode};
pub use error::EncodeError;
pub use losses::lacks_help_bones;
pub use plain::SampledUnit;
pub use round_trip::{loose_bones_note, repeats};
pub use untouched::{leaves_rest, rest_exported_help_bones};

#[cfg(test)]
mod tests;
