//! The command line. It reads no saved settings: its result depends on its arguments and the files
//! beside them.
//!
//! Each command has a file, with its flags, the shape of its JSON, and a `run`.

mod actor_flags;
mod arguments;
mod check;
mod command;
mod curves;
mod diff;
mod edit;
mod export;
mod graph;
mod list;
mod models;
mod pose;
mod progress_bar;
#[cfg(feature = "gui")]
mod render;
mod sequence;
mod session;
mod table;

pub use command::run;
