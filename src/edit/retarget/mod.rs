//! Carries a motion over to a Fox figure whose bones have the same names.
//!
//! The source's bones may be turned in any way at rest, and it may have any unit, up axis and rate.
//! Each bone of the target turns as far from its rest as its namesake does.

mod alignment;
mod conversion;
mod losses;
mod matching;
mod poses;
mod root;

pub use conversion::{Retargeted, retarget, suits};

#[cfg(test)]
mod tests;
