//! A clip's name as modders copy it: from a file that their tools wrote, or as a path in the game.

use super::snapshot::Library;
use crate::catalog::{ClipEntry, FamilyId};
use crate::families::{FAMILIES, FileNaming};

/// Some text, read once as the name of a clip's file in the way of each engine.
#[derive(Debug, Clone, PartialEq)]
pub struct TypedName {
    readings: Vec<Reading>,
}

#[derive(Debug, Clone, PartialEq)]
struct Reading {
    family: FamilyId,
    naming: FileNaming,
}

impl TypedName {
    pub fn new(text: &str) -> Self {
        let mut readings = Vec::new();
        for family in FAMILIES {
            if let Some(naming) = family.read_file_name(text) {
                let family = family.id();
                readings.push(Reading { family, naming });
            }
        }
        Self { readings }
    }

    /// Tells whether the text names this very clip. A path or a hash needs no dictionary for that.
    pub fn names(&self, library: &Library, entry: &ClipEntry) -> bool {
        let mut readings = self.readings.iter();
        let Some(Reading { naming, .. }) = readings.find(|each| each.family == entry.family())
        else {
            return false;
        };
        if let Some(key) = entry.key
            && naming.keys.iter().any(|bits| bits.are_in(key))
        {
            return true;
        }
        let Some(name) = &naming.name else {
            return false;
        };
        // Another clip can have the same name in another folder.
        if let Some(path) = &naming.game_path
            && let Some(own_path) = library.game_path(entry)
        {
            return own_path.eq_ignore_ascii_case(path);
        }
        let own_name = library.name(entry);
        own_name.eq_ignore_ascii_case(name) || own_name.eq_ignore_ascii_case(&naming.stem)
    }
}
