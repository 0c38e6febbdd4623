//! Asks for paths, and exports to them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::preview::Subject;
use super::state::Dialog;
use super::tasks::TaskKind;
use super::{Action, State};
use crate::export::{self, Format, Options, Report, Selection, safe_name};
use crate::library::opened_extensions;
use crate::problem::Problem;

/// Nobody cancels a dialog this fast, so none was shown.
const NO_DIALOG: Duration = Duration::from_millis(350);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Open,
    OpenFolder,
    ExportFolder,
    Picture,
    Gif,
    Sequence,
}

#[derive(Debug, Clone)]
pub struct ExportForm {
    /// What will be exported, in words.
    pub what: String,
    /// Whether there are several clips, which could go in one file or in a file each.
    pub is_many: bool,
    /// The formats that can hold what is selected.
    pub formats: Vec<Format>,
    pub options: Options,
    pub one_file: bool,
    pub folder: String,
    /// Of the one file, without extension.
    pub name: String,
    pub report: Option<Arc<Report>>,
}

impl Purpose {
    /// For a file to be saved.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Picture => Some("png"),
            Self::Gif => Some("gif"),
            Self::Sequence => Some("xml"),
            Self::Open | Self::OpenFolder | Self::ExportFolder => None,
        }
    }

    /// `path`, with the extension that the user may have left off.
    pub fn complete(self, path: &Path) -> PathBuf {
        self.extension()
            .filter(|wanted| {
                !path
                    .extension()
                    .is_some_and(|own| own.eq_ignore_ascii_case(wanted))
            })
            .map_or(path.into(), |wanted| path.with_added_extension(wanted))
    }
}

impl ExportForm {
    pub fn is_one_file(&self) -> bool {
        match self.options.format {
            Format::Gani => false,
            Format::Mtar => true,
            format => !self.is_many || (self.one_file && format.holds_many_clips()),
        }
    }

    fn out(&self) -> PathBuf {
        let folder = PathBuf::from(self.folder.trim());
        if self.is_one_file() {
            folder.join(format!(
                "{}.{}",
                safe_name(&self.name),
                self.options.format.extension()
            ))
        } else {
            folder
        }
    }
}

impl State {
    fn usual_folder(&self) -> PathBuf {
        let documents = || {
            directories::UserDirs::new().map(|folders| {
                folders
                    .document_dir()
                    .unwrap_or(folders.home_dir())
                    .to_owned()
            })
        };
        self.settings
            .export_folder
            .clone()
            .or_else(documents)
            .unwrap_or_default()
    }

    pub(super) fn ask_path(&mut self, purpose: Purpose) {
        let own_path = self
            .editor
            .as_ref()
            .and_then(|editor| editor.sequence.home.path.clone())
            .filter(|_| purpose == Purpose::Sequence);
        let title = self
            .preview
            .as_ref()
            .filter(|_| purpose != Purpose::Sequence)
            .map_or("sequence", |preview| &preview.title);
        let suggestion = own_path.unwrap_or_else(|| {
            self.usual_folder().join(format!(
                "{}.{}",
                safe_name(title),
                purpose.extension().unwrap_or_default()
            ))
        });
        if !self.has_native_dialogs {
            return self.ask_without_dialog(purpose, &suggestion);
        }
        if self.tasks.find(TaskKind::FileDialog).is_some() {
            return;
        }
        let recent = self
            .settings
            .recent
            .first()
            .filter(|_| matches!(purpose, Purpose::Open | Purpose::OpenFolder));
        let dialog = rfd::AsyncFileDialog::new().set_directory(
            recent
                .unwrap_or(&suggestion)
                .parent()
                .unwrap_or(Path::new(".")),
        );
        // macOS wants dialogs begun on the main thread; only the waiting is done elsewhere.
        type Answer = std::pin::Pin<Box<dyn Future<Output = Vec<rfd::FileHandle>> + Send>>;
        fn answer<T: IntoIterator<Item = rfd::FileHandle>>(
            future: impl Future<Output = T> + Send + 'static,
        ) -> Answer {
            Box::pin(async { future.await.into_iter().collect() })
        }
        let pending = match (purpose, purpose.extension()) {
            (_, Some(extension)) => answer(
                dialog
                    .add_filter(extension, &[extension])
                    .set_file_name(suggestion.file_name().unwrap_or_default().to_string_lossy())
                    .save_file(),
            ),
            (Purpose::Open, _) => {
                let files = dialog
                    .add_filter("Animation, rigs and models", &opened_extensions())
                    .add_filter("All files", &["*"])
                    .pick_files();
                answer(async { files.await.unwrap_or_default() })
            }
            _ => answer(dialog.pick_folder()),
        };
        self.tasks.spawn(TaskKind::FileDialog, move |_, reporter| {
            let asked = Instant::now();
            let paths: Vec<PathBuf> = pollster::block_on(pending)
                .iter()
                .map(|file| file.path().to_owned())
                .collect();
            let was_shown = asked.elapsed() > NO_DIALOG || !cfg!(target_os = "linux");
            reporter.send(move |state| match paths.first() {
                Some(_) if purpose == Purpose::Open => state.open(paths),
                // The dialog has asked about replacing the name as typed, and no other.
                Some(path)
                    if purpose.complete(path) != *path && purpose.complete(path).exists() =>
                {
                    state.dialog = Some(Dialog::Path(
                        purpose,
                        purpose.complete(path).display().to_string(),
                    ))
                }
                Some(path) => state.use_path(purpose, path.clone()),
                None if was_shown => state.after_save = None,
                None => state.ask_without_dialog(purpose, &suggestion),
            });
        });
    }

    fn ask_without_dialog(&mut self, purpose: Purpose, suggestion: &Path) {
        let advice = match purpose {
            Purpose::Picture | Purpose::Gif | Purpose::Sequence => {
                return self.dialog = Some(Dialog::Path(purpose, suggestion.display().to_string()));
            }
            Purpose::ExportFolder => "Type the folder's path.",
            Purpose::Open | Purpose::OpenFolder => {
                self.settings.layout.browser = true;
                self.perform(Action::ShowDisk(true));
                "Use the folder tree on the left, or drop files on the window."
            }
        };
        self.report([Problem::error(
            "File dialog",
            format_args!("this system has none (it takes xdg-desktop-portal or zenity). {advice}"),
        )]);
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        let path = purpose.complete(&path);
        match (purpose, &mut self.dialog) {
            (Purpose::Open | Purpose::OpenFolder, _) => self.open(vec![path]),
            (Purpose::ExportFolder, Some(Dialog::Export(form))) => {
                form.folder = path.display().to_string()
            }
            (Purpose::ExportFolder, _) => {}
            (Purpose::Picture | Purpose::Gif, _) => {
                self.start_capture(path, purpose == Purpose::Gif)
            }
            // Choosing the path included the question about replacing that one file.
            (Purpose::Sequence, _) => self.write_sequence(&path, |conflict| conflict.path == path),
        }
        self.dialog
            .take_if(|dialog| matches!(dialog, Dialog::Path(..)));
    }

    /// The sequence or the layered pair that is on stage, else the selected clips.
    fn export_selection(&self) -> Selection {
        let is_composite = |preview: &&super::preview::Preview| {
            preview.subject == Subject::Sequence
                || (preview.overlay.is_some() && self.browser.selected.len() <= 1)
        };
        match self.preview.as_ref().filter(is_composite) {
            Some(preview) => Selection::Motion(export::Subject {
                name: preview.title.clone(),
                motion: preview.actor.motion.clone(),
                resolved: preview.resolved.clone(),
            }),
            None => Selection::Clips(self.browser.selection(&self.library)),
        }
    }

    pub(super) fn export_form(&self) -> ExportForm {
        let selection = self.export_selection();
        let formats: Vec<Format> = Format::ALL
            .into_iter()
            .filter(|format| format.can_hold(&selection))
            .collect();
        let (what, name, is_many) = match selection {
            Selection::Motion(subject) => (
                format!("{}, baked as it plays", subject.name),
                subject.name,
                false,
            ),
            Selection::Clips(clips) => match clips.as_slice() {
                [only] => (
                    self.library.name(only).into(),
                    self.library.name(only).into(),
                    false,
                ),
                many => (format!("{} clips", many.len()), "clips".into(), true),
            },
        };
        let mut options = Options {
            root: self.settings.root,
            mirror: self.view.mirror,
            ..self.settings.export.clone()
        };
        if !formats.contains(&options.format) {
            options.format = Format::default();
        }
        ExportForm {
            formats,
            what,
            is_many,
            options,
            one_file: self.settings.export_one_file,
            folder: self.usual_folder().display().to_string(),
            name,
            report: None,
        }
    }

    pub(super) fn export(&mut self, force: bool) {
        let (selection, library) = (self.export_selection(), self.library.clone());
        let Some(Dialog::Export(form)) = &mut self.dialog else {
            return;
        };
        let (out, options) = (
            form.out(),
            Options {
                force,
                ..form.options.clone()
            },
        );
        form.report = None;
        (
            self.settings.export,
            self.settings.export_one_file,
            self.settings.export_folder,
        ) = (
            Options {
                range: None,
                ..form.options.clone()
            },
            form.one_file,
            Some(form.folder.trim().into()),
        );
        self.save_settings();
        self.tasks
            .spawn(TaskKind::Write, move |progress, reporter| {
                let report = Arc::new(export::export(
                    &library, &selection, &out, &options, progress,
                ));
                reporter.send(move |state| {
                    state.status = report.summary();
                    match &mut state.dialog {
                        Some(Dialog::Export(form)) => form.report = Some(report),
                        _ => state.report(report.skipped.iter().map(|skipped| {
                            Problem::error(
                                format_args!("Skipped {}", skipped.clip),
                                &skipped.reason,
                            )
                        })),
                    }
                });
            });
    }
}
