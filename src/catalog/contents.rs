//! The catalog itself: it takes in what scans find, and forgets what has left its file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::archive::Archive;
use super::asset::AssetId;
use super::asset_index::AssetIndex;
use super::clip_entry::{ArchiveId, ClipEntry, ClipId};
use super::document::Document;
use super::found::Found;
use super::install::Install;
use super::names::{Dictionary, Names};
use super::notes::NotesFiles;
use super::tags::Rank;
use crate::problem::Problem;
use crate::storage::Source;

/// Everything that is open.
#[derive(Debug, Clone, Default)]
pub struct Catalog {
    archives: Vec<Arc<Archive>>,
    archive_positions: HashMap<ArchiveId, usize>,
    /// What was last read from the files of the archives that have an overlay in `archives`.
    originals: HashMap<ArchiveId, Arc<Archive>>,
    /// The first clip of each key. It is built when it is first needed after a change.
    clip_by_key: OnceLock<HashMap<u64, ClipId>>,
    /// The clips of each length, by `length_key`. It is built as `clip_by_key` is.
    clips_by_length: OnceLock<Arc<HashMap<u32, Vec<ClipId>>>>,
    assets: Arc<AssetIndex>,
    installs: Vec<Install>,
    documents: Vec<Document>,
    dictionaries: Vec<Dictionary>,
    names: Names,
    notes_files: NotesFiles,
    /// The files that have been read, by their identity.
    files: HashMap<u64, OpenFile>,
    /// The folders that have been opened whole.
    folders: HashSet<PathBuf>,
}

/// The version of a file that was read last.
#[derive(Debug, Clone)]
pub struct OpenFile {
    pub source: Arc<Source>,
    pub rank: Rank,
    /// Whether it has lost clips or models since it was opened. It may yet get them back.
    pub has_lost_contents: bool,
}

/// What taking in a batch has changed, so that caches can follow.
#[derive(Debug, Default)]
pub struct Changes {
    /// Whether clips might now play on something else.
    pub affects_bindings: bool,
    pub has_new_names: bool,
    pub problems: Vec<Problem>,
}

impl Catalog {
    /// Makes an empty catalog that knows `names` without any dictionary.
    pub fn new(names: Names) -> Self {
        Self {
            names,
            ..Self::default()
        }
    }

    /// Takes in what a scan found. Whatever was open from an earlier version of a file is replaced.
    pub fn add(&mut self, found: Vec<Found>) -> Changes {
        let mut changes = Changes::default();
        let mut assets = Vec::new();
        let mut has_new_version = false;
        for item in found {
            match item {
                Found::File { source, rank } => has_new_version |= self.add_file(source, rank),
                Found::Folder(path) => {
                    self.folders.insert(path);
                }
                Found::Install(install) => changes.affects_bindings |= self.add_install(install),
                Found::Archive(archive) => changes.affects_bindings |= self.add_archive(archive),
                Found::Asset(asset) => assets.push(asset),
                Found::Dictionary(dictionary) => {
                    changes.has_new_names |= self.add_dictionary(dictionary);
                }
                Found::Notes(file) => self.notes_files.add(file),
                Found::Document(document) => {
                    self.documents.retain(|open| open.path != document.path);
                    self.documents.push(document);
                }
                Found::Problem(problem) => changes.problems.push(problem),
            }
        }
        if !assets.is_empty() {
            Arc::make_mut(&mut self.assets).extend(assets);
            changes.affects_bindings = true;
        }
        if has_new_version {
            self.close_outdated();
            changes.affects_bindings = true;
        }
        changes
    }

    /// Returns whether another version of the file was read before.
    fn add_file(&mut self, source: Arc<Source>, rank: Rank) -> bool {
        let Some(file) = self.files.get_mut(&source.identity()) else {
            let file = OpenFile {
                source,
                rank,
                has_lost_contents: false,
            };
            self.files.insert(file.source.identity(), file);
            return false;
        };
        let is_new_version = file.source.version() != source.version();
        file.source = source;
        file.rank = rank;
        is_new_version
    }

    /// Returns whether an earlier version of the install was closed.
    ///
    /// A change to one container can override files of any other, so nothing of that is kept.
    fn add_install(&mut self, install: Install) -> bool {
        let old = self
            .installs
            .iter()
            .position(|open| open.path == install.path);
        let old = old.map(|position| self.installs.remove(position));
        let outdated = old.filter(|old| !old.is_same_version(&install));
        self.installs.push(install);
        let Some(outdated) = outdated else {
            return false;
        };
        self.close_contents_of(&outdated);
        true
    }

    /// Closes the install's models, and those of its archives that have no overlay.
    fn close_contents_of(&mut self, install: &Install) {
        self.archives.retain(|archive| {
            self.originals.contains_key(&archive.id) || !is_listed_by(archive, install)
        });
        self.index_archives();
        Arc::make_mut(&mut self.assets).retain(|asset| !install.lists(&asset.source));
    }

    /// Returns whether the archive replaced one that was open.
    fn add_archive(&mut self, archive: Archive) -> bool {
        self.clip_by_key.take();
        self.clips_by_length.take();
        if let Some(original) = self.originals.get_mut(&archive.id) {
            *original = Arc::new(archive);
            return true;
        }
        let Some(&position) = self.archive_positions.get(&archive.id) else {
            self.archive_positions
                .insert(archive.id, self.archives.len());
            self.archives.push(Arc::new(archive));
            return false;
        };
        if archive.is_folder {
            Arc::make_mut(&mut self.archives[position]).merge(archive);
            false
        } else {
            self.archives[position] = Arc::new(archive);
            true
        }
    }

    /// Puts an edited archive in the place of the open one of the same id.
    pub fn lay_over(&mut self, edited: Arc<Archive>) {
        let id = edited.id;
        if let Some(&position) = self.archive_positions.get(&id) {
            let replaced = std::mem::replace(&mut self.archives[position], edited);
            self.originals.entry(id).or_insert(replaced);
            self.clip_by_key.take();
            self.clips_by_length.take();
        }
    }

    pub fn remove_overlay(&mut self, id: ArchiveId) {
        if let Some(original) = self.originals.remove(&id) {
            let is_outdated = original
                .source()
                .is_some_and(|source| !is_current(&self.files, source));
            self.add_archive(Arc::unwrap_or_clone(original));
            if is_outdated {
                self.close_outdated();
            }
        }
    }

    /// Returns the archive that an overlay stands in for, if it has one.
    pub fn original_under(&self, id: ArchiveId) -> Option<&Arc<Archive>> {
        self.originals.get(&id)
    }

    /// Adds names that no dictionary holds.
    pub fn add_names(&mut self, names: &Names) {
        self.names.merge(names);
    }

    /// Returns whether the dictionary is new, or has changed.
    fn add_dictionary(&mut self, dictionary: Dictionary) -> bool {
        let identity = dictionary.source.identity();
        if let Some(open) = self.dictionary(identity)
            && open.source.version() == dictionary.source.version()
        {
            return false;
        }
        self.names.merge(&dictionary.names);
        self.dictionaries
            .retain(|open| open.source.identity() != identity);
        self.dictionaries.push(dictionary);
        true
    }

    /// Closes what came from an earlier version of its file, and was not found in the present one.
    fn close_outdated(&mut self) {
        let clip_sources = self.clips().map(|entry| &entry.source);
        let asset_sources = self.assets.all().iter().map(|asset| &asset.source);
        let dictionary_sources = self.dictionaries.iter().map(|open| &open.source);
        let notes_sources = self.notes_files.all().iter().map(|open| &open.source);
        let shrunk_files: HashSet<u64> = clip_sources
            .chain(asset_sources)
            .chain(dictionary_sources)
            .chain(notes_sources)
            .filter(|source| !is_current(&self.files, source))
            .map(|source| source.file_identity())
            .collect();
        if shrunk_files.is_empty() {
            return;
        }
        for (identity, file) in &mut self.files {
            file.has_lost_contents |= shrunk_files.contains(identity);
        }

        let keeps = |source: &Source| is_current(&self.files, source);
        self.archives.retain_mut(|archive| {
            if self.originals.contains_key(&archive.id)
                || archive.clips.iter().all(|entry| keeps(&entry.source))
            {
                return true;
            }
            Arc::make_mut(archive).retain(|entry| keeps(&entry.source));
            !archive.clips.is_empty()
        });
        Arc::make_mut(&mut self.assets).retain(|asset| keeps(&asset.source));
        self.dictionaries.retain(|open| keeps(&open.source));
        self.notes_files.retain(keeps);
        self.index_archives();
    }

    fn index_archives(&mut self) {
        self.clip_by_key.take();
        self.clips_by_length.take();
        self.archive_positions.clear();
        for (position, archive) in self.archives.iter().enumerate() {
            self.archive_positions.insert(archive.id, position);
        }
    }

    pub fn close_archive(&mut self, id: ArchiveId) {
        if let Some(file) = self.files.get_mut(&id.0) {
            // A file that the user has closed must not come back when it changes.
            file.has_lost_contents = false;
        }
        self.archives.retain(|archive| archive.id != id);
        self.originals.remove(&id);
        self.notes_files.close_given_to(id);
        self.index_archives();
    }

    pub fn close_asset(&mut self, id: AssetId) {
        Arc::make_mut(&mut self.assets).retain(|asset| asset.id != id);
    }

    /// Closes the game that was opened by `path`, and any of its containers that was opened alone.
    pub fn close_install(&mut self, path: &Path) {
        let Some(install) = self.installs.iter().find(|open| open.path == path).cloned() else {
            return;
        };
        self.originals
            .retain(|_, original| !is_listed_by(original, &install));
        self.close_contents_of(&install);
        self.installs
            .retain(|open| !open.listed_containers().all(|each| install.lists(each)));
    }

    pub fn close_documents(&mut self) {
        self.documents.clear();
    }

    /// Closes everything but the dictionaries.
    pub fn close_all(&mut self) {
        let old = std::mem::take(self);
        self.names = old.names;
        for dictionary in old.dictionaries {
            self.add_file(dictionary.source.clone(), Rank::Named);
            self.dictionaries.push(dictionary);
        }
    }

    /// Lets the Mannequin files that are not among `current` serve only where no others are found.
    pub fn set_documents_aside(&mut self, current: &[PathBuf]) {
        for document in &mut self.documents {
            if !current.contains(&document.path) {
                document.rank = Rank::Nearby;
            }
        }
    }

    /// Returns the archives in the order in which they were opened.
    pub fn archives(&self) -> &[Arc<Archive>] {
        &self.archives
    }

    pub fn archive(&self, id: ArchiveId) -> Option<&Arc<Archive>> {
        let position = *self.archive_positions.get(&id)?;
        Some(&self.archives[position])
    }

    /// Returns every clip, archive by archive.
    pub fn clips(&self) -> impl Iterator<Item = &Arc<ClipEntry>> {
        self.archives.iter().flat_map(|archive| &archive.clips)
    }

    pub fn entry(&self, id: ClipId) -> Option<&Arc<ClipEntry>> {
        self.archive(id.archive)?.clip(id)
    }

    /// Returns the first clip that has this key. Several archives can hold one key.
    pub fn entry_with_key(&self, key: u64) -> Option<&Arc<ClipEntry>> {
        let clip_by_key = self.clip_by_key.get_or_init(|| {
            let mut clip_by_key = HashMap::new();
            for entry in self.clips() {
                if let Some(key) = entry.key {
                    clip_by_key.entry(key).or_insert(entry.id);
                }
            }
            clip_by_key
        });
        self.entry(*clip_by_key.get(&key)?)
    }

    /// Returns the clips that last as long as `entry`, which is among them. A still has none.
    pub fn clips_as_long_as(&self, entry: &ClipEntry) -> Vec<&Arc<ClipEntry>> {
        let clips_by_length = self.clips_by_length.get_or_init(|| {
            let mut clips_by_length: HashMap<u32, Vec<ClipId>> = HashMap::new();
            for entry in self.clips() {
                if let Some(length) = length_key(entry) {
                    clips_by_length.entry(length).or_default().push(entry.id);
                }
            }
            Arc::new(clips_by_length)
        });
        match length_key(entry).and_then(|length| clips_by_length.get(&length)) {
            Some(ids) => ids.iter().filter_map(|id| self.entry(*id)).collect(),
            None => Vec::new(),
        }
    }

    pub fn assets(&self) -> &Arc<AssetIndex> {
        &self.assets
    }

    pub fn installs(&self) -> &[Install] {
        &self.installs
    }

    /// Returns the game that `source` is in: one that lists it before one that only holds it, and
    /// a whole game before a container that was opened alone.
    pub fn install_of(&self, source: &Source) -> Option<&Install> {
        let holders = self.installs.iter().filter(|install| install.holds(source));
        holders.min_by_key(|install| (!install.lists(source), install.only_listed.is_some()))
    }

    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    pub fn dictionaries(&self) -> &[Dictionary] {
        &self.dictionaries
    }

    /// Returns the dictionary whose file has this identity.
    pub fn dictionary(&self, identity: u64) -> Option<&Dictionary> {
        self.dictionaries
            .iter()
            .find(|open| open.source.identity() == identity)
    }

    /// Returns the names of all dictionaries together, and those that are built in.
    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn notes_files(&self) -> &NotesFiles {
        &self.notes_files
    }

    /// Gives each notes file to its archive, and warns of those that have none.
    pub fn assign_notes_files(&mut self) -> Vec<Problem> {
        self.notes_files.assign(&self.archives)
    }

    pub fn files(&self) -> impl Iterator<Item = &OpenFile> {
        self.files.values()
    }

    /// Returns the version that was read last of the file that holds `source`.
    pub fn file_of(&self, source: &Source) -> Option<&OpenFile> {
        self.files.get(&source.file_identity())
    }

    /// Tells whether all that lies under the absolute path `folder` has been opened.
    pub fn covers(&self, folder: &Path) -> bool {
        folder.ancestors().any(|outer| self.folders.contains(outer))
    }
}

fn is_listed_by(archive: &Archive, install: &Install) -> bool {
    archive.source().is_some_and(|source| install.lists(source))
}

/// Returns the length in milliseconds of a clip that moves bones and is no still.
fn length_key(entry: &ClipEntry) -> Option<u32> {
    let timing = entry.timing.as_ref().ok()?;
    if timing.is_pose() || !entry.moves_bones {
        return None;
    }
    Some((timing.duration * 1000.0).round() as u32)
}

/// Tells whether `source` lies in the version of its file that was read last.
fn is_current(files: &HashMap<u64, OpenFile>, source: &Source) -> bool {
    let Some(latest) = files.get(&source.file_identity()) else {
        return true;
    };
    latest.source.file().map(|file| file.stamp) == source.file().map(|file| file.stamp)
}
