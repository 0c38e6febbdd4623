//! Changes the clips of a Fox Engine archive, and saves the result as an archive, a package or a
//! mod.

mod change;
mod draft;
mod encode;
mod reshape;
mod retarget;
mod sampled;
pub mod save;

pub use change::{Change, ChangeReport, ClipSource, Mark};
pub use draft::{Applied, Draft};
pub use encode::{Accuracy, MILLIMETRES_PER_METRE};
pub use reshape::{Reshape, Trim};
