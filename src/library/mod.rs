//! Opens anything, and makes the right things find each other: names, clips, rigs, skeletons and meshes.

mod archive;
mod asset;
mod binding;
mod cache;
mod character;
pub mod check;
mod decode;
mod dictionary;
pub mod diff;
mod facts;
mod nearby;
mod open;
mod outfit;

pub mod query;
mod reload;
mod scan;
pub mod similar;
mod sniff;
mod source;
mod unpacked;
pub mod watch;

use std::borrow::Cow;
use std::collections::HashMap;

use std::sync::Arc;

pub use archive::{Archive, ArchiveId, ClipEntry, ClipId, Location};
pub use asset::{Asset, AssetId, Content, Rank};
pub use binding::{Choice, Fit, ResolvedClip};
pub use character::Character;
pub use dictionary::Dictionary;

use crate::problem::Problem;
pub use facts::{Facts, map_clips};
pub use scan::{Document, DocumentKind, Found, Request, dictionaries_in, scan};
pub use sniff::OPENED_EXTENSIONS;
pub use source::{Source, hash_of, identity_of};
pub use unpacked::folder_described_by;

use self::cache::Caches;
pub use crate::families::fox::clip::PositionScale;
use crate::families::{DEMO_ARCHIVE, Names};

/// Everything that is open. A clone is a cheap snapshot that background work can keep.
#[derive(Debug, Clone, Default)]
pub struct Library {
    archives: Vec<Arc<Archive>>,
    places: HashMap<ArchiveId, usize>,
    assets: Vec<Arc<Asset>>,
    documents: Vec<Document>,
    dictionaries: Vec<Dictionary>,
    /// The files that have been read, by their identity.
    files: HashMap<u64, reload::ReadFile>,
    names: Names,
    choices: HashMap<ArchiveId, Choice>,
    position_scale: PositionScale,
    caches: Caches,
}

impl Library {
    /// Opens `paths` and waits for them.
    #[cfg(any(test, feature = "unstable-internals"))]
    pub fn open(
        paths: &[std::path::PathBuf],
        progress: &crate::progress::Progress,
    ) -> (Self, Vec<Problem>) {
        let (mut library, mut problems) = (Self::default(), Vec::new());
        scan(
            &paths.iter().map(Request::named).collect::<Vec<_>>(),
            progress,
            &mut |found| problems.extend(library.add(found)),
        );
        (library, problems)
    }

    /// Opens bytes as if they were a file of that name.
    #[cfg(feature = "unstable-internals")]
    pub fn add_bytes(&mut self, name: &str, bytes: &[u8]) {
        self.add(open::in_memory(name, bytes.to_vec().into()));
    }

    pub fn add_demo(&mut self) {
        self.add(open::in_memory("Demo.mtar", DEMO_ARCHIVE.into()));
    }

    /// Takes in what a scan found, and returns its problems. What was open from the same files is replaced.
    pub fn add(&mut self, found: Vec<Found>) -> Vec<Problem> {
        let mut problems = Vec::new();
        let mut has_new_version = false;
        for item in found {
            match item {
                Found::Archive(archive) => self.add_archive(archive),
                Found::Asset(asset) => {
                    self.assets.retain(|open| open.id != asset.id);
                    self.assets.push(Arc::new(asset));
                    self.caches.forget_bindings();
                }
                Found::Dictionary(dictionary) => self.add_dictionary(dictionary),
                Found::File(source, rank) => has_new_version |= self.note_file(source, rank),
                Found::Document(document) => {
                    self.documents.retain(|open| open.path != document.path);
                    self.documents.push(document);
                }
                Found::Problem(problem) => problems.push(problem),
            }
        }
        if has_new_version {
            self.drop_outdated();
        }
        problems
    }

    fn add_archive(&mut self, archive: Archive) {
        match self
            .places
            .get(&archive.id)
            .and_then(|place| self.archives.get_mut(*place))
        {
            Some(open) if archive.is_folder => Arc::make_mut(open).merge(archive),
            Some(open) => {
                *open = Arc::new(archive);
                self.caches.forget_bindings();
            }
            None => {
                self.places.insert(archive.id, self.archives.len());
                self.archives.push(Arc::new(archive));
            }
        }
    }

    pub fn close_archive(&mut self, id: ArchiveId) {
        if let Some(file) = self.files.get_mut(&id.0) {
            // A file that the user has closed must not come back when it changes.
            file.has_lost_contents = false;
        }
        self.archives.retain(|archive| archive.id != id);
        self.renumber_archives();
    }

    fn renumber_archives(&mut self) {
        self.places = self
            .archives
            .iter()
            .enumerate()
            .map(|(place, archive)| (archive.id, place))
            .collect();
    }

    pub fn close_asset(&mut self, id: AssetId) {
        self.assets.retain(|asset| asset.id != id);
        self.caches.forget_bindings();
    }

    pub fn close_documents(&mut self) {
        self.documents.clear();
    }

    /// Lets the Mannequin files that are not among `current` serve only a sequence that finds no others.
    pub fn set_documents_aside(&mut self, current: &[std::path::PathBuf]) {
        for document in self
            .documents
            .iter_mut()
            .filter(|document| !current.contains(&document.path))
        {
            document.rank = Rank::Nearby;
        }
    }

    /// Keeps the dictionaries.
    pub fn close_all(&mut self) {
        let mut emptied = Self {
            names: self.names.clone(),
            ..Self::default()
        };
        for dictionary in self.dictionaries.drain(..) {
            emptied.note_file(dictionary.source.clone(), Rank::Named);
            emptied.dictionaries.push(dictionary);
        }
        *self = emptied;
    }

    pub fn archives(&self) -> &[Arc<Archive>] {
        &self.archives
    }

    pub fn archive(&self, id: ArchiveId) -> Option<&Arc<Archive>> {
        self.archives.get(*self.places.get(&id)?)
    }

    /// Archives in the order opened, clips in table order.
    pub fn clips(&self) -> impl Iterator<Item = &Arc<ClipEntry>> {
        self.archives.iter().flat_map(|archive| &archive.clips)
    }

    pub fn entry(&self, id: ClipId) -> Option<&Arc<ClipEntry>> {
        self.archive(id.archive)?.clip(id)
    }

    pub fn assets(&self) -> &[Arc<Asset>] {
        &self.assets
    }

    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The clip's whole path in the game, if a dictionary or its place on disk tells it.
    pub fn game_path<'a>(&'a self, entry: &'a ClipEntry) -> Option<&'a str> {
        entry
            .key
            .and_then(|key| self.names.clip_path(key))
            .or(entry.game_path.as_deref())
    }

    pub fn name<'a>(&'a self, entry: &'a ClipEntry) -> Cow<'a, str> {
        let known = entry
            .key
            .and_then(|key| self.names.clip_path(key)?.rsplit('/').next());
        known
            .or(entry.own_name.as_deref())
            .map_or_else(|| entry.key_text().unwrap_or_default().into(), Cow::from)
    }

    pub fn is_named(&self, entry: &ClipEntry) -> bool {
        entry.own_name.is_some() || self.game_path(entry).is_some()
    }

    pub fn position_scale(&self) -> PositionScale {
        self.position_scale
    }

    pub fn set_position_scale(&mut self, scale: PositionScale) {
        self.position_scale = scale;
        self.caches.forget_all();
        self.archives
            .iter_mut()
            .for_each(|archive| Arc::make_mut(archive).forget_facts());
    }

    /// A problem with `entry`, naming its file and itself.
    pub fn problem(&self, entry: &ClipEntry, message: impl ToString) -> Problem {
        Problem {
            clip: Some(self.name(entry).into()),
            ..Problem::error(&entry.source, message)
        }
    }
}

#[cfg(test)]
mod tests;
