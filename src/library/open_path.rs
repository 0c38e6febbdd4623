//! Opens one more path, and tells what that path holds.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::scan::{Request, scan};
use super::snapshot::Library;
use crate::catalog::{Archive, Found};
use crate::families::ScanOptions;
use crate::problem::Problem;
use crate::progress::Progress;

/// What came of opening one path.
#[derive(Default)]
pub struct OpenedPath {
    /// Its archives as their files hold them, even those that were open before.
    pub archives: Vec<Arc<Archive>>,
    pub problems: Vec<Problem>,
}

impl Library {
    /// Opens `path`, and waits for it.
    pub fn open_path(
        &mut self,
        path: &Path,
        options: &ScanOptions,
        progress: &Progress,
    ) -> OpenedPath {
        let mut opened = OpenedPath::default();
        let mut archive_ids = HashSet::new();
        let mut loose_clips = HashSet::new();
        scan(&[Request::named(path)], options, progress, &mut |batch| {
            for found in &batch {
                if let Found::Archive(archive) = found {
                    archive_ids.insert(archive.id);
                    if archive.is_folder {
                        loose_clips.extend(archive.clips.iter().map(|entry| entry.id));
                    }
                }
            }
            opened.problems.extend(self.add(batch));
        });
        for shown in self.archives() {
            if !archive_ids.contains(&shown.id) {
                continue;
            }
            let mut archive = self.original_archive(shown.id).unwrap_or(shown).clone();
            if archive.is_folder {
                // The catalog has merged them with the folder's other loose clips that are open.
                Arc::make_mut(&mut archive).retain(|entry| loose_clips.contains(&entry.id));
            }
            opened.archives.push(archive);
        }
        opened
    }
}
