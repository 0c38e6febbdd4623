//! The 3D view, with its toolbar and what is written over it.

mod axes;
mod captions;
mod game_progress;
mod mouse;
mod overlay;
mod panel;
mod projection;
mod toolbar;

pub use captions::notices;
pub use overlay::drop_target;
pub use panel::draw;
