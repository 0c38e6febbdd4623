//! Everything that the window shows, in plain structs.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::browser::Browser;
use super::capture::Capture;
use super::editor::Editor;
use super::folders::FolderTree;
use super::playback::Playback;
use super::preview::{Preview, PreviewRequest, Subject};
use super::saving::{ExportForm, Purpose};
use super::tasks::{Outcome, TaskKind, Tasks};
use super::view::{Framing, View};
use super::{Action, Settings, opening};
use crate::analysis::{Diff, gather_facts};
use crate::catalog::{ArchiveId, AssetId, ClipId};
use crate::families::Choice;
use crate::library::Library;
use crate::problem::Problem;
use crate::render::Palette;
use crate::sequence::Conflict;

/// A damaged install could report without end.
const MOST_PROBLEMS: usize = 2000;

/// At most one is up at a time.
pub enum Dialog {
    Help,
    Problems,
    Export(ExportForm),
    Compare {
        archives: [Option<ArchiveId>; 2],
        diff: Option<Diff>,
    },
    /// Asks for a path, where the system has no file dialog.
    Path(Purpose, String),
    /// Asks before the action that would lose edits.
    Unsaved(Box<Action>),
    /// Asks before saving the sequence at `path` replaces files that it has no claim to.
    Replace {
        path: PathBuf,
        conflicts: Vec<Conflict>,
    },
}

pub struct State {
    pub library: Arc<Library>,
    pub settings: Settings,
    pub tasks: Tasks<State>,
    pub browser: Browser,
    /// Present while the disk is shown in place of the clips.
    pub folders: Option<FolderTree>,
    pub playback: Playback,
    pub view: View,
    /// What should be on stage; `show` follows a moment later.
    pub subject: Option<Subject>,
    pub preview: Option<Preview>,
    pub editor: Option<Editor>,
    pub dialog: Option<Dialog>,
    pub capture: Option<Capture>,
    pub problems: Vec<Problem>,
    /// The error that is shown over the viewport until it is dismissed.
    pub alert: Option<Problem>,
    /// What was last done, for the status bar.
    pub status: String,
    pub has_native_dialogs: bool,
    /// Rises whenever the search field should take the keyboard.
    pub search_requests: u32,
    pub is_quitting: bool,
    /// The clip to go back to from the sequence.
    pub(super) last_clip: Option<ClipId>,
    /// A model that was just dropped, and should be seen one way or another.
    pub(super) newcomer: Option<AssetId>,
    /// What to do once the sequence has been saved.
    pub(super) after_save: Option<Action>,
    reported: HashSet<Problem>,
    /// Whether these lag behind the library.
    rows_are_stale: bool,
    measures_are_stale: bool,
    watcher: Sender<Arc<Library>>,
}

impl State {
    pub fn new(
        settings: Settings,
        paths: Vec<PathBuf>,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let tasks = Tasks::new(wake);
        let mut state = Self {
            watcher: opening::watch(tasks.reporter()),
            library: Arc::default(),
            settings,
            tasks,
            browser: Browser::default(),
            folders: None,
            playback: Playback::default(),
            view: View::default(),
            subject: None,
            preview: None,
            editor: None,
            dialog: None,
            capture: None,
            problems: Vec::new(),
            alert: None,
            status: String::new(),
            has_native_dialogs: true,
            search_requests: 0,
            is_quitting: false,
            last_clip: None,
            newcomer: None,
            after_save: None,
            reported: HashSet::new(),
            rows_are_stale: false,
            measures_are_stale: false,
        };
        if let Some(warning) = state.settings.warning.take() {
            state.report([Problem::warning("settings.json", warning)]);
        }
        state.open_known_dictionaries();
        if paths.is_empty() {
            state.open_demo()
        } else {
            state.open(paths)
        }
        state
    }

    pub fn palette(&self) -> Palette {
        if self.settings.light_theme {
            Palette::LIGHT
        } else {
            Palette::DARK
        }
    }

    pub fn current_clip(&self) -> Option<ClipId> {
        if let Some(Subject::Clip(id)) = self.subject {
            Some(id)
        } else {
            None
        }
    }

    /// The editor, while its sequence is on stage.
    pub fn shown_editor(&self) -> Option<&Editor> {
        self.editor
            .as_ref()
            .filter(|_| self.subject == Some(Subject::Sequence))
    }

    /// Takes in what background work has finished, and starts what has become due.
    pub fn receive(&mut self) {
        while let Some(outcome) = self.tasks.next_outcome() {
            match outcome {
                Outcome::Update(update) => update(self),
                Outcome::Failure(problem) => self.report([problem]),
            }
        }
        // A search is left to finish: restarting it for each file that arrives would never show any rows.
        if self.rows_are_stale && self.tasks.find(TaskKind::Search).is_none() {
            self.relist();
        }
        if self.measures_are_stale && self.tasks.find(TaskKind::Open).is_none() {
            self.measures_are_stale = false;
            self.watcher.send(self.library.clone()).ok();
            let library = self.library.clone();
            self.tasks.replace(
                TaskKind::Measure,
                move |progress| gather_facts(&library, library.clips(), progress),
                |_, ()| (),
            );
        }
    }

    pub fn change_library<T>(&mut self, change: impl FnOnce(&mut Library) -> T) -> T {
        (self.rows_are_stale, self.measures_are_stale) = (true, true);
        change(Arc::make_mut(&mut self.library))
    }

    pub fn relist(&mut self) {
        self.rows_are_stale = false;
        let (library, listing) = (self.library.clone(), self.browser.listing.clone());
        self.tasks.replace(
            TaskKind::Search,
            move |progress| listing.rows(&library, progress),
            |state, rows| state.browser.shown = rows,
        );
    }

    pub fn report(&mut self, problems: impl IntoIterator<Item = Problem>) {
        for problem in problems {
            if problem.is_error {
                self.alert.get_or_insert_with(|| problem.clone());
            }
            if self.problems.len() < MOST_PROBLEMS && self.reported.insert(problem.clone()) {
                self.problems.push(problem);
            }
        }
    }

    /// Forgets the problems that `is_over`.
    pub fn retract(&mut self, is_over: impl Fn(&Problem) -> bool) {
        self.problems.retain(|problem| !is_over(problem));
        self.reported.retain(|problem| !is_over(problem));
        self.alert.take_if(|problem| is_over(problem));
    }

    pub fn play(&mut self, id: ClipId) {
        self.browser.select_only(id);
        self.present(Subject::Clip(id));
    }

    pub fn present(&mut self, subject: Subject) {
        self.subject = Some(subject);
        self.last_clip = self.current_clip().or(self.last_clip);
        self.rebuild_preview();
    }

    pub fn request(&self, subject: Subject) -> PreviewRequest {
        let sequence = self
            .editor
            .as_ref()
            .map(|editor| (editor.sequence.name(), editor.compiled.clone()));
        PreviewRequest {
            library: self.library.clone(),
            subject,
            overlay: self.view.overlay.clone(),
            sequence,
            previous: self.preview.clone(),
        }
    }

    /// Builds the show again. The time and the camera stay, unless the subject is another.
    pub fn rebuild_preview(&mut self) {
        let request = self.subject.map(|subject| self.request(subject));
        self.tasks.replace(
            TaskKind::Preview,
            move |_| request.and_then(|request| request.build()),
            Self::show_preview,
        );
    }

    fn show_preview(&mut self, preview: Option<Preview>) {
        let Some(mut preview) = preview else {
            (self.subject, self.preview) = (None, None);
            return self.playback.start(Default::default());
        };
        let (old, timing) = (self.preview.take(), preview.actor.motion.timing());
        let is_same_subject = old.as_ref().is_some_and(|old| {
            old.subject == preview.subject && old.actor.motion.timing().duration > 0.0
        });
        if is_same_subject {
            self.playback.retime(timing)
        } else {
            self.playback.start(timing)
        }
        if old
            .as_ref()
            .is_none_or(|old| !Arc::ptr_eq(&old.bound().figure, &preview.bound().figure))
        {
            let is_same_body =
                old.is_some_and(|old| {
                    old.bound().figure.skeleton.root_hash().is_some_and(|root| {
                        Some(root) == preview.bound().figure.skeleton.root_hash()
                    }) && old.bound().figure.chains.len() == preview.bound().figure.chains.len()
                });
            self.view.framing = if is_same_body && self.view.framing != Framing::Now {
                Framing::IfLost
            } else {
                Framing::Now
            };
            self.view.z_up &= preview.bound().figure.skeleton.root_hash().is_none();
            self.view.forget_figure();
        } else if !is_same_subject && self.view.framing == Framing::Keep {
            self.view.framing = Framing::IfLost;
        }
        if self.view.overlay.is_some() && preview.overlay.is_none() && preview.entry.is_some() {
            self.view.overlay = None;
            self.status =
                "The layered clip moves none of this figure's bones. A face needs a model that has its bones.".into();
        }
        self.report(std::mem::take(&mut preview.problems));
        let unseen = self.newcomer.take().filter(|asset| !preview.uses(*asset));
        let suited = preview
            .entry
            .as_ref()
            .filter(|_| {
                preview
                    .alternatives
                    .iter()
                    .any(|other| Some(other.choice()) == unseen.map(Choice::File))
            })
            .map(|entry| entry.id.archive);
        self.preview = Some(preview);
        match (unseen, suited) {
            (Some(asset), Some(archive)) => {
                self.apply(Action::Choose(archive, Choice::File(asset)))
            }
            (Some(asset), None) => self.present(Subject::Model(asset)),
            (None, _) => {}
        }
    }

    /// After a change to the sequence or to the clips that it can find.
    pub fn sequence_changed(&mut self, outcome: Result<(), Problem>) {
        let Some(editor) = &self.editor else { return };
        let label = editor.sequence.label();
        let warnings: Vec<Problem> = editor
            .compiled
            .schedule
            .warnings
            .iter()
            .map(|warning| Problem::warning(&label, warning))
            .collect();
        let opening_problems = editor.opening_problems.clone();
        self.retract(|problem| problem.source == label && !opening_problems.contains(problem));
        self.report(warnings.into_iter().chain(outcome.err()));
        if self.subject == Some(Subject::Sequence) {
            self.rebuild_preview();
        }
    }

    /// Returns whether the settings are now on disk.
    pub fn save_settings(&mut self) -> bool {
        match self.settings.save() {
            Ok(is_saved) => is_saved,
            Err(error) => {
                self.report([Problem::warning("settings.json", error)]);
                false
            }
        }
    }
}
