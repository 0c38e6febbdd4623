//! Fox Engine files: MGSV, Survive, P.T. and PES.

pub mod ask;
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
pub mod tracks;
pub mod wesys;

/// A bone of any of the three skeleton files.
#[derive(Debug, Clone, PartialEq)]
pub struct StoredBone {
    pub hash: u32,
    pub name: Option<String>,
    pub parent: Option<usize>,
    /// From the parent.
    pub offset: [f32; 3],
    /// In model space.
    pub position: [f32; 3],
}

/// Names are short; a bound keeps a missing terminator from copying the file once per name.
const LONGEST_NAME: usize = 128;
