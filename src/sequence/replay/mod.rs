//! Compiles a sequence once into a schedule, which gives the state at any time.
//!
//! `compile` feeds the items to the `queue`, where a request waits until its scopes are free. Then
//! `install` has `select` choose its fragment and transitions, has `plan` lay their clips end to
//! end, and puts those on each `layer` of the `schedule`, with a `bar` for the timeline.

pub mod bar;
mod bindings;
mod blending;
mod clock;
mod compile;
pub mod effort;
mod ending;
pub mod excerpt;
mod explain;
mod install;
pub mod instant;
mod labels;
pub mod layer;
mod neighbours;
mod options;
mod plan;
mod play;
mod queue;
pub mod schedule;
pub mod select;
mod state;
mod steered;

pub use compile::compile;
