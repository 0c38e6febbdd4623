//! The key codec, which is the same in every Fox game.
//!
//! A stream is a value, then pairs of a frame delta and a value. Its fields are runs of bits that
//! ignore byte boundaries, which binrw cannot declare, and decoding them is the hottest loop in the
//! program. So both directions are written by hand.

mod encoding;
mod read;
#[cfg(test)]
mod tests;
pub mod write;

pub use encoding::{Encoding, Flaw, Keys, MGSV_BIAS, PES_BIAS, ValueType};
pub use read::decode;
