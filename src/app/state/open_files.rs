//! The library, and what has yet to catch up with its last change.

use std::path::PathBuf;
use std::sync::Arc;

use crate::app::watcher::Watcher;
use crate::catalog::ArchiveId;
use crate::families::Preference;
use crate::library::{Annotations, ClipChoices, Library};
use crate::problem::Problem;
use crate::progress::Progress;

/// A game that a scan has come to, with the progress of that scan.
pub struct ScannedGame {
    pub title: String,
    pub path: PathBuf,
    pub progress: Arc<Progress>,
}

/// The files that are open in the window.
pub struct OpenFiles {
    library: Arc<Library>,
    revision: u64,
    watcher: Watcher,
    /// The latest scan of each game, the newest last.
    pub scanned_games: Vec<ScannedGame>,
    /// What was last said of notes files that fit no open archive.
    pub notes_warnings: Vec<Problem>,
    /// Whether the rows of the clips were made before the last change.
    pub needs_listing: bool,
    /// The same for the rows of the models, which are made only while they are shown.
    pub needs_model_listing: bool,
    /// Whether there may be clips that have not been measured, and files that are not watched.
    pub needs_measuring: bool,
}

impl OpenFiles {
    pub fn new(watcher: Watcher) -> Self {
        Self {
            library: Arc::default(),
            revision: 0,
            watcher,
            scanned_games: Vec::new(),
            notes_warnings: Vec::new(),
            needs_listing: false,
            needs_model_listing: false,
            needs_measuring: false,
        }
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    /// A number that rises with each change to the library.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The library, to be changed. Background work keeps the snapshot that it has.
    pub fn library_mut(&mut self) -> &mut Library {
        self.revision += 1;
        self.needs_listing = true;
        self.needs_model_listing = true;
        self.needs_measuring = true;
        Arc::make_mut(&mut self.library)
    }

    /// The preference of `archive`, to be changed. It is for the caller to repeat a search.
    pub fn preference_mut(&mut self, archive: ArchiveId) -> &mut Preference {
        self.revision += 1;
        Arc::make_mut(&mut self.library).preference_mut(archive)
    }

    /// The choices for single clips, to be changed. No list or measure depends on them.
    pub fn clip_choices_mut(&mut self) -> &mut ClipChoices {
        self.revision += 1;
        Arc::make_mut(&mut self.library).clip_choices_mut()
    }

    /// The user's notes and stars, to be changed. Nothing need be measured or drawn again.
    pub fn annotations_mut(&mut self) -> &mut Annotations {
        Arc::make_mut(&mut self.library).annotations_mut()
    }

    /// Has the files that are open now watched for changes, in place of those before.
    pub fn watch(&self) {
        self.watcher.watch(self.library.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_leaves_a_snapshot_alone_and_is_noted() {
        let mut files = OpenFiles::new(Watcher::start(|_| ()));
        let snapshot = files.library().clone();
        files.library_mut().add_demo();
        assert_eq!(snapshot.clips().count(), 0);
        assert_eq!(files.library().clips().count(), 6);
        assert!(files.needs_listing && files.needs_measuring);
    }
}
