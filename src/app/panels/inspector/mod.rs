//! The right panel: what the clip or the selected item is, what it plays on, and how well.

mod chains;
mod character;
mod clip;
mod item;
mod layers;
mod note;
mod panel;
mod picker;
mod states;

pub use panel::draw;
