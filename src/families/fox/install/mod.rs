//! Opens an installed game without unpacking it.
//!
//! A game is a few *containers* (`.dat`, `.g0s` or `.cpk`). A container has *entries*, of which
//! those that matter here are nearly all packages. The models and clip archives are members of
//! those, many times over.
//!
//! 1. `locate` finds the containers, in the order in which they override each other.
//! 2. `container` reads a container's table.
//! 3. `listing` reads the start of each package, to see what is in it.
//! 4. `merge` drops what is overridden, and lists copies of one file once.
//! 5. `contents` reads the clips' lengths and the models' bones, which is the slow part.
//!
//! `open` runs these steps, and `index_file` keeps what 3 and 5 found for the next time. `lookup`
//! finds a single file, such as a texture, by its key.

mod container;
mod contents;
mod index_file;
mod listing;
mod locate;
mod lookup;
mod merge;
mod open;

pub use contents::read_asset;
pub use locate::{install_in, install_of};
pub use lookup::{GameFiles, file_beside_package};
pub use open::open;

#[cfg(test)]
mod tests;
