//! Tells which archive of a changed folder or package is which of the original's.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;
use std::sync::Arc;

use crate::library::Archive;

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
    /// The archive that the user named itself, whose name therefore does not matter.
    fn named_archive(&self) -> Option<&Arc<Archive>> {
        self.archives
            .iter()
            .find(|archive| archive.is_at(self.path))
    }
}

/// The archive's name, then its folders from the innermost, in lower case.
fn path_from_end(archive: &Archive) -> Vec<String> {
    let folders = archive.place.rsplit(['/', '\\']).skip(1);
    std::iter::once(archive.name.as_str())
        .chain(folders)
        .map(str::to_lowercase)
        .collect()
}

/// Pairs archives of one name, those whose paths agree the longest first.
pub fn pair_archives(old: &Side, new: &Side) -> Vec<ArchivePair> {
    let with_paths = |side: &Side| {
        side.archives
            .iter()
            .map(|archive| (path_from_end(archive), archive.clone()))
            .collect::<Vec<_>>()
    };
    let old_archives = with_paths(old);
    let new_archives = with_paths(new);
    let mut old_version_of = HashMap::new();
    let mut paired_old = HashSet::new();
    let longest = old_archives
        .iter()
        .map(|(path, _)| path.len())
        .max()
        .unwrap_or(0);
    for length in (1..=longest).rev() {
        let mut waiting: HashMap<&[String], VecDeque<&Arc<Archive>>> = HashMap::new();
        for (path, archive) in old_archives
            .iter()
            .filter(|(_, archive)| !paired_old.contains(&archive.id))
        {
            if let Some(end) = path.get(..length) {
                waiting.entry(end).or_default().push_back(archive);
            }
        }
        for (path, archive) in &new_archives {
            if !old_version_of.contains_key(&archive.id)
                && let Some(original) = path
                    .get(..length)
                    .and_then(|end| waiting.get_mut(end)?.pop_front())
            {
                old_version_of.insert(archive.id, original);
                paired_old.insert(original.id);
            }
        }
    }

    let left_old: Vec<_> = old
        .archives
        .iter()
        .filter(|archive| !paired_old.contains(&archive.id))
        .collect();
    let left_new: Vec<_> = new
        .archives
        .iter()
        .filter(|archive| !old_version_of.contains_key(&archive.id))
        .collect();
    let named_old = old
        .named_archive()
        .filter(|archive| !paired_old.contains(&archive.id));
    let named_new = new
        .named_archive()
        .filter(|archive| !old_version_of.contains_key(&archive.id));
    let renamed = match (named_old, named_new) {
        (Some(original), None) => {
            most_alike(original, &left_new).map(|changed| (original, changed))
        }
        (None, Some(changed)) => most_alike(changed, &left_old).map(|original| (original, changed)),
        (original, changed) => original.zip(changed),
    };
    if let Some((original, changed)) = renamed {
        old_version_of.insert(changed.id, original);
        paired_old.insert(original.id);
    }

    let mut pairs = Vec::new();
    for archive in &new.archives {
        pairs.push(ArchivePair {
            old: old_version_of.get(&archive.id).copied().cloned(),
            new: Some(archive.clone()),
        });
    }
    for archive in old
        .archives
        .iter()
        .filter(|archive| !paired_old.contains(&archive.id))
    {
        pairs.push(ArchivePair {
            old: Some(archive.clone()),
            new: None,
        });
    }
    pairs
}

/// The one of `others` that shares the most keys with `archive`, if any shares one.
fn most_alike<'a>(archive: &Archive, others: &[&'a Arc<Archive>]) -> Option<&'a Arc<Archive>> {
    let keys: HashSet<u64> = archive.clips.iter().filter_map(|entry| entry.key).collect();
    let shared = |other: &Archive| {
        other
            .clips
            .iter()
            .filter(|entry| entry.key.is_some_and(|key| keys.contains(&key)))
            .count()
    };
    others
        .iter()
        .copied()
        .filter(|other| shared(other) > 0)
        .max_by_key(|other| shared(other))
}
