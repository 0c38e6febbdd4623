use std::collections::HashMap;
use std::sync::Arc;

use crate::storage::Source;

/// Text for the hashes that games store in place of names. The families do the hashing.
///
/// A clone is cheap.
#[derive(Debug, Clone, Default)]
pub struct Names {
    /// The names of bones, events and the like.
    words: Arc<HashMap<u32, Arc<str>>>,
    /// The paths of files in the game.
    paths: Arc<HashMap<u64, Arc<str>>>,
}

/// A list of names that the user has opened.
#[derive(Debug, Clone)]
pub struct Dictionary {
    pub source: Arc<Source>,
    /// What this list names by itself.
    pub names: Names,
}

impl Names {
    pub fn add_word(&mut self, hash: u32, word: Arc<str>) {
        Arc::make_mut(&mut self.words).insert(hash, word);
    }

    pub fn add_path(&mut self, hash: u64, path: Arc<str>) {
        Arc::make_mut(&mut self.paths).insert(hash, path);
    }

    /// Adds the names of `other`. A word that is already known keeps its text.
    pub fn merge(&mut self, other: &Self) {
        let words = Arc::make_mut(&mut self.words);
        for (hash, word) in other.words.iter() {
            words.entry(*hash).or_insert_with(|| word.clone());
        }
        let paths = Arc::make_mut(&mut self.paths);
        for (hash, path) in other.paths.iter() {
            paths.insert(*hash, path.clone());
        }
    }

    pub fn path(&self, hash: u64) -> Option<&str> {
        self.paths.get(&hash).map(Arc::as_ref)
    }

    /// Returns the word of this hash, if it is known.
    pub fn known(&self, hash: u32) -> Option<&str> {
        self.words.get(&hash).map(Arc::as_ref)
    }

    /// Returns the word of this hash, or else the hash in hexadecimal.
    pub fn word(&self, hash: u32) -> String {
        match self.known(hash) {
            Some(word) => word.into(),
            None => format!("{hash:08x}"),
        }
    }
}
