//! Tells which archive of a changed folder or package is which of the original's.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;
use std::sync::Arc;

use crate::catalog::{Archive, ArchiveId};
use crate::storage::has_extension;

/// Two versions of one archive. One is missing if the archive was added or removed.
#[derive(Debug, Clone)]
pub struct ArchivePair {
    pub old: Option<Arc<Archive>>,
    pub new: Option<Arc<Archive>>,
}

/// A file or folder that the user named, with the archives that are in it.
pub struct Side<'a> {
    pub path: &'a Path,
    pub archives: Vec<Arc<Archive>>,
}

impl Side<'_> {
    fn is_mod(&self) -> bool {
        has_extension(self.path, &["mgsv"])
    }

    /// Returns the archive whose name does not matter: the user named it, or it is the only one.
    fn singled_out(&self) -> Option<&Arc<Archive>> {
        match self.archives.as_slice() {
            [only] => Some(only),
            archives => archives.iter().find(|archive| archive.is_at(self.path)),
        }
    }
}

/// Pairs the archives of two sides. It lists the new side's in order, then those that were removed.
pub fn pair_archives(old: &Side, new: &Side) -> Vec<ArchivePair> {
    let mut pairing = Pairing::default();
    pairing.pair_by_path(old, new);
    pairing.pair_copies(new);
    pairing.pair_renamed(old, new);

    let mut pairs = Vec::new();
    for archive in &new.archives {
        pairs.push(ArchivePair {
            old: pairing.old_versions.get(&archive.id).cloned(),
            new: Some(archive.clone()),
        });
    }
    if new.is_mod() && !old.is_mod() {
        // A mod is laid over the game, so what it lacks is not removed.
        return pairs;
    }
    for archive in pairing.unpaired_old(old) {
        pairs.push(ArchivePair {
            old: Some(archive.clone()),
            new: None,
        });
    }
    pairs
}

/// The pairs that have been found so far.
#[derive(Default)]
struct Pairing {
    /// The old version of each new archive that has one.
    old_versions: HashMap<ArchiveId, Arc<Archive>>,
    paired_old: HashSet<ArchiveId>,
}

impl Pairing {
    fn pair(&mut self, old: &Arc<Archive>, new: &Archive) {
        self.old_versions.insert(new.id, old.clone());
        self.paired_old.insert(old.id);
    }

    fn unpaired_old<'a>(&self, old: &'a Side) -> Vec<&'a Arc<Archive>> {
        let archives = old.archives.iter();
        archives
            .filter(|archive| !self.paired_old.contains(&archive.id))
            .collect()
    }

    fn unpaired_new<'a>(&self, new: &'a Side) -> Vec<&'a Arc<Archive>> {
        let archives = new.archives.iter();
        archives
            .filter(|archive| !self.old_versions.contains_key(&archive.id))
            .collect()
    }

    /// Pairs archives of one name, and first those whose folders agree the furthest up.
    fn pair_by_path(&mut self, old: &Side, new: &Side) {
        let depths = old
            .archives
            .iter()
            .map(|archive| folders_of(archive).count());
        for depth in (0..=depths.max().unwrap_or(0)).rev() {
            let mut waiting: HashMap<String, VecDeque<&Arc<Archive>>> = HashMap::new();
            for archive in self.unpaired_old(old) {
                let namesakes = waiting.entry(end_of_path(archive, depth)).or_default();
                namesakes.push_back(archive);
            }
            for archive in self.unpaired_new(new) {
                if let Some(namesakes) = waiting.get_mut(&end_of_path(archive, depth))
                    && let Some(original) = namesakes.pop_front()
                {
                    self.pair(original, archive);
                }
            }
        }
    }

    /// A game lists an archive once, and a mod has a copy for each package that holds it. Every copy
    /// is a version of that one.
    fn pair_copies(&mut self, new: &Side) {
        let mut originals: HashMap<&str, Arc<Archive>> = HashMap::new();
        for archive in &new.archives {
            if let Some(path) = game_file_of(archive)
                && let Some(original) = self.old_versions.get(&archive.id)
            {
                originals.insert(path, original.clone());
            }
        }
        for archive in self.unpaired_new(new) {
            if let Some(original) = game_file_of(archive).and_then(|path| originals.get(path))
                && !original.also_in.is_empty()
            {
                self.pair(original, archive);
            }
        }
    }

    /// Finds the other version of an archive that one side singles out, under whatever name.
    fn pair_renamed(&mut self, old: &Side, new: &Side) {
        let unpaired_old = self.unpaired_old(old);
        let unpaired_new = self.unpaired_new(new);
        let original = old
            .singled_out()
            .filter(|archive| !self.paired_old.contains(&archive.id));
        let changed = new
            .singled_out()
            .filter(|archive| !self.old_versions.contains_key(&archive.id));
        match (original, changed) {
            (Some(original), Some(changed)) => self.pair(original, changed),
            (Some(original), None) => {
                if let Some(changed) = most_alike(original, &unpaired_new) {
                    self.pair(original, changed);
                }
            }
            (None, Some(changed)) => {
                if let Some(original) = most_alike(changed, &unpaired_old) {
                    self.pair(original, changed);
                }
            }
            (None, None) => {}
        }
    }
}

fn game_file_of(archive: &Archive) -> Option<&str> {
    archive.source()?.game_file()
}

/// Lists the folders and packages that an archive is in, from the innermost.
fn folders_of(archive: &Archive) -> impl Iterator<Item = &str> {
    archive.place.rsplit(['/', '\\']).skip(1)
}

/// Returns the archive's name and its innermost `depth` folders, in lower case.
fn end_of_path(archive: &Archive, depth: usize) -> String {
    let mut parts = vec![archive.name.as_str()];
    parts.extend(folders_of(archive).take(depth));
    parts.join("/").to_lowercase()
}

/// Returns the one of `others` that shares the most keys with `archive`, if any shares one.
fn most_alike<'a>(archive: &Archive, others: &[&'a Arc<Archive>]) -> Option<&'a Arc<Archive>> {
    let keys: HashSet<u64> = archive.clips.iter().filter_map(|entry| entry.key).collect();
    let shared_keys = |other: &Archive| {
        let other_keys = other.clips.iter().filter_map(|entry| entry.key);
        other_keys.filter(|key| keys.contains(key)).count()
    };
    let best = others.iter().max_by_key(|other| shared_keys(other))?;
    if shared_keys(best) == 0 {
        return None;
    }
    Some(best)
}
