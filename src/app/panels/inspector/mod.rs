//! The right panel: what the clip or the selected item is, what it plays on, and how well.

mod actors;
mod base_clip;
mod blend_plot;
mod blend_space;
mod chains;
mod change;
mod character;
mod clip;
mod details;
mod edited;
mod fold;
mod fragment;
mod item;
mod layers;
mod model_picker;
mod note;
mod panel;
mod picker;
mod setup;
mod states;

pub use panel::draw;
