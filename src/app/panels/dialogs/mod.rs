//! The dialogs, which are drawn over all the panels.

mod add_clip;
mod changes;
mod compare;
mod export;
mod export_details;
mod frame;
mod help;
mod parts;
mod reshape;
mod save;
mod typed_path;

pub use frame::draw;
