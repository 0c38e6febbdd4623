//! The Database tab, under the viewport: the FragmentIDs of a Mannequin setup, and the fragments
//! and transitions of the selected one.

mod dragging;
mod fragments;
mod id_list;
mod panel;

pub use dragging::DraggedFragment;
pub use panel::draw;
