//! The archives that are being edited, with the steps to undo and redo.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::draft_forms::{AddForm, ReshapeForm, SaveChoices};
use crate::anim::Figure;
use crate::app::draft_edit::{DraftEdit, DraftVersion, MadeEdit};
use crate::catalog::{ArchiveId, ClipEntry, ClipId};
use crate::edit::{Draft, Mark};
use crate::scene::Actor;

/// Each step keeps a whole archive in memory, so the oldest make room past either bound.
const MOST_UNDO_STEPS: usize = 200;
const MOST_UNDO_BYTES: usize = 1 << 30;

/// What the user can ask for while editing archives, besides the commands.
#[derive(Debug, Clone)]
pub enum DraftAction {
    Edit(DraftEdit),
    /// Shows or hides what converted clips were made from.
    ToggleSource,
    ToggleSourceGhost,
    DismissOffer,
    ChangeAddForm(AddForm),
    ChangeReshapeForm(ReshapeForm),
    /// Leaves an archive out of what is saved, or takes it back in.
    ToggleSaved(ArchiveId),
    ChangeSaveChoices(Box<SaveChoices>),
    /// Saves as the dialog says. A file that exists is an error, unless it is to be replaced.
    Save {
        replace: bool,
    },
    /// This and `DepartUnsaved` answer `Dialog::UnsavedArchives`.
    SaveBeforeDeparting,
    DepartUnsaved,
    /// Gives up the edits to an archive, and shows what its file holds.
    Discard(ArchiveId),
}

/// An archive that has been edited. All of its edits may have been undone since.
pub struct EditedArchive {
    pub id: ArchiveId,
    pub version: Arc<DraftVersion>,
    last_saved: Option<SavedVersion>,
    /// The version of its file that the edits started from, or that the user was last asked about.
    pub file_version: Option<u64>,
}

/// A version of an archive, and the file that holds it.
struct SavedVersion {
    version: Arc<DraftVersion>,
    file: PathBuf,
}

impl EditedArchive {
    pub fn draft(&self) -> &Draft {
        &self.version.draft
    }

    pub fn is_unsaved(&self) -> bool {
        match &self.last_saved {
            Some(saved) if Arc::ptr_eq(&saved.version, &self.version) => false,
            _ => self.draft().is_changed(),
        }
    }
}

/// An edit that can be undone or redone.
#[derive(Clone)]
pub struct DraftStep {
    pub archive: ArchiveId,
    /// The archive on the other side of the edit.
    version: Arc<DraftVersion>,
    pub key: u64,
    pub description: String,
    /// When it was made, undone or redone, which orders it among the sequence's steps.
    time: Instant,
}

/// The clip that played when a glTF file was opened, which that file may be meant to replace.
pub struct Offer {
    pub clip: ClipId,
    pub figure: Arc<Figure>,
    pub file: PathBuf,
}

/// The edits to archives, and those that have yet to be made.
#[derive(Default)]
pub struct Drafts {
    archives: Vec<EditedArchive>,
    undo_steps: Vec<DraftStep>,
    redo_steps: Vec<DraftStep>,
    /// The archive whose edit is being made in the background.
    pub started: Option<ArchiveId>,
    pub waiting: VecDeque<DraftEdit>,
    /// The clip to paste, as it was when it was copied.
    pub copied: Option<Arc<ClipEntry>>,
    /// What to put on the system's clipboard, without which the key for pasting is not reported.
    pub text_to_copy: Option<String>,
    pub offer: Option<Offer>,
    pub hides_source: bool,
    pub source_is_ghost: bool,
    /// How these edits were saved last, which is how the dialog starts the next time.
    pub last_save: Option<SaveChoices>,
}

impl Drafts {
    pub fn all(&self) -> &[EditedArchive] {
        &self.archives
    }

    pub fn get(&self, id: ArchiveId) -> Option<&EditedArchive> {
        self.archives.iter().find(|archive| archive.id == id)
    }

    pub fn get_mut(&mut self, id: ArchiveId) -> Option<&mut EditedArchive> {
        self.archives.iter_mut().find(|archive| archive.id == id)
    }

    /// Lists the archives that differ from their files, in the order of their first edits.
    pub fn changed(&self) -> impl Iterator<Item = &EditedArchive> {
        let archives = self.archives.iter();
        archives.filter(|archive| archive.draft().is_changed())
    }

    /// Lists the archives that have edits to lose, counting those that are pending. One may come up
    /// more than once.
    pub fn unsaved(&self) -> impl Iterator<Item = ArchiveId> {
        let made = self.archives.iter().filter(|archive| archive.is_unsaved());
        let waiting = self.waiting.iter().map(|edit| edit.archive);
        let pending = waiting.chain(self.started);
        made.map(|archive| archive.id).chain(pending)
    }

    pub fn is_unsaved(&self, id: ArchiveId) -> bool {
        self.unsaved().any(|unsaved| unsaved == id)
    }

    pub fn has_pending(&self) -> bool {
        self.started.is_some() || !self.waiting.is_empty()
    }

    pub fn mark(&self, entry: &ClipEntry) -> Option<Mark> {
        self.get(entry.id.archive)?.draft().mark(entry.key?)
    }

    /// Returns what `entry` was converted from, if it was.
    pub fn source_of(&self, entry: &ClipEntry) -> Option<&Actor> {
        self.get(entry.id.archive)?.version.sources.get(&entry.key?)
    }

    /// Takes in an edit as one step to undo.
    pub fn push(&mut self, made: MadeEdit) {
        if let Some(archive) = self.get_mut(made.archive) {
            archive.version = made.after;
        } else {
            let file = made.before.draft.original().source();
            self.archives.push(EditedArchive {
                id: made.archive,
                version: made.after,
                last_saved: None,
                file_version: file.map(|source| source.version()),
            });
        }
        self.redo_steps.clear();
        self.undo_steps.push(DraftStep {
            archive: made.archive,
            version: made.before,
            key: made.key,
            description: made.description,
            time: Instant::now(),
        });
        while self.undo_steps.len() > MOST_UNDO_STEPS || self.undo_bytes() > MOST_UNDO_BYTES {
            self.undo_steps.remove(0);
        }
    }

    fn undo_bytes(&self) -> usize {
        let steps = self.undo_steps.iter();
        steps.map(|step| step.version.draft.bytes().len()).sum()
    }

    /// Tells when the step that `undo` would take back was made.
    pub fn undo_time(&self) -> Option<Instant> {
        Some(self.undo_steps.last()?.time)
    }

    /// Tells when the step that `redo` would make again was undone.
    pub fn redo_time(&self) -> Option<Instant> {
        Some(self.redo_steps.last()?.time)
    }

    /// Takes back the last step, and returns it.
    pub fn undo(&mut self) -> Option<DraftStep> {
        let step = self.undo_steps.pop()?;
        let way_back = self.take_step(step)?;
        self.redo_steps.push(way_back.clone());
        Some(way_back)
    }

    /// Makes the last undone step again, and returns it.
    pub fn redo(&mut self) -> Option<DraftStep> {
        let step = self.redo_steps.pop()?;
        let way_back = self.take_step(step)?;
        self.undo_steps.push(way_back.clone());
        Some(way_back)
    }

    /// Goes to the step's version, and returns the step that leads back.
    fn take_step(&mut self, mut step: DraftStep) -> Option<DraftStep> {
        std::mem::swap(&mut self.get_mut(step.archive)?.version, &mut step.version);
        step.time = Instant::now();
        Some(step)
    }

    /// Records that `file` now holds `versions`. Any other edits that it held are unsaved again.
    pub fn mark_saved(&mut self, versions: Vec<Arc<DraftVersion>>, file: &Path) {
        for archive in &mut self.archives {
            archive.last_saved.take_if(|saved| saved.file == file);
        }
        for version in versions {
            if let Some(archive) = self.get_mut(version.draft.original().id) {
                let file = file.into();
                archive.last_saved = Some(SavedVersion { version, file });
            }
        }
    }

    /// Drops all that is known of an archive's edits, and those that wait.
    pub fn forget(&mut self, id: ArchiveId) {
        self.archives.retain(|archive| archive.id != id);
        self.undo_steps.retain(|step| step.archive != id);
        self.redo_steps.retain(|step| step.archive != id);
        self.waiting.retain(|edit| edit.archive != id);
        if self.archives.is_empty() {
            self.last_save = None;
        }
    }
}
