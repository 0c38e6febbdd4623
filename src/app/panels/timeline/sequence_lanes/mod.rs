//! The lanes under the ruler of a sequence: one for each scope, one for the tags, and one for each
//! parameter.

mod bar;
mod bar_text;
mod drag;
mod edges;
mod handle;
mod layout;
mod mask_menu;
mod parameter_lane;
mod scope_lane;
mod snap;
mod value_lane;
mod value_menus;

pub use layout::{draw, height};
