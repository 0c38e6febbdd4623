//! Files of notes on clips, and the archives that they belong to.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::archive::Archive;
use super::clip_entry::{ArchiveId, ClipEntry};
use super::tags::Rank;
use crate::formats::notes::Note;
use crate::formats::{self, limits};
use crate::problem::Problem;
use crate::storage::Source;

/// Lines about one clip are joined while they stay within this many bytes.
const LONGEST_JOINED_NOTE: usize = 1000;

/// A list that describes the clips of one archive by their numbers.
#[derive(Debug, Clone)]
pub struct NotesFile {
    pub source: Arc<Source>,
    pub rank: Rank,
    by_number: BTreeMap<usize, Arc<str>>,
}

impl NotesFile {
    pub fn new(source: &Arc<Source>, rank: Rank, notes: Vec<Note>) -> formats::Result<Self> {
        let mut budget = limits::ARCHIVE_ENTRIES.budget();
        let mut by_number: BTreeMap<usize, Arc<str>> = BTreeMap::new();
        for note in notes {
            let text: Arc<str> = note.text.into();
            for number in note.numbers.into_iter().flatten() {
                budget.spend(1)?;
                let known = by_number.entry(number).or_insert_with(|| text.clone());
                if known.len() + text.len() <= LONGEST_JOINED_NOTE && *known != text {
                    *known = format!("{known}; {text}").into();
                }
            }
        }
        Ok(Self {
            source: source.clone(),
            rank,
            by_number,
        })
    }

    /// Returns the name of the archive that the file's own name points at, in lower case. That is
    /// `x` for `X.txt`, `X.mtar.txt` and `X_mtar.txt`.
    fn archive_name(&self) -> String {
        let stem = self.source.stem().to_lowercase();
        let name = stem.strip_suffix(".mtar").or(stem.strip_suffix("_mtar"));
        name.unwrap_or(&stem).into()
    }

    /// Warns if the file's numbers cannot be those of `archive`.
    fn misfit(&self, archive: &Archive) -> Option<Problem> {
        let name = &archive.name;
        let numbers = archive.clips.iter().filter_map(|entry| entry.number);
        let (last_noted, _) = self.by_number.last_key_value()?;
        let message = match numbers.max() {
            Some(last) if *last_noted <= last => return None,
            Some(last) => format!(
                "it has a note on number {last_noted}, and those of {name} end at {last}. \
                 It may be for another archive, or another version of this one"
            ),
            None => format!(
                "the clips of {name} have no numbers. Open the .mtar, or unpack it with MtarTool -n"
            ),
        };
        Some(Problem::warning(&self.source, message))
    }
}

/// The notes files that are open.
#[derive(Debug, Clone, Default)]
pub struct NotesFiles {
    /// The files in the order in which they were opened.
    files: Vec<Arc<NotesFile>>,
    /// The archive that a file was given to as the only one open, by the file's identity. The file
    /// stays with it when others are opened.
    given: HashMap<u64, ArchiveId>,
    by_archive: HashMap<ArchiveId, Vec<Arc<NotesFile>>>,
}

impl NotesFiles {
    pub fn all(&self) -> &[Arc<NotesFile>] {
        &self.files
    }

    /// Adds a file in place of any earlier version. It has no effect until [`Self::assign`].
    pub(super) fn add(&mut self, file: NotesFile) {
        self.retain(|source| source.identity() != file.source.identity());
        self.files.push(Arc::new(file));
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(&Source) -> bool) {
        self.files.retain(|file| keeps(&file.source));
    }

    /// Closes the files that were given to `archive`, so that each can be opened for another.
    pub(super) fn close_given_to(&mut self, archive: ArchiveId) {
        self.files
            .retain(|file| self.given.get(&file.source.identity()) != Some(&archive));
        self.given.retain(|_, owner| *owner != archive);
    }

    /// Tells whether [`Self::assign`] has nothing to do.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.by_archive.is_empty()
    }

    /// Gives each file to the archives of its name. One that the user named, and that has no
    /// namesake, goes to the only archive. Returns a warning for each named file that does not fit.
    pub(super) fn assign(&mut self, archives: &[Arc<Archive>]) -> Vec<Problem> {
        let mut by_name: HashMap<String, Vec<&Archive>> = HashMap::new();
        for archive in archives {
            let name = archive.name.to_lowercase();
            by_name.entry(name).or_default().push(archive);
        }
        self.by_archive.clear();
        let mut warnings = Vec::new();
        for file in self.files.clone() {
            let is_named = file.rank == Rank::Named && file.source.own_path().is_some();
            let mut owners = by_name
                .get(&file.archive_name())
                .cloned()
                .unwrap_or_default();
            if owners.is_empty() && is_named {
                owners.extend(self.give_to_only_archive(&file, archives));
            }
            for owner in &owners {
                let files = self.by_archive.entry(owner.id).or_default();
                files.push(file.clone());
            }
            match owners.first() {
                Some(owner) if is_named => warnings.extend(file.misfit(owner)),
                None if is_named => warnings.push(has_no_archive(&file)),
                _ => {}
            }
        }
        warnings
    }

    fn give_to_only_archive<'a>(
        &mut self,
        file: &NotesFile,
        archives: &'a [Arc<Archive>],
    ) -> Option<&'a Archive> {
        let identity = file.source.identity();
        if let Some(id) = self.given.get(&identity) {
            return archives.iter().map(Arc::as_ref).find(|open| open.id == *id);
        }
        let mut own = archives.iter().filter(|archive| !archive.is_demo());
        let only = own.next()?;
        if own.next().is_some() {
            return None;
        }
        self.given.insert(identity, only.id);
        Some(only)
    }

    /// Returns the note on a clip, from the latest of its archive's files that has one.
    pub fn note(&self, entry: &ClipEntry) -> Option<&str> {
        let number = entry.number?;
        let mut files = self.by_archive.get(&entry.id.archive)?.iter().rev();
        files.find_map(|file| file.by_number.get(&number).map(Arc::as_ref))
    }
}

fn has_no_archive(file: &NotesFile) -> Problem {
    let message = format!(
        "these notes belong to none of the open archives. Open {}.mtar, or name the file after \
         the archive that it describes",
        file.source.stem()
    );
    Problem::warning(&file.source, message)
}
