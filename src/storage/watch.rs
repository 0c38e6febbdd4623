//! Notices files changing on disk.
//!
//! It polls their stamps and does not use the `notify` crate, because watching a folder on Windows
//! holds that folder open: the user could then not rename or delete the folders above it, and
//! modding tools do just that when they unpack an archive again.

use std::collections::HashMap;
use std::path::PathBuf;

use super::identity::Stamp;
use super::source::DiskFile;

/// With more files than this, each poll looks at the next so many.
const FILES_PER_POLL: usize = 200;

#[derive(Debug)]
struct WatchedFile<T> {
    path: PathBuf,
    /// What is reported when the file changes.
    dependents: Vec<T>,
    known: Stamp,
    /// What the last poll saw, if that differed from what is known.
    pending: Option<Stamp>,
}

/// Files to watch, each with whatever depends on it.
#[derive(Debug)]
pub struct Watchlist<T> {
    files: Vec<WatchedFile<T>>,
    positions: HashMap<PathBuf, usize>,
    /// The position at which the next poll starts.
    next: usize,
}

impl<T> Default for Watchlist<T> {
    fn default() -> Self {
        Self {
            files: Vec::new(),
            positions: HashMap::new(),
            next: 0,
        }
    }
}

impl<T: Clone + PartialEq> Watchlist<T> {
    /// Asks for `dependent` to be reported when `file` changes.
    pub fn add(&mut self, file: &DiskFile, dependent: T) {
        let Some(&position) = self.positions.get(&file.path) else {
            self.positions.insert(file.path.clone(), self.files.len());
            self.files.push(WatchedFile {
                path: file.path.clone(),
                dependents: vec![dependent],
                known: file.stamp,
                pending: None,
            });
            return;
        };
        let dependents = &mut self.files[position].dependents;
        if dependents.last() != Some(&dependent) {
            dependents.push(dependent);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Returns the dependents of the files that have changed. Each change is reported once.
    pub fn poll(&mut self) -> Vec<T> {
        let count = self.files.len();
        let mut changed = Vec::new();
        for (position, file) in self.files.iter_mut().enumerate() {
            let has_its_turn = (position + count - self.next) % count < FILES_PER_POLL;
            if (has_its_turn || file.pending.is_some()) && file.has_settled_on_a_change() {
                changed.extend_from_slice(&file.dependents);
            }
        }
        // Several files of one dependent often change together.
        changed.dedup();
        self.next = (self.next + FILES_PER_POLL) % count.max(1);
        changed
    }
}

impl<T> WatchedFile<T> {
    /// A change counts once the file has held still for a poll, lest it be read half written.
    fn has_settled_on_a_change(&mut self) -> bool {
        let last_seen = self.pending.take();
        let Ok(now) = Stamp::of(&self.path) else {
            return false;
        };
        if now == self.known {
            false
        } else if last_seen == Some(now) {
            self.known = now;
            true
        } else {
            self.pending = Some(now);
            false
        }
    }
}
