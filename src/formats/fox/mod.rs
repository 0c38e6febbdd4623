//! Fox Engine files: MGSV, Survive, P.T. and PES.

pub mod ask;
mod bone;
pub mod cipher;
mod city_hash;
pub mod clip_name;
pub mod cpk;
pub mod events;
pub mod fcnp;
pub mod file_key;
pub mod fmdl;
pub mod fpk;
pub mod frdv;
pub mod frig;
pub mod ftex;
pub mod g0s;
pub mod gani;
pub mod hash;
pub mod keys;
pub mod layout;
pub mod mog;
pub mod mtar;
pub mod mtar_write;
pub mod parts;
pub mod pftxs;
pub mod qar;
pub mod skl;
#[cfg(test)]
mod tests;
pub mod tracks;
pub mod wesys;

pub use bone::StoredBone;
