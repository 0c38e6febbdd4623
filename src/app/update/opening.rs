//! Opens files in the background, decides what to show of them, and reloads those that change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::choosing::{self, DroppedModels};
use super::open_summary::OpenSummary;
use super::{annotating, browsing, demo, editing, offering, previewing};
use crate::app::preview::Subject;
use crate::app::state::State;
use crate::app::state::browser::Tab;
use crate::app::state::centre::CentreTab;
use crate::app::state::dialog::{Departure, Dialog};
use crate::app::state::editor::Editor;
use crate::app::state::open_files::ScannedGame;
use crate::app::tasks::TaskKind;
use crate::catalog::{ClipId, Found};
use crate::families::{Depth, ScanOptions};
use crate::library::{self, Request};
use crate::problem::Problem;
use crate::progress::Progress;
use crate::sequence::Sequence;

/// A clip of fewer seconds than this looks like a still.
const LONGEST_POSE: f32 = 0.1;

const PARTLY_LISTED: &str = "only part of it is listed. Open it again to get the rest";
const STOPPED: &str = "Opening was stopped. Open the same again to get the rest.";

/// Why files are being opened.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// The user chose them, and expects to see what they hold.
    User,
    /// They are open already, and have changed on disk.
    FileChanged,
    /// The settings or a sequence refer to them.
    Needed,
    /// They are the characters of a sequence, which may then turn out to need more clips.
    Characters,
}

/// Opens the files and folders that the user chose.
pub fn open(state: &mut State, paths: Vec<PathBuf>) {
    state.messages.alert = None;
    state.browser.disk = None;
    offering::prepare(state, &paths);
    let requests = paths.into_iter().map(Request::named).collect();
    scan(state, requests, Cause::User);
}

/// Closes a game with all its clips and models, even while it is being opened.
pub fn close_game(state: &mut State, path: &Path) {
    for game in &state.files.scanned_games {
        if game.path == path {
            game.progress.cancel();
        }
    }
    state.files.scanned_games.retain(|game| game.path != path);
    retract_partly_listed(state, path);
    state.files.library_mut().close_install(path);
    editing::library_changed(state);
}

pub fn reload(state: &mut State, changed: Vec<Request>) {
    for request in &changed {
        let path = request.path.display().to_string();
        state
            .messages
            .retract(|problem| problem.source.starts_with(&path));
    }
    scan(state, changed, Cause::FileChanged);
}

/// Reads `requests` in the background. The library grows batch by batch, so that the first clip can
/// play while the rest load.
pub fn scan(state: &mut State, requests: Vec<Request>, cause: Cause) {
    if requests.is_empty() {
        return;
    }
    let options = ScanOptions {
        depth: Depth::Bones,
        names: state.library().names().clone(),
        index_folder: state.settings.folders.index.clone(),
        is_watched: true,
    };
    state
        .tasks
        .spawn(TaskKind::Open, move |progress, reporter| {
            let mut summary = OpenSummary::default();
            library::scan(&requests, &options, progress, &mut |batch| {
                let mut clip_to_show = None;
                if cause == Cause::User && !summary.has_clips {
                    clip_to_show = first_clip(&batch);
                }
                for found in &batch {
                    summary.note(found);
                }
                let progress = progress.clone();
                reporter.send(move |state| {
                    // What is still on its way must not bring back a game that has been closed.
                    if !progress.is_cancelled() {
                        add_batch(state, batch, clip_to_show, progress);
                    }
                });
            });
            let progress = progress.clone();
            reporter.send(annotating::assign_notes_files);
            reporter.send(move |state| match cause {
                Cause::User if progress.is_cancelled() => finish_stopped(state, &progress),
                Cause::User => finish_opening(state, summary, &requests),
                Cause::FileChanged => {
                    state.messages.status = summary.reload_status(&requests);
                    finish_refresh(state, &summary);
                }
                Cause::Needed => finish_refresh(state, &summary),
                Cause::Characters => {
                    finish_refresh(state, &summary);
                    open_missing_clips(state);
                }
            });
        });
}

/// A game that is partly listed looks whole, so it gets a warning that stays.
fn finish_stopped(state: &mut State, progress: &Arc<Progress>) {
    state.messages.status = STOPPED.into();
    for game in &state.files.scanned_games {
        if Arc::ptr_eq(&game.progress, progress) {
            state
                .messages
                .report(Problem::warning(game.path.display(), PARTLY_LISTED));
        }
    }
    editing::library_changed(state);
}

fn retract_partly_listed(state: &mut State, game: &Path) {
    let warning = Problem::warning(game.display(), PARTLY_LISTED);
    state.messages.retract(|problem| *problem == warning);
}

/// The first clip of `batch` that can be played, or else its first clip. A pose gives way to a clip
/// that moves, unless it leads an archive that the user opened by itself.
fn first_clip(batch: &[Found]) -> Option<ClipId> {
    let mut clips = Vec::new();
    for found in batch {
        if let Found::Archive(archive) = found {
            clips.extend(&archive.clips);
        }
    }
    let mut playable = clips.iter().filter(|entry| entry.timing.is_ok());
    let moving = playable.clone().find(|entry| {
        let is_pose = entry
            .timing
            .as_ref()
            .is_ok_and(|timing| timing.duration < LONGEST_POSE);
        let is_in_loose_archive = entry.own_name.is_none() && entry.source.package().is_none();
        is_in_loose_archive || !is_pose
    });
    Some(moving.or(playable.next()).or(clips.first())?.id)
}

fn add_batch(
    state: &mut State,
    batch: Vec<Found>,
    clip_to_show: Option<ClipId>,
    progress: Arc<Progress>,
) {
    let mut archives = Vec::new();
    for found in &batch {
        match found {
            Found::Archive(archive) => archives.push(archive.id),
            Found::Install(install) => {
                retract_partly_listed(state, &install.path);
                let games = &mut state.files.scanned_games;
                games.retain(|game| game.path != install.path);
                games.push(ScannedGame {
                    title: install.title.clone(),
                    path: install.path.clone(),
                    progress: progress.clone(),
                });
            }
            _ => {}
        }
    }
    let problems = state.files.library_mut().add(batch);
    choosing::recall(state, &archives);
    state.messages.report_all(problems);
    let Some(id) = clip_to_show else {
        return;
    };
    // A search that was typed for other clips would hide these.
    state.tasks.cancel(TaskKind::Search);
    state.browser.listing.reset_search_and_order();
    state.browser.tab = Tab::Clips;
    // The first clip of a game is any clip, and its archive would push the others out of view.
    let library = state.library();
    let entry = library.entry(id);
    if entry.is_some_and(|entry| library.catalog().install_of(&entry.source).is_none()) {
        browsing::reveal_clip(state, id);
    }
    // Clips that are dropped on a sequence are for that sequence, so it stays in view.
    if state.shown_editor().is_none() || !state.editing.is_users_own() {
        demo::close(state);
        previewing::play(state, id);
    }
}

/// Remembers what the user opened, says what came of it, and shows its sequence or its model.
fn finish_opening(state: &mut State, summary: OpenSummary, requests: &[Request]) {
    let mut dictionaries = Vec::new();
    for request in requests {
        if summary.was_useful(&request.path) {
            state.settings.add_recent(&request.path);
        }
        for path in summary.dictionaries_meant_by(&request.path) {
            state.settings.add_dictionary(path);
            dictionaries.push(path);
        }
    }
    state.graph.file_to_show = summary.named_graph;
    let is_remembered = save_settings(state);
    state.messages.status = if dictionaries.is_empty() {
        opening_status(state, &summary)
    } else {
        dictionary_status(state, &dictionaries, is_remembered)
    };
    editing::library_changed(state);

    if let Some(path) = sequence_to_open(state, &summary) {
        if state.editing.is_modified() {
            state
                .dialogs
                .show(Dialog::Unsaved(Departure::OpenSequence(path)));
        } else {
            open_sequence(state, Some(&path), None);
        }
    } else if let Some(setup) = summary.preview_setup {
        if state.editing.is_modified() {
            state
                .dialogs
                .show(Dialog::Unsaved(Departure::NewSequenceOn(setup)));
        } else {
            start_on_setup(state, &setup);
        }
    } else if let Some(first) = summary.model
        && (!summary.has_clips || !summary.named_models.is_empty())
    {
        let dropped = DroppedModels {
            first,
            archives: summary.archives_for_models(),
            named: summary.named_models,
        };
        choosing::place_dropped_models(state, dropped);
    }
}

/// Saves the settings, and returns whether they are now on disk.
pub fn save_settings(state: &mut State) -> bool {
    match state.settings.save() {
        Ok(is_saved) => is_saved,
        Err(error) => {
            state
                .messages
                .report(Problem::warning("settings.json", error));
            false
        }
    }
}

/// Warns if none of `dictionaries` names an open clip, and returns what the status bar says.
fn dictionary_status(state: &mut State, dictionaries: &[&PathBuf], is_remembered: bool) -> String {
    let mut warnings = Vec::new();
    for path in dictionaries {
        warnings.extend(state.library().unused_dictionary(path));
    }
    let loaded = match dictionaries.len() {
        1 => "The dictionary is loaded".to_string(),
        count => format!("{count} dictionaries are loaded"),
    };
    if warnings.len() == dictionaries.len() {
        state.messages.report_all(warnings);
        let subject = if dictionaries.len() == 1 {
            "it names"
        } else {
            "they name"
        };
        format!("{loaded}, but {subject} none of the open clips.")
    } else if is_remembered {
        format!("{loaded}, and will be next time too.")
    } else {
        format!("{loaded} for now: the settings are not saved.")
    }
}

/// What the status bar says of files whose opening would otherwise show no sign.
fn opening_status(state: &State, summary: &OpenSummary) -> String {
    let has_sequence = summary.sequence.is_some();
    if let Some(asset) = &summary.unshown_asset
        && !summary.has_clips
    {
        format!("Opened {asset}.")
    } else if summary.has_setup && !has_sequence && state.editing.path().is_none() {
        "Opened a Mannequin setup. Drop a sequence to replay with it, or write one.".into()
    } else if summary.has_notes && state.files.notes_warnings.is_empty() {
        "The notes are loaded. The list shows them, and the search finds their words.".into()
    } else if summary.has_notes {
        "The notes are loaded, but may not fit what is open. F8 says why.".into()
    } else if summary.is_empty() {
        "There is no clip, model or sequence in that.".into()
    } else if summary.has_clips && !has_sequence && state.shown_editor().is_some() {
        "The new clips are in the list. Drag them onto a lane.".into()
    } else {
        String::new()
    }
}

/// The sequence that the user opened, or the one that is open if they brought a setup for it.
fn sequence_to_open(state: &mut State, summary: &OpenSummary) -> Option<PathBuf> {
    let open = state.editing.path();
    let Some(found) = &summary.sequence else {
        return if summary.has_setup && !is_another_project(state, summary) {
            open.map(Path::to_owned)
        } else {
            None
        };
    };
    if open.is_some_and(|open| open != found) {
        // The setup that is open came for the other sequence.
        state
            .files
            .library_mut()
            .set_documents_aside(&summary.documents);
    }
    Some(found.clone())
}

/// Whether a folder brought a preview setup from outside the project that the open sequence is on.
fn is_another_project(state: &State, summary: &OpenSummary) -> bool {
    match (state.editing.editor(), &summary.preview_setup) {
        (Some(editor), Some(setup)) => summary.has_folder && editor.sequence.is_foreign(setup),
        _ => false,
    }
}

/// Updates what is shown after files were read that the user did not just choose.
fn finish_refresh(state: &mut State, summary: &OpenSummary) {
    if let Some(path) = state.editing.path().map(Path::to_owned)
        && !state.editing.is_modified()
        && (summary.has_setup || summary.sequence.as_ref() == Some(&path))
        && let Err(problem) = load_sequence(state, Some(&path), picked_setup(state).as_deref())
    {
        state.messages.report(problem);
    }
    // A clip that was lost with a half-written file plays again once it is back.
    if state.viewer.subject().is_none()
        && let Some(id) = state.viewer.last_clip
        && state.library().entry(id).is_some()
    {
        previewing::play(state, id);
    }
    editing::library_changed(state);
}

/// The setup that the user picked for the open sequence, if they did.
fn picked_setup(state: &State) -> Option<PathBuf> {
    let setups = &state.editing.editor()?.sequence.setups;
    if setups.is_picked {
        setups.current.clone()
    } else {
        None
    }
}

/// Opens a sequence in place of the present one, whether or not that is saved, and plays it. With
/// no `path` it is an empty one. With no `setup` the one that suits it is found.
pub fn open_sequence(state: &mut State, path: Option<&Path>, setup: Option<&Path>) {
    match load_sequence(state, path, setup) {
        Ok(()) => {
            previewing::show(state, Subject::Sequence);
            state.playback.start(state.playback.timing);
            offer_choices(state);
        }
        Err(problem) => state.messages.report(problem),
    }
}

/// Opens an empty sequence on a preview setup, which has nothing to show but its database.
pub fn start_on_setup(state: &mut State, setup: &Path) {
    open_sequence(state, None, Some(setup));
    if let Some(editor) = state.editing.editor()
        && editor.outline.is_some()
    {
        state.centre = CentreTab::Database;
    }
}

/// Points the user to the other setups or sequences that there are to choose from.
fn offer_choices(state: &mut State) {
    let Some(editor) = state.editing.editor() else {
        return;
    };
    let setups = editor.sequence.setups.equally_likely;
    let sequences = editor.sequence.home.neighbours.len();
    if setups > 1 {
        state.messages.status = format!(
            "{setups} setups suit this sequence. Choose one under Setup, in the inspector."
        );
    } else if sequences > 1 && state.messages.status.is_empty() {
        state.messages.status = format!(
            "There are {sequences} sequences. Choose another under Sequence, in the inspector."
        );
    }
}

/// Opens the clips of the sequence that its characters lack, searching its project for them.
fn open_missing_clips(state: &mut State) {
    let Some(editor) = state.editing.editor() else {
        return;
    };
    let sequence = editor.sequence.clone();
    let library = state.library().clone();
    state
        .tasks
        .spawn(TaskKind::Open, move |progress, reporter| {
            let files = sequence.last_files_to_open(&library);
            let requests = files.into_iter().map(Request::named).collect();
            if !progress.is_cancelled() {
                reporter.send(move |state| scan(state, requests, Cause::Needed));
            }
        });
}

/// Puts the sequence at `path` in the editor, and begins to open the files that it refers to.
fn load_sequence(
    state: &mut State,
    path: Option<&Path>,
    setup: Option<&Path>,
) -> Result<(), Problem> {
    let (sequence, mut problems) = Sequence::open_on(path, setup, state.library().documents())?;
    let (requests, missing) = sequence.first_files_to_open(state.library());
    problems.extend(missing);
    let is_all_open = requests.is_empty();
    scan(state, requests, Cause::Characters);
    if sequence.uses_demo() {
        state.files.library_mut().add_demo();
    } else {
        demo::close(state);
    }

    let mut editor = Editor::new(sequence, state.library())?;
    editor.opening_problems = problems.clone();
    if let Some(old) = state.editing.replace(Some(editor)) {
        let label = old.sequence.label();
        state
            .messages
            .retract(|problem| problem.source == label || old.opening_problems.contains(problem));
    }
    editing::sequence_changed(state);
    state.messages.report_all(problems);
    if is_all_open {
        open_missing_clips(state);
    }
    Ok(())
}
