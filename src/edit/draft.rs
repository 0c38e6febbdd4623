//! An archive with the changes that have been made to it so far.

mod archive;
mod bodies;
mod curves;
mod events;
mod extras;
mod figures;
mod game_path;
mod new_clip;
mod sides;
mod suit;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use self::archive::ArchiveBytes;
use self::bodies::BodyMaker;
use self::new_clip::NewClip;
use super::change::{Change, ChangeReport, ClipSource, Mark};
use super::reshape::Reshape;
use crate::anim::Motion;
use crate::catalog::{Archive, ArchiveId};
use crate::families::fox::StoredClip;
use crate::formats::fox::file_key::comparable;
use crate::formats::fox::hash::KeyScheme;
use crate::formats::fox::mtar::Row;
use crate::library::Library;
use crate::problem::Problem;
use crate::progress::Progress;
use crate::storage::{Bytes, Source};

const NOT_FOX: &str = "only Fox Engine archives (.mtar) can be edited";
const IS_LOOSE: &str = "its clips are files of their own: export them as a .mtar, and edit that";
const IS_PES: &str = "archives of PES cannot be edited, only those of MGSV, Survive and P.T.";

/// An edited archive, in memory. It never changes, and a clone is cheap, so undoing a change is
/// going back to the draft before.
#[derive(Debug, Clone)]
pub struct Draft {
    original: Arc<Archive>,
    source: Arc<Source>,
    original_bytes: Arc<ArchiveBytes>,
    current: Arc<ArchiveBytes>,
    changed: BTreeMap<u64, Arc<ChangedClip>>,
}

/// The outcome of one change.
#[derive(Clone)]
pub struct Applied {
    pub draft: Draft,
    /// The key of the clip that was changed, added or removed.
    pub key: u64,
    pub report: ChangeReport,
    /// The motion that was converted, on its own skeleton, to be shown beside the result.
    pub source: Option<Arc<dyn Motion>>,
}

/// What is known of a clip that differs from the original archive.
#[derive(Debug)]
struct ChangedClip {
    mark: Mark,
    /// It is of the last change.
    report: ChangeReport,
    /// The path that it was added under, if it was.
    game_path: Option<String>,
}

impl Draft {
    /// Says why `archive` cannot be edited, if it cannot. It reads no file.
    pub fn refusal(archive: &Archive) -> Option<&'static str> {
        let Some(first) = archive.clips.first() else {
            return Some("it holds no clip, so nothing tells what its rig is");
        };
        if !StoredClip::can_read(first) {
            return Some(NOT_FOX);
        }
        match first.key {
            Some(key) if KeyScheme::of(key) == KeyScheme::Pes => Some(IS_PES),
            Some(_) if !archive.is_folder && first.body.start > 0 => None,
            _ => Some(IS_LOOSE),
        }
    }

    /// Starts from the archive as its file holds it.
    pub fn open(library: &Library, id: ArchiveId) -> Result<Self, Problem> {
        let Some(original) = library.original_archive(id) else {
            return Err(Problem::error("the archive", "it is no longer open"));
        };
        let refused = |cause: &dyn fmt::Display| Problem::error(&original.place, cause);
        if let Some(cause) = Self::refusal(original) {
            return Err(refused(&cause));
        }
        let source = original.source().ok_or_else(|| refused(&IS_LOOSE))?;
        let bytes = source.read().map_err(|error| refused(&error))?;
        let archive = ArchiveBytes::read(bytes).map_err(|error| refused(&error))?;
        let archive = Arc::new(archive);
        Ok(Self {
            original: original.clone(),
            source: source.clone(),
            original_bytes: archive.clone(),
            current: archive,
            changed: BTreeMap::new(),
        })
    }

    /// Makes the draft that follows from `change`, which can take a second.
    ///
    /// `library` supplies the source and the archive's figure. It may show the original archive or
    /// any draft of it.
    pub fn apply(
        &self,
        library: &Library,
        change: &Change,
        progress: &Progress,
    ) -> Result<Applied, Problem> {
        let maker = BodyMaker {
            library,
            original: &self.original,
            archive: &self.current,
            progress,
        };
        match change {
            Change::Replace { key, source } => self.replace(maker, *key, source),
            Change::Add { game_path, source } => self.add(maker, game_path, source),
            Change::Remove { key } => self.remove(library, *key),
            Change::Reshape { key, reshape } => self.reshape(maker, *key, reshape),
        }
    }

    fn replace(&self, maker: BodyMaker, key: u64, source: &ClipSource) -> Result<Applied, Problem> {
        let row = self.row(maker.library, key)?;
        let mut clip;
        match self.current.content(row) {
            Ok(old) => {
                clip = NewClip::of(maker, source, Some(row))?;
                let kept = clip.keep_extras_of(old);
                kept.map_err(|error| self.problem(maker.library, key, error))?;
            }
            Err(error) => {
                clip = NewClip::of(maker, source, None)?;
                clip.report.losses.push(format!(
                    "The old clip cannot be read, so its events and motion points are not kept: \
                     {error}."
                ));
            }
        }
        self.put(maker, key, clip, Mark::Replaced, None)
    }

    fn add(&self, maker: BodyMaker, typed: &str, source: &ClipSource) -> Result<Applied, Problem> {
        let refused = |cause: String| Problem {
            clip: Some(typed.into()),
            ..Problem::error(&self.original.place, cause)
        };
        let path = game_path::checked(typed).map_err(refused)?;
        let key = self.key_for(&path).map_err(refused)?;
        let mut clip = NewClip::of(maker, source, None)?;
        if self.original_bytes.row(key).is_none() {
            clip.report.notes.push(format!(
                "No motion graph knows it, so only a script can play it. An archive stores no \
                 names: add the line {path} to your dictionary."
            ));
        }
        // Adding under the path of a removed clip replaces that clip.
        self.put(maker, key, clip, Mark::Replaced, Some(path))
    }

    fn remove(&self, library: &Library, key: u64) -> Result<Applied, Problem> {
        Ok(Applied {
            draft: self.without(library, &[key])?,
            key,
            report: ChangeReport::default(),
            source: None,
        })
    }

    /// Removes the clips that have `keys`. The archive is written once, however many they are.
    pub fn without(&self, library: &Library, keys: &[u64]) -> Result<Self, Problem> {
        let mut draft = self.clone();
        for &key in keys {
            self.row(library, key)?;
            if self.original_bytes.row(key).is_some() {
                let removed = ChangedClip {
                    mark: Mark::Removed,
                    report: ChangeReport::default(),
                    game_path: None,
                };
                draft.changed.insert(key, Arc::new(removed));
            } else {
                draft.changed.remove(&key);
            }
        }
        let is_removed = |row: &Row| keys.contains(&row.entry.key);
        if let Some(&last) = keys.last()
            && self.current.rows().iter().all(is_removed)
        {
            let cause = "an archive must keep at least one clip: replace it, or add another first";
            return Err(self.problem(library, last, cause));
        }
        if draft.is_changed() {
            let archive = self.current.without(keys);
            draft.current = Arc::new(archive.map_err(|error| self.write_problem(error))?);
        } else {
            draft.current = self.original_bytes.clone();
        }
        Ok(draft)
    }

    fn reshape(&self, maker: BodyMaker, key: u64, reshape: &Reshape) -> Result<Applied, Problem> {
        let row = self.row(maker.library, key)?;
        let clip = NewClip::reshaped(maker, row, reshape);
        let clip = clip.map_err(|error| self.problem(maker.library, key, error))?;
        let mark = self.mark(key).unwrap_or(Mark::Reshaped);
        self.put(maker, key, clip, mark, None)
    }

    /// Makes the draft that has none of the changes to one clip, and all of those to the others.
    pub fn revert(&self, key: u64) -> Result<Self, Problem> {
        let mut draft = self.clone();
        draft.changed.remove(&key);
        // Starting from the original gives the clip its own bytes and its place back.
        draft.current = self.original_bytes.clone();
        let mut removed = Vec::new();
        for &other in draft.changed.keys() {
            let Some(row) = self.current.row(other) else {
                removed.push(other);
                continue;
            };
            let archive = draft.current.with_clip_of(&self.current, row);
            draft.current = Arc::new(archive.map_err(|error| self.write_problem(error))?);
        }
        // Removing comes last, so that the archive is not empty on the way.
        if !removed.is_empty() {
            let archive = draft.current.without(&removed);
            draft.current = Arc::new(archive.map_err(|error| self.write_problem(error))?);
        }
        if draft.current.rows().is_empty() {
            let cause = "an archive must keep at least one clip: bring a removed one back first";
            return Err(Problem::error(&self.original.place, cause));
        }
        Ok(draft)
    }

    /// Writes `clip` under `key`. It gets `mark` if the original has that key too.
    fn put(
        &self,
        maker: BodyMaker,
        key: u64,
        mut clip: NewClip,
        mut mark: Mark,
        game_path: Option<String>,
    ) -> Result<Applied, Problem> {
        clip.note_what_is_not_stored(maker);
        let rows = self.current.rows().iter();
        if rows.filter(|row| row.entry.key == key).count() > 1 {
            let loss =
                "Several clips had its key, and the game finds only one: the others are gone.";
            clip.report.losses.push(loss.into());
        }
        if self.original_bytes.row(key).is_none() {
            mark = Mark::Added;
        }
        let packed = self.current.pack(key, &clip.content);
        let packed = packed.map_err(|error| {
            let cause = format!("it cannot be stored, since {error}: trim it, or make it shorter");
            self.problem(maker.library, key, cause)
        })?;
        let archive = self.current.with(packed, &clip.content);

        let mut draft = self.clone();
        draft.current = Arc::new(archive.map_err(|error| self.write_problem(error))?);
        let changed = ChangedClip {
            mark,
            report: clip.report.clone(),
            game_path: game_path.or(self.added_path(key).map(String::from)),
        };
        draft.changed.insert(key, Arc::new(changed));
        Ok(Applied {
            draft,
            key,
            report: clip.report,
            source: clip.source,
        })
    }

    /// Returns the key that a clip would get under `game_path`, or why it cannot be added there.
    pub fn key_for(&self, game_path: &str) -> Result<u64, String> {
        let path = game_path::checked(game_path)?;
        let scheme = match self.original_bytes.rows().first() {
            Some(row) => KeyScheme::of(row.entry.key),
            None => KeyScheme::PhantomPain,
        };
        let key = scheme.key(&path);
        let mut rows = self.current.rows().iter();
        if rows.any(|row| comparable(row.entry.key) == comparable(key)) {
            let cause = "the archive has a clip with that path: replace it, or choose another path";
            return Err(cause.into());
        }
        Ok(key)
    }

    fn row(&self, library: &Library, key: u64) -> Result<&Row, Problem> {
        let missing = || self.problem(library, key, "the archive no longer holds it");
        self.current.row(key).ok_or_else(missing)
    }

    /// Makes an error that names the archive and its clip with `key`.
    fn problem(&self, library: &Library, key: u64, cause: impl ToString) -> Problem {
        let mut entries = self.original.clips.iter();
        let name = match entries.find(|entry| entry.key == Some(key)) {
            Some(entry) => library.name(entry).into(),
            None => match self.added_path(key) {
                Some(path) => path.into(),
                None => format!("{key:016x}"),
            },
        };
        Problem {
            clip: Some(name),
            ..Problem::error(&self.original.place, cause)
        }
    }

    fn write_problem(&self, cause: impl fmt::Display) -> Problem {
        let message = format!("it cannot be written again, since {cause}");
        Problem::error(&self.original.place, message)
    }

    /// Returns the archive as it was when the first draft was opened.
    pub fn original(&self) -> &Arc<Archive> {
        &self.original
    }

    /// Returns the file, or the member of a package, that the original was read from.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn original_bytes(&self) -> &Bytes {
        &self.original_bytes.bytes
    }

    /// Returns the whole `.mtar`. Until a change is made, that is the original, byte for byte.
    pub fn bytes(&self) -> &Bytes {
        &self.current.bytes
    }

    pub fn is_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    pub fn mark(&self, key: u64) -> Option<Mark> {
        Some(self.changed.get(&key)?.mark)
    }

    /// Lists the key and the mark of each clip that was changed, added or removed, by rising key.
    pub fn marks(&self) -> impl Iterator<Item = (u64, Mark)> {
        self.changed.iter().map(|(key, clip)| (*key, clip.mark))
    }

    /// Returns the report on the last change of a clip.
    pub fn report(&self, key: u64) -> Option<&ChangeReport> {
        Some(&self.changed.get(&key)?.report)
    }

    /// Lists the paths of the added clips, each as a dictionary's line.
    pub fn added_paths(&self) -> impl Iterator<Item = &str> {
        self.changed.keys().filter_map(|key| self.added_path(*key))
    }

    /// Returns the path that a clip was added under, if it was added.
    pub fn added_path(&self, key: u64) -> Option<&str> {
        self.changed.get(&key)?.game_path.as_deref()
    }
}

impl fmt::Debug for Applied {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Applied");
        fields.field("key", &self.key).field("report", &self.report);
        fields.finish_non_exhaustive()
    }
}
