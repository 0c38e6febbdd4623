//! Which of the parts that can be folded away are open.

use serde::{Deserialize, Serialize};

/// A part of a panel that the user can fold away.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    /// The chips under the search field.
    Filters,
    States,
    Actors,
    Layers,
    MeshGroups,
    /// The counts of frames and keys, and the clip's key and number.
    Details,
    /// The chains, and the clip's other tracks.
    Tracks,
}

/// Whether each fold is open. The names of the fields are part of `settings.json`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Folds {
    filters: bool,
    states: bool,
    actors: bool,
    layers: bool,
    mesh_groups: bool,
    details: bool,
    tracks: bool,
}

impl Default for Folds {
    fn default() -> Self {
        Self {
            filters: false,
            states: true,
            actors: true,
            layers: false,
            mesh_groups: false,
            details: false,
            tracks: false,
        }
    }
}

impl Folds {
    pub fn is_open(self, fold: Fold) -> bool {
        match fold {
            Fold::Filters => self.filters,
            Fold::States => self.states,
            Fold::Actors => self.actors,
            Fold::Layers => self.layers,
            Fold::MeshGroups => self.mesh_groups,
            Fold::Details => self.details,
            Fold::Tracks => self.tracks,
        }
    }

    pub fn toggle(&mut self, fold: Fold) {
        let is_open = self.flag(fold);
        *is_open = !*is_open;
    }

    fn flag(&mut self, fold: Fold) -> &mut bool {
        match fold {
            Fold::Filters => &mut self.filters,
            Fold::States => &mut self.states,
            Fold::Actors => &mut self.actors,
            Fold::Layers => &mut self.layers,
            Fold::MeshGroups => &mut self.mesh_groups,
            Fold::Details => &mut self.details,
            Fold::Tracks => &mut self.tracks,
        }
    }
}
