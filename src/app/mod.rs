//! The window.
//!
//! A frame goes round once: `window` takes the input, `update` changes the `state`, and the
//! `panels` draw the state and return an `Action` for each thing that the user did in them. Slow
//! work runs in `tasks`, on a snapshot of the library.

mod action;
mod commands;
mod desktop_pointer;
mod draft_edit;
mod drawing;
#[cfg(feature = "unstable-internals")]
pub mod driver;
#[cfg(feature = "unstable-internals")]
pub mod internals;
mod launch;
mod panels;
mod preview;
mod settings;
mod shortcuts;
mod state;
mod steam;
mod tasks;
mod theme;
mod tile;
mod tile_pictures;
mod update;
mod watcher;
mod window;
mod wording;

pub use launch::run;
