//! Fox Engine files: MGSV, Survive, P.T. and PES.

pub mod ask;
mod bone;
pub mod cipher;
mod city_hash;
pub mod clip_content;
pub mod clip_name;
pub mod cpk;
pub mod events;
pub mod events_write;
pub mod fcnp;
pub mod file_key;
pub mod fmdl;
pub mod fpk;
pub mod fpk_write;
pub mod frdv;
pub mod frig;
pub mod ftex;
pub mod g0s;
pub mod gani;
pub mod gani_write;
pub mod hash;
pub mod header;
pub mod keys;
pub mod layout;
pub mod mgsv;
pub mod mog;
pub mod mtar;
pub mod mtar_write;
pub mod parts;
pub mod pftxs;
pub mod qar;
pub mod skl;
pub mod streams;
#[cfg(test)]
mod tests;
pub mod tracks;
pub mod tracks_write;
pub mod wesys;
#[cfg(test)]
mod write_tests;

pub use bone::StoredBone;
