//! Changes the state: for an action of the user's, or for background work that has finished.
//!
//! Each file is one flow that spans several parts of the state. `actions` is the way in.

mod acting;
mod actions;
mod annotating;
mod background;
mod blending;
mod browsing;
mod capturing;
mod choosing;
mod commands;
mod comparing;
mod database;
mod demo;
mod departing;
mod draft_commands;
mod drafting;
mod editing;
mod exporting;
mod gallery;
mod graph;
mod offering;
mod open_summary;
mod opening;
mod paths;
mod previewing;
mod saving_archives;
mod saving_sequence;
mod starting;

pub use actions::apply;
pub use background::receive;
pub use capturing::continue_capture;
pub use opening::save_settings;
pub use starting::start;
