//! XML as a tree of elements and attributes, which is all that Mannequin files hold.

mod cryxml;
mod element;
mod parse;
mod values;
mod write;

pub use element::{Attribute, Element};
pub use parse::recognises;
pub use write::valid_name;

#[cfg(test)]
mod tests;
