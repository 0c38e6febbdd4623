//! The Graph tab, under the viewport: a motion graph's states, the edges around the selected one,
//! and the walk that is being built.

mod diagram;
mod neighbour;
mod panel;
mod selected;
mod state_list;
mod walk_bar;
mod wording;

pub use panel::draw;
pub use wording::{INFERRED, timing_of};
