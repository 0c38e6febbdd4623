//! Ganiview previews and exports Fox Engine, CryEngine Mannequin and RenderWare animation.
//!
//! This crate is two programs, and its public interface is their two entry points. Scripts should
//! drive `ganiview-cli`, whose commands, flags and JSON are stable. `docs/architecture.md`
//! describes the modules.

// Much of the model serves only the window.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

mod analysis;
mod anim;
#[cfg(feature = "gui")]
mod app;
mod cache;
mod catalog;
mod cli;
#[cfg(test)]
mod demo;
mod edit;
mod export;
mod families;
#[cfg(any(test, feature = "unstable-internals"))]
mod fixtures;
mod formats;

#[cfg(feature = "unstable-internals")]
#[doc(hidden)]
pub mod internals;
mod library;
mod problem;
mod progress;
#[cfg(feature = "gui")]
mod render;
mod scene;
mod sequence;
mod storage;

use std::process::ExitCode;

/// Runs `ganiview-cli` with the arguments of this process.
pub fn run_command_line() -> ExitCode {
    cli::run()
}

/// Opens the window on the paths that this process was given, and returns when it closes.
#[cfg(feature = "gui")]
pub fn run_window() -> ExitCode {
    app::run()
}
