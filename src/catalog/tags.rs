//! Small labels that entries carry.

use serde::{Deserialize, Serialize};

/// Four letters that stand for an engine's family, such as `fox `.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FamilyId(pub [u8; 4]);

/// How an entry is stored. Only its family knows what the four letters of `name` mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Format {
    pub family: FamilyId,
    name: [u8; 4],
}

impl Format {
    pub const fn new(family: FamilyId, name: &[u8; 4]) -> Self {
        Self {
            family,
            name: *name,
        }
    }
}

/// How a file came to be known. An earlier rank is more likely to be what the user means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Rank {
    /// The user named it, or the package that holds it.
    Named,
    /// It is in a folder that the user named.
    Open,
    /// It was found near a clip.
    Nearby,
}
