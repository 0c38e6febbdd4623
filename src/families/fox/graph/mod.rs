//! Motion graphs: turns a `.mog` into the one model of graphs, recovers its names, and knows where
//! it lies from its archive.

mod clip_uses;
mod convert;
mod guess;
mod nearby;

pub use convert::{read, summary};
pub use guess::recover_names;
pub use nearby::paths_near;

#[cfg(test)]
mod tests;
