//! Compiles a sequence once into a schedule, which gives the state at any time.

mod compile;
mod effort;
mod install;
pub mod instant;
pub mod layer;
mod plan;
pub mod schedule;
mod select;
mod state;

pub use compile::compile;
