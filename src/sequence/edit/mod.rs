//! Changes a sequence and saves it.

mod apply;
mod fresh_ids;
mod save;
mod siblings;

pub use apply::Edit;
pub use save::SavePlan;
pub use siblings::siblings;
