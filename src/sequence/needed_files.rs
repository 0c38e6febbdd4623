//! The files that have to be open for a sequence to play.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::document::Sequence;
use super::setup::clip_finder::DEMO_ARCHIVE;
use crate::catalog::Rank;
use crate::families::FAMILIES;
use crate::formats::mannequin::database::Animation;
use crate::formats::mannequin::extra;
use crate::formats::mannequin::preview::Preview;
use crate::library::{Library, Request};
use crate::problem::Problem;
use crate::storage::{Source, has_extension, identity_of};

impl Sequence {
    /// The characters of its setup, and the archives, rigs and models that it was saved with, as
    /// far as they are not open; and a warning for each of the latter that is gone.
    pub fn files_to_open(&self, library: &Library) -> (Vec<PathBuf>, Vec<Problem>) {
        let saved: BTreeSet<&str> = self
            .saved_archives()
            .chain(self.saved_models())
            .filter(|path| !matches!(*path, "" | DEMO_ARCHIVE))
            .collect();
        let open = open_file_identities(library);

        let mut to_open = Vec::new();
        let mut warnings = Vec::new();
        for path in saved.into_iter().map(Path::new) {
            if !path.is_file() {
                let message = format!(
                    "it was saved with {}, which is no longer there. Drop that file; whatever is \
                     open stands in for it",
                    path.display()
                );
                warnings.push(Problem::warning(self.label(), message));
            } else if !open.contains(&identity_of(path)) {
                to_open.push(path.to_owned());
            }
        }
        let characters: BTreeSet<&Path> = self.project.model_files().collect();
        for path in characters {
            if !open.contains(&identity_of(path)) {
                to_open.push(path.to_owned());
            }
        }
        (to_open, warnings)
    }

    /// The project's clip files that are named as its animations are, for those names that no
    /// character's table has. This searches the project, so call it once the characters are open.
    pub fn clip_files_to_open(&self, library: &Library) -> Vec<PathBuf> {
        let Some(root) = &self.project.root else {
            return Vec::new();
        };
        let clip_finder = self.clip_finder(library);
        let mut stems = HashSet::new();
        for (character, entry) in Preview::entries(&self.files.preview).enumerate() {
            for animation in self.files.animations_of(&entry.database) {
                if !animation.name.is_empty()
                    && clip_finder.find_for(character, &animation).is_none()
                {
                    stems.insert(animation.name.to_lowercase());
                }
            }
        }
        let mut files = Vec::new();
        if !stems.is_empty() {
            for family in FAMILIES {
                files.extend(family.setup_clip_files(root, &stems));
            }
        }
        let open = open_file_identities(library);
        files.retain(|file| !open.contains(&identity_of(file)));
        files
    }

    /// Like [`Self::files_to_open`], for a list that is to have each clip once. Characters that
    /// share their clips leave them to one, and a file that a character may list is left to
    /// [`Self::last_files_to_open`].
    pub fn first_files_to_open(&self, library: &Library) -> (Vec<Request>, Vec<Problem>) {
        let (files, warnings) = self.files_to_open(library);
        let characters: HashSet<u64> = self.project.model_files().map(identity_of).collect();
        let archives: HashSet<&Path> = self.saved_archives().map(Path::new).collect();
        let mut seen = HashSet::new();
        let mut requests = Vec::new();
        for path in files {
            let identity = identity_of(&path);
            let rank = if characters.contains(&identity) {
                rank_of_character(&path, library)
            } else if !archives.contains(&*path) {
                // Every open clip would play on a model that counted as named by the user.
                Rank::Open
            } else if may_be_listed_by_character(&path) {
                continue;
            } else {
                Rank::Named
            };
            if seen.insert(identity) {
                requests.push(Request { path, rank });
            }
        }
        (requests, warnings)
    }

    /// The files of the clips that it still lacks, once the first files are open.
    pub fn last_files_to_open(&self, library: &Library) -> Vec<PathBuf> {
        let clip_finder = self.clip_finder(library);
        let mut saved = BTreeSet::new();
        for element in self.files.databases().flat_map(|(_, root)| root.all()) {
            if let Some(path) = element.get(extra::ARCHIVE).map(Path::new)
                && may_be_listed_by_character(path)
                && clip_finder.find(&Animation::read(element)).is_none()
                && path.is_file()
            {
                saved.insert(path);
            }
        }
        let stems: HashSet<_> = saved.iter().map(|path| path.file_stem()).collect();
        let mut files = self.clip_files_to_open(library);
        files.retain(|file| !stems.contains(&file.file_stem()));
        files.extend(saved.into_iter().map(Path::to_owned));
        files
    }
}

/// A character whose clips another has listed already is opened for its model alone.
fn rank_of_character(path: &Path, library: &Library) -> Rank {
    match Source::disk(path) {
        Ok(source) if library.shared_name_table(&source).is_some() => Rank::Nearby,
        _ => Rank::Open,
    }
}

fn may_be_listed_by_character(path: &Path) -> bool {
    let mut families = FAMILIES.iter();
    families.any(|family| family.has_name_tables() && has_extension(path, family.extensions()))
}

/// The identity of each file that holds an open clip, rig or model.
fn open_file_identities(library: &Library) -> HashSet<u64> {
    let mut identities = HashSet::new();
    for clip in library.clips() {
        identities.insert(clip.source.file_identity());
    }
    for asset in library.assets() {
        identities.insert(asset.source.file_identity());
    }
    identities
}
