use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::clip_entry::{ArchiveId, ClipEntry, ClipId};
use super::tags::Rank;
use crate::problem::Problem;
use crate::storage::{Source, extend_digest, identity_of};

/// The clips that one file holds or lists, or the loose clips of one folder.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Archive {
    pub id: ArchiveId,
    pub name: String,
    /// Its file or folder, for people to read.
    pub place: String,
    pub rank: Rank,
    /// Whether it gathers loose clips, which arrive one by one.
    pub is_folder: bool,
    /// The file that lists its clips, if they are stored in other files. No game's index has one.
    #[serde(skip)]
    pub lister: Option<Arc<Source>>,
    /// The other packages of its game that hold a copy of it.
    pub also_in: Box<[Arc<Source>]>,
    pub clips: Vec<Arc<ClipEntry>>,
    positions: HashMap<ClipId, usize>,
}

impl Archive {
    /// Makes the archive of the clips that `source` holds.
    pub fn of_file(source: &Source, rank: Rank, mut entries: Vec<ClipEntry>) -> Self {
        give_numbers(&mut entries);
        let mut archive = Self {
            id: ArchiveId(source.identity()),
            name: source.stem().into(),
            place: source.to_string(),
            rank,
            is_folder: false,
            lister: None,
            also_in: Box::default(),
            clips: Vec::with_capacity(entries.len()),
            positions: HashMap::with_capacity(entries.len()),
        };
        for entry in entries {
            archive.add(entry);
        }
        archive
    }

    /// Makes the archive of the clips that `lister` names, and that other files hold.
    pub fn listed_by(lister: &Arc<Source>, rank: Rank, entries: Vec<ClipEntry>) -> Self {
        let mut archive = Self::of_file(lister, rank, Vec::new());
        archive.lister = Some(lister.clone());
        for entry in entries {
            archive.add(entry);
        }
        archive
    }

    /// Makes the archive of one loose clip in `folder`. The catalog merges those of one folder.
    pub fn of_folder(folder: &Path, name: &str, rank: Rank, entry: ClipEntry) -> Self {
        let mut archive = Self {
            id: ArchiveId(identity_of(folder)),
            name: name.into(),
            place: folder.display().to_string(),
            rank,
            is_folder: true,
            lister: None,
            also_in: Box::default(),
            clips: Vec::new(),
            positions: HashMap::new(),
        };
        archive.add(entry);
        archive
    }

    /// Makes an edited archive take the place of `original`. Its clips keep the numbers that they
    /// have there, as notes go by those, and new clips are numbered after them.
    pub fn in_place_of(mut self, original: &Self) -> Self {
        self.name.clone_from(&original.name);
        self.also_in.clone_from(&original.also_in);
        let mut next_number = original.clips.len();
        for entry in &mut self.clips {
            let entry = Arc::make_mut(entry);
            if let Some(old) = original.clip(entry.id) {
                entry.number = old.number;
            } else {
                entry.number = Some(next_number);
                next_number += 1;
            }
        }
        self
    }

    /// Gives the entry its id and index, and appends it.
    fn add(&mut self, mut entry: ClipEntry) {
        let key = entry.key.unwrap_or_default();
        let by_key = extend_digest(entry.source.identity(), key.to_le_bytes());
        entry.id = ClipId {
            archive: self.id,
            clip: extend_digest(by_key, entry.own_name.as_deref().unwrap_or_default()),
        };
        // A file can hold one key or name twice.
        if self.positions.contains_key(&entry.id) {
            let position = self.clips.len() as u64;
            entry.id.clip = extend_digest(entry.id.clip, position.to_le_bytes());
        }
        self.put(entry);
    }

    /// Appends the entry, or replaces the one of the same id in its place.
    fn put(&mut self, mut entry: ClipEntry) {
        if let Some(&position) = self.positions.get(&entry.id) {
            entry.index = position;
            self.clips[position] = Arc::new(entry);
        } else {
            entry.index = self.clips.len();
            self.positions.insert(entry.id, entry.index);
            self.clips.push(Arc::new(entry));
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        for entry in other.clips {
            self.put(Arc::unwrap_or_clone(entry));
        }
    }

    pub(crate) fn retain(&mut self, keeps: impl Fn(&ClipEntry) -> bool) {
        self.positions.clear();
        for entry in std::mem::take(&mut self.clips) {
            if keeps(&entry) {
                self.put(Arc::unwrap_or_clone(entry));
            }
        }
    }

    pub fn clip(&self, id: ClipId) -> Option<&Arc<ClipEntry>> {
        let position = *self.positions.get(&id)?;
        Some(&self.clips[position])
    }

    /// Returns the file that holds or lists its clips, unless it is a folder or empty.
    pub fn source(&self) -> Option<&Arc<Source>> {
        match self.clips.first() {
            Some(first) if !self.is_folder => self.lister.as_ref().or(Some(&first.source)),
            _ => None,
        }
    }

    /// Lists the packages that hold it, starting with the one that it is read from.
    pub fn packages(&self) -> impl Iterator<Item = &Arc<Source>> {
        let own = self.source().and_then(|source| source.package());
        own.into_iter().chain(&self.also_in)
    }

    /// Lists the clips whose length could not be read.
    pub fn damage(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for entry in &self.clips {
            if let Err(cause) = &entry.timing {
                let mut problem = Problem::error(&entry.source, cause);
                if self.clips.len() > 1 {
                    problem.clip = Some(entry.index.to_string());
                }
                problems.push(problem);
            }
        }
        problems
    }

    /// Tells whether it is the file or folder at `path`, and not something inside that.
    pub fn is_at(&self, path: &Path) -> bool {
        self.id == ArchiveId(identity_of(path))
    }

    /// Tells whether it was made of the clips that `source` holds or lists.
    pub fn is_of(&self, source: &Source) -> bool {
        self.id == ArchiveId(source.identity())
    }

    /// Tells whether it is the archive that is built into the program.
    pub fn is_demo(&self) -> bool {
        self.clips
            .first()
            .is_some_and(|entry| entry.source.file().is_none())
    }
}

/// Numbers the clips of one file in the order of their bytes, unless their family has done so.
fn give_numbers(entries: &mut [ClipEntry]) {
    let mut by_offset: Vec<&mut ClipEntry> = entries.iter_mut().collect();
    by_offset.sort_by_key(|entry| entry.body.start);
    for (number, entry) in by_offset.into_iter().enumerate() {
        entry.number.get_or_insert(number);
    }
}
