//! The real window, worked with the mouse and the keyboard, with no display.

mod browsing;
mod exporting;
mod keeping_work;
mod layout;
mod messages;
mod opening;
mod plot;
mod sequences;
mod viewport;
