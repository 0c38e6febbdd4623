//! Finds the open clip that an animation in a database stands for.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::anim::Timing;
use crate::formats::fox::hash::KeyScheme;
use crate::formats::mannequin::database::Animation;
use crate::library::{ClipEntry, Library};

#[derive(Debug, Default)]
pub struct Catalog {
    pub entries: Vec<Arc<ClipEntry>>,
    by_key: HashMap<u64, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Catalog {
    pub fn new(library: &Library) -> Self {
        let mut catalog = Self::default();
        for (index, entry) in library.clips().filter(|entry| entry.timing.is_ok()).enumerate() {
            entry.key.into_iter().for_each(|key| catalog.by_key.entry(key).or_default().push(index));
            catalog.by_name.entry(library.name(entry).to_lowercase()).or_default().push(index);
            catalog.entries.push(entry.clone());
        }
        catalog
    }

    /// Goes by the saved key, then the name, then the name as a key. Among several, the saved archive decides.
    pub fn find(&self, animation: &Animation) -> Option<(usize, Timing)> {
        let name = &animation.name;
        let keyed = |key: Option<u64>| self.by_key.get(&key?);
        let matches = keyed(animation.key)
            .or_else(|| self.by_name.get(&name.to_lowercase()))
            .or_else(|| keyed(u64::from_str_radix(name.trim_start_matches('_'), 16).ok()))
            .or_else(|| keyed(Some(KeyScheme::Pes.key(name))))?;
        let file_name = |index: &usize| self.entries.get(*index)?.source.file()?.0.file_name();
        let index = *matches
            .iter()
            .find(|index| file_name(index) == Path::new(&animation.archive).file_name())
            .or(matches.first())?;
        Some((index, *self.entries.get(index)?.timing.as_ref().ok()?))
    }
}
