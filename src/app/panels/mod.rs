//! The panels draw the state and emit actions. They change nothing themselves.
//!
//! `layout` divides the window between them. The loose files are what several of them share.

mod abbreviation;
mod axis;
mod browser;
mod centre;
mod clip_drop;
mod context;
mod curves;
mod database;
mod dialogs;
mod gallery;
mod gl_viewport;
mod graph;
mod icons;
mod inspector;
mod labels;
mod layout;
mod menu;
mod resizable;
mod star;
mod status;
mod tag_chips;
mod timeline;
mod under_viewport;
mod values;
mod viewport;
mod widgets;

pub use layout::Panels;
