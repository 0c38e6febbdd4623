//! The dialogs, which are drawn over all the panels.

mod compare;
mod export;
mod export_details;
mod frame;
mod help;
mod parts;

pub use frame::draw;
