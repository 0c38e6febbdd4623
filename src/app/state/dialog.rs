//! The dialogs, and what each holds while it is open.

use std::path::{Path, PathBuf};

use rfd::AsyncFileDialog;

use super::draft_forms::{AddForm, ReshapeForm, SaveForm};
use super::editing::SequenceChange;
use super::export_form::ExportForm;
use crate::analysis::Diff;
use crate::catalog::{Archive, ArchiveId, ClipId};
use crate::library::Library;
use crate::sequence::Conflict;

/// The dialog that is open, and what waits on its answer.
pub struct Dialogs {
    /// At most one is open at a time.
    pub open: Option<Dialog>,
    /// What the user set out to do before agreeing to save first.
    pub after_save: Option<Departure>,
    /// Whether to ask for paths with the system's file dialog. Tests have none.
    pub uses_system_dialogs: bool,
    /// Each of the system's dialogs starts as a copy of this one, whose parent is the window.
    pub system_dialog: AsyncFileDialog,
}

impl Default for Dialogs {
    fn default() -> Self {
        Self {
            open: None,
            after_save: None,
            uses_system_dialogs: true,
            system_dialog: AsyncFileDialog::new(),
        }
    }
}

impl Dialogs {
    pub fn show(&mut self, dialog: Dialog) {
        self.open = Some(dialog);
    }

    /// Closes the dialog unanswered, and gives up what waited on it.
    pub fn cancel(&mut self) {
        self.open = None;
        self.after_save = None;
    }

    /// The form of the export dialog, while that is open.
    pub fn export_form(&mut self) -> Option<&mut ExportForm> {
        match &mut self.open {
            Some(Dialog::Export(form)) => Some(form),
            _ => None,
        }
    }

    /// The form of the dialog for a typed path, while that is open.
    pub fn path_form(&mut self) -> Option<&mut PathForm> {
        match &mut self.open {
            Some(Dialog::Path(form)) => Some(form),
            _ => None,
        }
    }

    /// The form of the dialog that saves archives, while that is open.
    pub fn save_form(&mut self) -> Option<&mut SaveForm> {
        match &mut self.open {
            Some(Dialog::SaveArchives(form)) => Some(form),
            _ => None,
        }
    }
}

/// A dialog, with its contents.
pub enum Dialog {
    Help,
    Problems,
    Export(ExportForm),
    Compare {
        archives: ComparedArchives,
        /// The difference, once it has been worked out.
        diff: Option<Diff>,
    },
    /// Asks for a path to be typed, where the system has no file dialog.
    Path(PathForm),
    /// Asks whether to save the sequence before it is closed.
    Unsaved(Departure),
    /// Asks before a change that the sequence needs a copy of its setup for.
    CopySetup(SequenceChange),
    /// Asks before saving the sequence at `path` replaces files that are not its own.
    Replace {
        path: PathBuf,
        conflicts: Vec<Conflict>,
    },
    AddClip(AddForm),
    Reshape(ReshapeForm),
    SaveArchives(Box<SaveForm>),
    /// Asks whether to save edited archives before they are closed.
    UnsavedArchives(Departure),
    /// Asks what to do with the unsaved edits of an archive whose file has changed.
    ChangedOnDisk(ArchiveId),
}

/// A path that is being typed.
pub struct PathForm {
    pub purpose: PathPurpose,
    pub text: String,
    /// Whether a file was there when the disk was last asked, which may be before the last key.
    pub has_file: bool,
    /// Whether the dialog has yet to be drawn.
    pub is_new: bool,
}

impl PathForm {
    pub fn path(&self) -> PathBuf {
        self.purpose.complete(Path::new(self.text.trim()))
    }

    /// Whether it asks for a file that exists, as opposed to where to save one.
    pub fn is_for_reading(&self) -> bool {
        matches!(self.purpose, PathPurpose::Replacement(_))
    }
}

/// The two archives of a comparison, as far as they have been chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ComparedArchives {
    pub original: Option<ArchiveId>,
    pub changed: Option<ArchiveId>,
}

/// A way of closing the sequence or archives, which would lose any edits that have not been saved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Departure {
    OpenSequence(PathBuf),
    /// Opens the sequence again on this preview setup, or an empty one if it has no file by then.
    ChangeSetup(PathBuf),
    /// Starts an empty sequence on this preview setup.
    NewSequenceOn(PathBuf),
    NewSequence,
    CloseArchive(ArchiveId),
    /// Closes the game that was opened by this path.
    CloseGame(PathBuf),
    /// Closes the mod whose file has this identity.
    CloseMod(u64),
    CloseAll,
    Quit,
}

impl Departure {
    pub fn closes_sequence(&self) -> bool {
        !matches!(
            self,
            Self::CloseArchive(_) | Self::CloseGame(_) | Self::CloseMod(_)
        )
    }

    pub fn closes(&self, library: &Library, archive: &Archive) -> bool {
        match self {
            Self::CloseAll | Self::Quit => true,
            Self::CloseArchive(id) => archive.id == *id,
            Self::CloseGame(path) => {
                let mut games = library.catalog().installs().iter();
                match (games.find(|game| game.path == *path), archive.source()) {
                    (Some(game), Some(source)) => game.lists(source),
                    _ => false,
                }
            }
            Self::CloseMod(file) => archive
                .source()
                .is_some_and(|source| source.file_identity() == *file),
            Self::OpenSequence(_)
            | Self::ChangeSetup(_)
            | Self::NewSequenceOn(_)
            | Self::NewSequence => false,
        }
    }
}

/// What the user is asked to choose a path for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathPurpose {
    Open,
    OpenFolder,
    /// The folder of the open dialog, which exports or saves.
    ExportFolder,
    /// The file that is to replace this clip.
    Replacement(ClipId),
    Picture,
    Gif,
    Sequence,
    Notes,
}

impl PathPurpose {
    /// The extension of the file that is to be saved, if one is.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Picture => Some("png"),
            Self::Gif => Some("gif"),
            Self::Sequence => Some("xml"),
            Self::Notes => Some("txt"),
            Self::Open | Self::OpenFolder | Self::ExportFolder | Self::Replacement(_) => None,
        }
    }

    /// `path`, with the extension that the user may have left off.
    pub fn complete(self, path: &Path) -> PathBuf {
        let own = path.extension().unwrap_or_default();
        match self.extension() {
            Some(wanted) if !own.eq_ignore_ascii_case(wanted) => path.with_added_extension(wanted),
            _ => path.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_gets_the_extension_that_it_lacks() {
        let complete = |path: &str| PathPurpose::Gif.complete(Path::new(path));
        assert_eq!(complete("walk"), Path::new("walk.gif"));
        assert_eq!(complete("walk.v2"), Path::new("walk.v2.gif"));
        assert_eq!(complete("walk.GIF"), Path::new("walk.GIF"));
    }

    #[test]
    fn cancelling_gives_up_what_waited_for_the_save() {
        let mut dialogs = Dialogs {
            after_save: Some(Departure::Quit),
            ..Dialogs::default()
        };
        dialogs.cancel();
        assert_eq!(dialogs.after_save, None);
    }
}
