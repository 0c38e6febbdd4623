//! Opens files in the background, decides what to show of them, and reloads those that change.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

use super::editor::Editor;
use super::preview::Subject;
use super::tasks::{Reporter, TaskKind};
use super::{Action, State};
use crate::catalog::{AssetId, DocumentKind, Found};
use crate::library::{Library, Request, dictionaries_in, opened_in_place_of, scan, watchlist_of};
use crate::sequence::Sequence;
use crate::storage::Watchlist;

const POLL_INTERVAL: Duration = Duration::from_millis(400);

/// Why files are being opened.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Cause {
    /// The user chose them, and expects to see what they hold.
    User,
    /// They are open already, and have changed on disk.
    FileChanged,
    /// The settings or a sequence refer to them.
    Needed,
}

/// What a scan has brought so far.
#[derive(Debug, Default)]
struct OpenSummary {
    has_clips: bool,
    has_setup: bool,
    sequence: Option<PathBuf>,
    model: Option<AssetId>,
    dictionaries: Vec<PathBuf>,
    /// What to say if nothing else shows.
    companion: Option<String>,
    has_problems: bool,
    /// The files that held something of use, as opposed to those that were refused.
    useful_files: HashSet<PathBuf>,
    documents: Vec<PathBuf>,
}

impl OpenSummary {
    fn note(&mut self, item: &Found) {
        self.useful_files
            .extend(useful_file(item).map(Path::to_owned));
        if let Found::Document(document) = item {
            self.documents.push(document.path.clone());
        }
        match item {
            Found::Archive(archive) => self.has_clips |= !archive.clips.is_empty(),
            Found::Asset(asset) if asset.can_be_shown() => {
                self.model = self.model.or(Some(asset.id))
            }
            Found::Asset(asset) => {
                self.companion = Some(format!("Opened {} ({}).", asset.name(), asset.summary))
            }
            Found::Document(document) if document.kind == DocumentKind::Sequence => {
                self.sequence = self.sequence.take().or(Some(document.path.clone()))
            }
            Found::Document(_) => self.has_setup = true,
            Found::Dictionary(dictionary) => self
                .dictionaries
                .extend(dictionary.source.own_path().map(Path::to_owned)),
            Found::File { .. } | Found::Folder(_) => {}
            Found::Problem(_) => self.has_problems = true,
        }
    }

    /// What the status bar says once the files of `requests` have been read again.
    fn reload_status(&self, requests: &[Request]) -> String {
        let mut status = String::new();
        for request in requests {
            let name = request.path.file_name().unwrap_or_default().display();
            if !self.came_from(&request.path) {
                return format!("{name} has changed, and could not be reloaded.");
            }
            status = format!("Reloaded {name}.");
        }
        status
    }

    /// Whether the file or folder at `path` brought anything.
    fn came_from(&self, path: &Path) -> bool {
        let path = opened_in_place_of(path);
        self.useful_files.contains(&path)
            || (path.is_dir() && self.useful_files.iter().any(|file| file.starts_with(&path)))
    }
}

/// The file on disk that `item` came from, unless it is of no use.
fn useful_file(item: &Found) -> Option<&Path> {
    let source = match item {
        Found::Archive(archive) => {
            &archive
                .clips
                .iter()
                .find(|entry| entry.timing.is_ok())?
                .source
        }
        Found::Asset(asset) => &asset.source,
        Found::Dictionary(dictionary) => &dictionary.source,
        Found::Document(document) => return Some(&document.path),
        Found::File { .. } | Found::Folder(_) | Found::Problem(_) => return None,
    };
    Some(&source.file()?.path)
}

/// Starts a thread that reloads the changed files of the library that it was last sent. It never causes a repaint
/// unless something has changed.
pub fn watch(reporter: Reporter<State>) -> Sender<Arc<Library>> {
    let (sender, libraries) = channel::<Arc<Library>>();
    std::thread::spawn(move || {
        let mut list = Watchlist::default();
        loop {
            match libraries.recv_timeout(if list.is_empty() {
                Duration::MAX
            } else {
                POLL_INTERVAL
            }) {
                Ok(library) => list = watchlist_of(library.catalog()),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => Some(list.poll())
                    .filter(|changed| !changed.is_empty())
                    .into_iter()
                    .for_each(|changed| reporter.send(|state| state.reload(changed))),
            }
        }
    });
    sender
}

impl State {
    pub fn open(&mut self, paths: Vec<PathBuf>) {
        (self.alert, self.folders) = (None, None);

        self.scan(paths.into_iter().map(Request::named).collect(), Cause::User);
    }

    pub(super) fn open_known_dictionaries(&mut self) {
        let beside_program = std::env::current_exe()
            .ok()
            .and_then(|program| program.parent().map(dictionaries_in))
            .unwrap_or_default();
        let remembered = self
            .settings
            .dictionaries
            .iter()
            .cloned()
            .map(Request::named)
            .filter(|request| request.path.is_file());
        self.scan(remembered.chain(beside_program).collect(), Cause::Needed);
    }

    pub fn open_demo(&mut self) {
        self.change_library(Library::add_demo);
        if self.editor.is_none() {
            self.editor = Editor::demo(&self.library).ok();
        }
        let walk = self
            .library
            .clips()
            .find(|entry| self.library.name(entry) == "demo_walk_lp")
            .map(|entry| entry.id);
        walk.into_iter().for_each(|id| self.play(id));
    }

    fn reload(&mut self, changed: Vec<Request>) {
        for request in &changed {
            let path = request.path.display().to_string();
            self.retract(|problem| problem.source.starts_with(&path));
        }
        self.scan(changed, Cause::FileChanged);
    }

    fn scan(&mut self, requests: Vec<Request>, cause: Cause) {
        let asked = cause == Cause::User;
        if requests.is_empty() {
            return;
        }
        self.tasks.spawn(TaskKind::Open, move |progress, reporter| {
            let mut summary = OpenSummary::default();
            scan(&requests, progress, &mut |found| {
                let had_clips = summary.has_clips;
                found.iter().for_each(|item| summary.note(item));
                let is_first = asked && summary.has_clips && !had_clips;
                reporter.send(move |state| state.take_in(found, is_first));
            });
            summary
                .dictionaries
                .retain(|path| requests.iter().any(|request| request.path == *path));
            reporter.send(move |state| {
                if cause == Cause::FileChanged {
                    state.status = summary.reload_status(&requests);
                }
                if asked {
                    state.finish_opening(summary, &requests)
                } else {
                    state.finish_refresh(&summary)
                }
            });
        });
    }

    fn take_in(&mut self, found: Vec<Found>, play_first: bool) {
        let clips = found
            .iter()
            .filter_map(|item| {
                if let Found::Archive(archive) = item {
                    Some(&archive.clips)
                } else {
                    None
                }
            })
            .flatten();
        let first = clips
            .min_by_key(|entry| entry.timing.is_err())
            .map(|entry| entry.id)
            .filter(|_| play_first);
        let problems = self.change_library(|library| library.add(found));
        self.report(problems);
        let Some(id) = first else {
            return;
        };
        // A search that was typed for other clips would hide these.
        self.browser.listing = Default::default();
        self.browser.reveals += 1;
        // Clips dropped on a sequence are for that sequence.
        let is_for_sequence = self
            .shown_editor()
            .is_some_and(|editor| editor.sequence.home.path.is_some() || editor.is_modified());
        if !is_for_sequence {
            self.close_demo();
            self.play(id);
        }
    }

    /// The demo makes way for real files, unless it has been built on.
    fn close_demo(&mut self) {
        let Some(demo) = self
            .library
            .archives()
            .iter()
            .find(|archive| archive.is_demo())
            .map(|archive| archive.id)
        else {
            return;
        };
        if self
            .editor
            .as_ref()
            .is_none_or(|editor| !editor.is_modified() && editor.sequence.home.path.is_none())
        {
            self.editor = None;
            self.change_library(|library| library.close_archive(demo));
        }
    }

    fn finish_opening(&mut self, summary: OpenSummary, requests: &[Request]) {
        for request in requests
            .iter()
            .filter(|request| summary.came_from(&request.path))
        {
            self.settings.add_recent(&request.path);
        }
        let mut idle_dictionaries = Vec::new();
        for path in &summary.dictionaries {
            self.settings.add_dictionary(path);
            idle_dictionaries.extend(self.library.idle_dictionary(path));
        }
        let is_saved = self.save_settings();
        self.status = match (summary.dictionaries.is_empty(), &summary.companion) {
            (false, _) if !idle_dictionaries.is_empty() => {
                "The dictionary is loaded, but it names none of the open clips.".into()
            }
            (false, _) if is_saved => "The dictionary is loaded, and will be next time too.".into(),
            (false, _) => "The dictionary is loaded for now: the settings are not saved.".into(),
            (true, Some(companion)) if !summary.has_clips => companion.clone(),
            _ if summary.has_setup
                && summary.sequence.is_none()
                && self
                    .editor
                    .as_ref()
                    .is_none_or(|editor| editor.sequence.home.path.is_none()) =>
            {
                "Opened a Mannequin setup. Drop a sequence to replay with it.".into()
            }
            _ if !(summary.has_clips || summary.has_setup || summary.has_problems)
                && summary.model.is_none()
                && summary.sequence.is_none() =>
            {
                "There is no clip, model or sequence in that.".into()
            }
            _ if summary.has_clips
                && summary.sequence.is_none()
                && self.shown_editor().is_some() =>
            {
                "The new clips are in the list. Drag them onto a lane.".into()
            }
            _ => String::new(),
        };
        self.report(idle_dictionaries);
        let open_sequence = self
            .editor
            .as_ref()
            .and_then(|editor| editor.sequence.home.path.clone());
        if summary.sequence.is_some()
            && open_sequence.is_some()
            && summary.sequence != open_sequence
        {
            // The setup that is open came for the other sequence.
            self.change_library(|library| library.set_documents_aside(&summary.documents));
        }
        let reopened = open_sequence.filter(|_| summary.has_setup);
        self.refresh_preview();
        match (
            summary.sequence.or(reopened),
            summary.model.filter(|_| !summary.has_clips),
        ) {
            (Some(path), _) => self.apply(Action::OpenSequence(path)),
            (None, Some(model)) if self.subject.is_some() => self.newcomer = Some(model),
            (None, Some(model)) => self.present(Subject::Model(model)),
            (None, None) => {}
        }
    }

    fn finish_refresh(&mut self, summary: &OpenSummary) {
        let unedited = self
            .editor
            .as_ref()
            .filter(|editor| !editor.is_modified())
            .and_then(|editor| editor.sequence.home.path.clone());
        if let Some(path) =
            unedited.filter(|path| summary.has_setup || summary.sequence.as_ref() == Some(path))
        {
            self.load_sequence(&path);
        }
        // A clip that was lost with a half-written file plays again once it is back.
        if self.subject.is_none()
            && let Some(id) = self.last_clip
            && self.library.entry(id).is_some()
        {
            self.play(id);
        }
        self.refresh_preview();
    }

    /// After the library has changed under what is shown.
    pub fn refresh_preview(&mut self) {
        let library = self.library.clone();
        self.browser
            .selected
            .retain(|id| library.entry(*id).is_some());
        if let Some(outcome) = self
            .editor
            .as_mut()
            .map(|editor| editor.recompile(&library))
        {
            self.sequence_changed(outcome);
        }
        self.rebuild_preview();
    }

    pub(super) fn load_sequence(&mut self, path: &Path) -> bool {
        let opened =
            Sequence::open(path, self.library.documents()).and_then(|(sequence, mut problems)| {
                let (files, missing) = sequence.files_to_open(&self.library);
                problems.extend(missing);
                self.scan(
                    files.into_iter().map(Request::named).collect(),
                    Cause::Needed,
                );
                if sequence.uses_demo() {
                    self.change_library(Library::add_demo)
                } else {
                    self.close_demo()
                }
                Ok((Editor::new(sequence, &self.library)?, problems))
            });
        match opened {
            Ok((mut editor, problems)) => {
                if let Some(old) = self.editor.take() {
                    let label = old.sequence.label();
                    self.retract(|problem| {
                        problem.source == label || old.opening_problems.contains(problem)
                    });
                }
                editor.opening_problems = problems.clone();
                self.editor = Some(editor);
                self.sequence_changed(Ok(()));
                self.report(problems);
                true
            }
            Err(problem) => {
                self.report([problem]);
                false
            }
        }
    }
}
