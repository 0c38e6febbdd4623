//! The table of contents of what is open. Nothing here holds keys.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::facts::Facts;
use super::source::hash_of;
use super::{Rank, Source};
use crate::anim::Timing;
use crate::formats::fox::layout::Layout;
use crate::formats::fox::mtar::{Extents, Mtar};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ArchiveId(pub(super) u64);

/// Made from names and keys, not positions, so that it survives a reload.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClipId {
    pub archive: ArchiveId,
    clip: u64,
}

/// Where a clip lies in its source.
#[derive(Debug, Clone)]
pub enum Location {
    Packed {
        archive: Arc<Mtar>,
        extents: Extents,
    },
    Gani,
    /// A body that MtarTool unpacked, with the files beside it.
    Headerless {
        layout: Arc<Layout>,
        points: Option<Arc<Source>>,
        events: Option<Arc<Source>>,
    },
    RenderWare {
        body: Range<usize>,
        clumps_before: usize,
        is_uv: bool,
    },
    Ska,
    /// Reading the clip failed before its place was known.
    Nowhere,
}

#[derive(Debug, Clone)]
pub struct ClipEntry {
    pub id: ClipId,
    /// Its position in its own archive.
    pub index: usize,
    pub key: Option<u64>,
    /// The file's stem, or a name stored with the clip.
    pub own_name: Option<String>,
    pub game_path: Option<String>,
    pub source: Arc<Source>,
    pub location: Location,
    /// Or why the clip is damaged.
    pub timing: Result<Timing, String>,
    pub(super) facts: OnceLock<Option<Facts>>,
}

#[derive(Debug, Clone)]
pub struct Archive {
    pub id: ArchiveId,
    pub name: String,
    /// Its file or folder, for people to read.
    pub place: String,
    pub rank: Rank,
    /// Loose clips gathered from a folder. They arrive one by one.
    pub is_folder: bool,
    pub clips: Vec<Arc<ClipEntry>>,
    positions: HashMap<ClipId, usize>,
}

impl ClipEntry {
    /// Its id and index are set when an archive takes it.
    pub(super) fn new(
        source: &Arc<Source>,
        location: Location,
        timing: Result<Timing, impl ToString>,
    ) -> Self {
        Self {
            id: ClipId {
                archive: ArchiveId(0),
                clip: 0,
            },
            index: 0,
            key: None,
            own_name: None,
            game_path: None,
            source: source.clone(),
            location,
            timing: timing.map_err(|error| error.to_string()),
            facts: OnceLock::new(),
        }
    }

    pub fn key_text(&self) -> Option<String> {
        self.key.map(|key| format!("{key:016x}"))
    }
}

impl Archive {
    pub(super) fn of_file(source: &Source, rank: Rank, entries: Vec<ClipEntry>) -> Self {
        Self::new(
            source.identity(),
            source.stem().into(),
            source.to_string(),
            rank,
            entries,
        )
    }

    pub(super) fn new(
        identity: u64,
        name: String,
        place: String,
        rank: Rank,
        entries: Vec<ClipEntry>,
    ) -> Self {
        let mut archive = Self {
            id: ArchiveId(identity),
            name,
            place,
            rank,
            is_folder: false,
            clips: Vec::new(),
            positions: HashMap::new(),
        };
        let mut repeats: HashMap<u64, usize> = HashMap::new();
        for entry in entries {
            let name = hash_of((entry.source.identity(), entry.key, &entry.own_name));
            let repeat = repeats
                .entry(name)
                .and_modify(|count| *count += 1)
                .or_default();
            archive.put(ClipEntry {
                id: ClipId {
                    archive: archive.id,
                    clip: hash_of((name, repeat)),
                },
                ..entry
            });
        }
        archive
    }

    fn put(&mut self, entry: ClipEntry) {
        let index = *self.positions.entry(entry.id).or_insert(self.clips.len());
        let entry = Arc::new(ClipEntry { index, ..entry });
        match self.clips.get_mut(index) {
            Some(old) => *old = entry,
            None => self.clips.push(entry),
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        other
            .clips
            .into_iter()
            .for_each(|entry| self.put(Arc::unwrap_or_clone(entry)));
    }

    pub(super) fn retain(&mut self, mut keeps: impl FnMut(&ClipEntry) -> bool) {
        self.positions.clear();
        for entry in std::mem::take(&mut self.clips) {
            if keeps(&entry) {
                self.put(Arc::unwrap_or_clone(entry));
            }
        }
    }

    /// Whether it is the file or folder at `path`, as opposed to something inside that.
    pub fn is_at(&self, path: &std::path::Path) -> bool {
        self.id.0 == super::identity_of(path)
    }

    pub(super) fn forget_facts(&mut self) {
        self.clips
            .iter_mut()
            .for_each(|entry| drop(Arc::make_mut(entry).facts.take()));
    }

    pub fn clip(&self, id: ClipId) -> Option<&Arc<ClipEntry>> {
        self.clips.get(*self.positions.get(&id)?)
    }

    /// The stored table, if this is a `.mtar`.
    pub fn table(&self) -> Option<&Mtar> {
        match &self.clips.first()?.location {
            Location::Packed { archive, .. } => Some(archive),
            _ => None,
        }
    }

    pub fn is_demo(&self) -> bool {
        self.clips
            .first()
            .is_some_and(|entry| entry.source.file().is_none())
    }
}
