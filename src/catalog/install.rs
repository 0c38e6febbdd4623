use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::tags::FamilyId;
use crate::storage::Source;

/// A game as it is installed: large containers, of which one may override files of another.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Install {
    pub family: FamilyId,
    /// The name of the game's folder, after that of the container if only one is listed.
    pub title: String,
    /// What to open in order to get this install again: its folder, or one of its containers.
    pub path: PathBuf,
    /// The containers. Of two that hold the same file, the earlier one wins.
    pub containers: Vec<Arc<Source>>,
    /// The identity of the one container that the user named, if not the whole game. The others
    /// are then only searched for textures and the like.
    pub only_listed: Option<u64>,
}

impl Install {
    /// Returns the containers whose clips and models are listed.
    pub fn listed_containers(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.containers.iter().filter(|container| {
            self.only_listed
                .is_none_or(|identity| identity == container.identity())
        })
    }

    /// Tells whether `source` lies in one of the containers.
    pub fn holds(&self, source: &Source) -> bool {
        let file = source.file_identity();
        self.containers.iter().any(|own| own.identity() == file)
    }

    /// Tells whether `source` lies in one of the listed containers.
    pub fn lists(&self, source: &Source) -> bool {
        let file = source.file_identity();
        self.listed_containers().any(|own| own.identity() == file)
    }

    /// Tells whether `other` has the same containers, none of which has changed.
    pub fn is_same_version(&self, other: &Self) -> bool {
        let own = self.containers.iter().map(|each| each.version());
        own.eq(other.containers.iter().map(|each| each.version()))
    }
}
