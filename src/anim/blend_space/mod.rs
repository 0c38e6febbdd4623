//! Blend spaces: several example clips that play in step, weighted by a few parameters.
//!
//! A [`BlendSpace`] holds [`Example`]s, and a [`Grid`] or several that place them. One value for
//! each of its [`Dimension`]s gives a [`Weighting`], which says how much each example counts, how
//! fast their shared *phase* runs and how the root moves. The phase counts segments: its whole part
//! is how many have been played, and its fraction is the way through the present one.

mod bake;
mod dimension;
mod example;
mod face;
mod grid;
mod space;
mod steering;
mod weighting;

pub use dimension::{Dimension, Quantity};
pub use example::Example;
pub use grid::{Axis, Grid, GridParts, PseudoExample, Weight};
pub use space::BlendSpace;
pub use steering::Steering;
pub use weighting::Weighting;

#[cfg(test)]
mod tests;
