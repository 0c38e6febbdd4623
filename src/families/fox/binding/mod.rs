//! Picks the rig and the skeleton that a Fox clip plays on.
//!
//! 1. `demand` works out which bones the clip moves, under each rig that fits it.
//! 2. `shortlist` looks up a bounded number of likely models in the catalog's indexes.
//! 3. `fit` judges whether the clip could have been made for each.
//! 4. `claim` decides between those that fit, by package, name and how they were opened.
//!
//! `choose` runs these steps.

mod choose;
mod claim;
mod demand;
mod fit;
mod shortlist;

pub use choose::{alternatives, bind};
pub use demand::shape_of;
