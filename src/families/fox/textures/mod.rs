//! Gives the materials of a model their images.
//!
//! 1. `fill` lists the textures that a model needs, and puts the images into its materials.
//! 2. `decode` picks the best level of one texture, and decodes it through the shared cache.
//! 3. `finder` looks for each file of a texture, in the places and the order that the game does.
//! 4. `listing` lists what a pack, a package or a folder holds, by the names of `alias`.
//!
//! `search` runs the listings that can take long in the background.

mod alias;
mod decode;
mod fill;
mod finder;
mod listing;
mod search;

pub use fill::{Tally, fill};
pub use listing::count_packed_textures;

#[cfg(test)]
mod tests;
