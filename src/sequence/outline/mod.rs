//! What a setup offers, for a person to browse: its tags, FragmentIDs, fragments and transitions.
//!
//! `entries` holds the plain lists, `listing` makes them, and `choosing` works out the tags and the
//! request that play one of the fragments.

mod choosing;
mod entries;
mod listing;

pub use choosing::FragmentRequest;
pub use entries::{FragmentPlace, ListedClip, ListedFragment, ListedId, ListedTransition, Outline};
