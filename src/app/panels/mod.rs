//! The panels draw the state and emit actions. They change nothing themselves.

mod axis;
mod browser;
mod chains;
mod clip_lanes;
mod clip_list;
mod compare;
mod context;
mod curves;
mod dialog_parts;
mod dialogs;
mod export;
mod folders;
mod help;
mod icons;
mod inspector;
mod item;
mod lane;
mod layout;
mod menu;
mod resizable;
mod sequence_lanes;
mod status;
mod timeline;
mod transport;
mod viewport;
mod widgets;

use context::Cx;
pub use layout::Panels;
