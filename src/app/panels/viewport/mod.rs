//! The 3D view, with its toolbar and what is written over it.

mod captions;
mod games;
mod mouse;
mod overlay;
mod panel;
mod projection;
mod toolbar;

pub use panel::draw;
