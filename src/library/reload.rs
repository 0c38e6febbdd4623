//! When a file is read again, what it holds now replaces all that it held before.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Library, Rank, Source};

/// The version of a file that was read last.
#[derive(Debug, Clone)]
pub struct ReadFile {
    pub source: Arc<Source>,
    pub rank: Rank,
    /// Whether it has lost clips or models since it was opened. It may get them back, so it is still watched.
    pub has_lost_contents: bool,
}

impl Library {
    /// Returns whether another version of the file was read before.
    pub(super) fn note_file(&mut self, source: Arc<Source>, rank: Rank) -> bool {
        let old = self.files.get(&source.identity());
        let is_new_version = old.is_some_and(|old| !old.source.is_same_version(&source));
        let has_lost_contents = old.is_some_and(|old| old.has_lost_contents);
        self.files.insert(
            source.identity(),
            ReadFile {
                source,
                rank,
                has_lost_contents,
            },
        );
        is_new_version
    }

    /// Closes what came from an earlier version of its file, and was not found in the present one.
    pub(super) fn drop_outdated(&mut self) {
        let mut losers = HashSet::new();
        let mut is_current = |source: &Source| {
            let latest = self
                .files
                .get(&source.file_identity())
                .and_then(|file| file.source.file());
            let is_current =
                latest.is_none_or(|(_, stamp)| source.file().is_some_and(|(_, own)| own == stamp));
            if !is_current {
                losers.insert(source.file_identity());
            }
            is_current
        };
        self.archives.retain_mut(|archive| {
            if archive.clips.iter().all(|entry| is_current(&entry.source)) {
                return true;
            }
            Arc::make_mut(archive).retain(|entry| is_current(&entry.source));
            !archive.clips.is_empty()
        });
        self.assets.retain(|asset| is_current(&asset.source));
        self.dictionaries
            .retain(|dictionary| is_current(&dictionary.source));
        for identity in losers {
            if let Some(file) = self.files.get_mut(&identity) {
                file.has_lost_contents = true;
            }
        }
        self.renumber_archives();
        self.caches.forget_bindings();
    }
}
