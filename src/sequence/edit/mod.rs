//! Changes a sequence and saves it.
//!
//! Edits are made on the XML, so that what is saved is what was replayed.

mod apply;
mod fragment;
mod fragment_ids;
mod fresh_ids;
mod items;
mod lanes;
mod redefine;
mod save;
mod siblings;

pub use apply::Edit;
pub use save::SavePlan;
pub use siblings::siblings;
