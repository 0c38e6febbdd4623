//! Mannequin sequences: lists of timed requests, replayed as CryEngine would play them.
//!
//! `setup` reads the files that give the requests their meaning, `replay` compiles the requests
//! into a schedule, and `edit` changes and saves them. `document` holds an open sequence, and
//! `motion` plays its schedule on a figure. `outline` lists what a setup offers.

mod characters;
mod document;
mod edit;
mod events;
mod motion;
mod needed_files;
mod outline;
mod replay;
mod root_path;
mod setup;

pub use crate::formats::mannequin::history::{ParameterValue, VALUE_FIELDS};
pub use document::{Compiled, Sequence};
pub use edit::{Edit, Limits, SavePlan, siblings};
pub use motion::SequenceMotion;
pub use outline::{FragmentPlace, ListedClip, ListedFragment, ListedId, ListedTransition, Outline};
pub use replay::bar::Bar;
pub use replay::excerpt::Excerpt;
pub use replay::schedule::{Change, Lane, Parameter, Playing, Schedule, is_motion_parameter};
pub use setup::characters::{Attachment, SetupCharacter};
pub use setup::known_files::Conflict;

#[cfg(test)]
mod tests;
