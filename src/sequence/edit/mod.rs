//! Changes a sequence and saves it.
//!
//! Edits are made on the XML, so that what is saved is what was replayed.

mod apply;
mod end_time;
mod fragment;
mod fragment_ids;
mod fresh_ids;
mod items;
mod kinds;
mod lanes;
mod placing;
mod redefine;
mod retime;
mod save;
mod shift;
mod siblings;
mod trim;

pub use kinds::Edit;
pub use save::SavePlan;
pub use siblings::siblings;
pub use trim::Limits;
