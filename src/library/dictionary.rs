//! The dictionaries that are open, and what good they do.

use std::path::Path;
use std::sync::Arc;

use super::{Library, Source, identity_of};
use crate::families::Names;
use crate::problem::Problem;

#[derive(Debug, Clone)]
pub struct Dictionary {
    pub source: Arc<Source>,
    /// What this one names by itself.
    pub names: Names,
}

impl Library {
    pub(super) fn add_dictionary(&mut self, dictionary: Dictionary) {
        if self
            .dictionaries
            .iter()
            .any(|open| open.source.is_same_version(&dictionary.source))
        {
            return;
        }
        self.names.learn(&dictionary.names);
        self.dictionaries
            .retain(|open| open.source.identity() != dictionary.source.identity());
        self.dictionaries.push(dictionary);
        self.caches.forget_all();
    }

    /// A warning if the file at `path` is a dictionary, there are clips without names, and it names nothing open.
    pub fn idle_dictionary(&self, path: &Path) -> Option<Problem> {
        let identity = identity_of(path);
        let Dictionary { source, names } = self
            .dictionaries
            .iter()
            .find(|open| open.source.identity() == identity)?;
        let mut keys = self.clips().filter_map(|entry| entry.key);
        let bones = self
            .assets
            .iter()
            .filter_map(|asset| asset.skeleton())
            .flat_map(|skeleton| skeleton.bones());
        let names_something = keys.any(|key| names.clip_path(key).is_some())
            || bones
                .filter_map(|bone| bone.hash)
                .any(|hash| names.has_word(hash));
        if names_something || self.clips().all(|entry| self.is_named(entry)) {
            return None;
        }
        let message = "it names none of the open clips. A line should hold a clip's path from /Assets/ on, or for PES its name";
        Some(Problem::warning(source, message))
    }
}
