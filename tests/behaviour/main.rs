//! The suites that use Ganiview as its users do. They share one binary, as each costs a link.
#![cfg(test)]

mod actors;
mod command_line;
mod edits;
mod exports;
mod games;
mod graphs;
mod projects;
#[path = "../support/mod.rs"]
mod support;
#[cfg(feature = "gui")]
mod window;
