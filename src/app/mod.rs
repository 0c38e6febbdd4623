//! The window.
//!
//! `State` holds all that the window shows. The `panels` only draw it and emit `Action`s, which
//! change it between frames. `window` runs that loop, and slow work goes through `tasks`.

mod actions;
mod browser;
mod capture;
mod commands;
#[cfg(feature = "unstable-internals")]
pub mod driver;
mod editor;
mod folders;
mod launch;
mod opening;
mod panels;
mod playback;
mod preview;
mod run_command;
mod saving;
mod saving_sequence;
mod settings;
mod shortcuts;
mod state;
mod tasks;
#[cfg(test)]
mod tests;
mod theme;
mod view;
mod window;
mod wording;

use actions::Action;
use commands::Command;
pub use launch::run;
use settings::Settings;
use state::State;
#[cfg(any(test, feature = "unstable-internals"))]
use window::App;
