//! Files and their bytes. Nothing here knows what the bytes mean.

// What this module handles comes from files, so no index may be taken on trust.
#![warn(clippy::indexing_slicing)]

pub mod atomic;
