//! Fox Engine files: MGSV, Survive, P.T. and PES.

pub mod ask;
mod bone;
mod city_hash;
pub mod clip_name;
pub mod events;
pub mod fmdl;
pub mod fpk;
pub mod frdv;
pub mod frig;
pub mod gani;
pub mod hash;
pub mod keys;
pub mod layout;
pub mod mtar;
pub mod mtar_write;
pub mod skl;
#[cfg(test)]
mod tests;
pub mod tracks;
pub mod wesys;

pub use bone::StoredBone;
