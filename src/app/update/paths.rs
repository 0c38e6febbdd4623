//! Asks the user for a path, and does with it what it was wanted for.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::{Duration, Instant};

use rfd::FileHandle;

use super::{annotating, capturing, draft_commands, opening, saving_archives, saving_sequence};
use crate::app::draft_edit::{CLIP_FILE_EXTENSIONS, NewMotion};
use crate::app::state::State;
use crate::app::state::capture::PictureFormat;
use crate::app::state::dialog::{Dialog, PathForm, PathPurpose};
use crate::app::state::disk_tree::DiskTree;
use crate::app::tasks::TaskKind;
use crate::export::safe_name;
use crate::library::opened_extensions;

/// On Linux a missing file dialog answers as a cancelled one does, but nobody cancels this fast.
const QUICKEST_CANCEL: Duration = Duration::from_millis(350);

/// The files that will be chosen in the system's dialog. There are none if it is cancelled.
type Answer = Pin<Box<dyn Future<Output = Vec<FileHandle>> + Send>>;

/// Saves the sequence where it came from, or asks for a path if it is new.
pub fn save_sequence(state: &mut State) {
    match state.editing.path().map(Path::to_owned) {
        Some(path) => saving_sequence::save(state, &path, |_| false),
        None => ask(state, PathPurpose::Sequence),
    }
}

/// Shows the Disk tab, opened at the folder of the most recent file.
pub fn show_disk(state: &mut State) {
    state.browser.disk = Some(DiskTree::new(state.settings.recent_folder()));
}

/// Asks with the system's dialog if there is one. The window carries on while that is open.
pub fn ask(state: &mut State, purpose: PathPurpose) {
    let suggestion = suggestion(state, purpose);
    if !state.dialogs.uses_system_dialogs {
        ask_without_system_dialog(state, purpose, &suggestion);
        return;
    }
    if state.tasks.is_running(TaskKind::FileDialog) {
        return;
    }
    // macOS wants a dialog to be begun on the main thread. Only the waiting is done elsewhere.
    let answer = begin_system_dialog(state, purpose, &suggestion);
    state.tasks.spawn(TaskKind::FileDialog, move |_, reporter| {
        let start = Instant::now();
        let files = pollster::block_on(answer);
        let was_shown = start.elapsed() > QUICKEST_CANCEL || !cfg!(target_os = "linux");
        let paths: Vec<PathBuf> = files.iter().map(|file| file.path().to_owned()).collect();
        reporter.send(move |state| {
            if paths.is_empty() && !was_shown {
                ask_without_system_dialog(state, purpose, &suggestion);
            } else {
                use_answer(state, purpose, paths);
            }
        });
    });
}

/// The path to offer for a file that is to be saved.
fn suggestion(state: &State, purpose: PathPurpose) -> PathBuf {
    if purpose == PathPurpose::Sequence
        && let Some(path) = state.editing.path()
    {
        return path.into();
    }
    if matches!(purpose, PathPurpose::Replacement(_)) {
        // A clip comes back from the folder that it was exported to.
        return state.settings.folder_to_save_in().join("");
    }
    let clip = state.viewer.current_clip();
    let archive = clip.and_then(|id| state.library().archive(id.archive));
    let name = match (&state.viewer.preview, archive) {
        // By this name the notes find their archive again.
        (_, Some(archive)) if purpose == PathPurpose::Notes => safe_name(&archive.name),
        (Some(preview), _) if purpose != PathPurpose::Sequence => safe_name(&preview.title),
        _ => "sequence".into(),
    };
    let extension = purpose.extension().unwrap_or_default();
    let file_name = format!("{name}.{extension}");
    if purpose == PathPurpose::Sequence
        && let Some(editor) = state.editing.editor()
        && let Some(folder) = editor.sequence.project_folder()
    {
        return folder.join(file_name);
    }
    state.settings.folder_to_save_in().join(file_name)
}

fn begin_system_dialog(state: &State, purpose: PathPurpose, suggestion: &Path) -> Answer {
    let is_for_opening = matches!(purpose, PathPurpose::Open | PathPurpose::OpenFolder);
    let folder = match state.settings.recent_folder() {
        Some(recent) if is_for_opening => recent,
        // A project may not have its folder of sequences yet.
        _ => {
            let mut folders = suggestion.ancestors();
            folders
                .find(|folder| folder.is_dir())
                .unwrap_or(Path::new("."))
        }
    };
    let dialog = state.dialogs.system_dialog.clone().set_directory(folder);

    if let Some(extension) = purpose.extension() {
        let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
        let file = dialog
            .add_filter(extension, &[extension])
            .set_file_name(name)
            .save_file();
        Box::pin(async { Vec::from_iter(file.await) })
    } else if purpose == PathPurpose::Open {
        let files = dialog
            .add_filter(
                "Games (.dat, .g0s, .cpk), animation and models",
                &opened_extensions(),
            )
            .add_filter("All files", &["*"])
            .pick_files();
        Box::pin(async { files.await.unwrap_or_default() })
    } else if matches!(purpose, PathPurpose::Replacement(_)) {
        let file = dialog
            .add_filter("Animation (.glb, .gltf, .gani)", &CLIP_FILE_EXTENSIONS)
            .add_filter("All files", &["*"])
            .pick_file();
        Box::pin(async { Vec::from_iter(file.await) })
    } else {
        let folder = dialog.pick_folder();
        Box::pin(async { Vec::from_iter(folder.await) })
    }
}

/// Acts on the answer of the system's dialog.
fn use_answer(state: &mut State, purpose: PathPurpose, paths: Vec<PathBuf>) {
    let Some(path) = paths.first() else {
        state.dialogs.after_save = None;
        return;
    };
    let completed = purpose.complete(path);
    if purpose == PathPurpose::Open {
        opening::open(state, paths);
    } else if completed != *path && completed.exists() {
        // The dialog asked about replacing the name as it was typed, and not about this one.
        ask_for_typed_path(state, purpose, &completed);
    } else {
        use_path(state, purpose, path);
    }
}

fn ask_without_system_dialog(state: &mut State, purpose: PathPurpose, suggestion: &Path) {
    match purpose {
        PathPurpose::Picture
        | PathPurpose::Gif
        | PathPurpose::Sequence
        | PathPurpose::Notes
        | PathPurpose::Replacement(_) => {
            ask_for_typed_path(state, purpose, suggestion);
        }
        PathPurpose::ExportFolder => report_no_dialog(state, "Type the folder's path."),
        PathPurpose::Open | PathPurpose::OpenFolder => {
            state.settings.layout.browser = true;
            show_disk(state);
            report_no_dialog(
                state,
                "Use the folder tree on the left, or drop files on the window.",
            );
        }
    }
}

fn ask_for_typed_path(state: &mut State, purpose: PathPurpose, suggestion: &Path) {
    state.dialogs.show(Dialog::Path(PathForm {
        purpose,
        text: suggestion.display().to_string(),
        has_file: false,
        is_new: true,
    }));
}

/// Takes in what has been typed, and looks for its file. A slow disk must not hold up the typing.
pub fn change_typed_path(state: &mut State, text: String) {
    let Some(form) = state.dialogs.path_form() else {
        return;
    };
    form.text = text;
    form.is_new = false;
    let path = form.path();
    state.tasks.replace(
        TaskKind::FindFile,
        move |_| path.is_file(),
        |state, has_file| {
            if let Some(form) = state.dialogs.path_form() {
                form.has_file = has_file;
            }
        },
    );
}

/// Acts on the typed path. The dialog stays open if a file to read is not there, or if one is in
/// the way that the user has not agreed to `replace`.
pub fn use_typed_path(state: &mut State, replace: bool) {
    let Some(form) = state.dialogs.path_form() else {
        return;
    };
    let path = form.path();
    form.has_file = path.is_file();
    let is_usable = if form.is_for_reading() {
        form.has_file
    } else {
        !form.text.trim().is_empty() && (replace || !form.has_file)
    };
    if is_usable {
        let purpose = form.purpose;
        state.dialogs.open = None;
        use_path(state, purpose, &path);
    }
}

fn report_no_dialog(state: &mut State, advice: &str) {
    state.messages.status =
        format!("This system has no file dialog (it takes xdg-desktop-portal or zenity). {advice}");
}

/// Acts on a path that the user has chosen, and has agreed to replace if it exists.
fn use_path(state: &mut State, purpose: PathPurpose, path: &Path) {
    let path = purpose.complete(path);
    match purpose {
        PathPurpose::Open | PathPurpose::OpenFolder => opening::open(state, vec![path]),
        PathPurpose::ExportFolder => {
            if let Some(form) = state.dialogs.export_form() {
                form.folder = path.display().to_string();
            } else if let Some(form) = state.dialogs.save_form()
                && let Some(mut choices) = form.choices.clone()
            {
                choices.folder = path.display().to_string();
                saving_archives::change_choices(state, choices);
            }
        }
        PathPurpose::Replacement(clip) => {
            draft_commands::replace(state, clip, NewMotion::File(path));
        }
        PathPurpose::Picture => capturing::start(state, path, PictureFormat::Png),
        PathPurpose::Notes => annotating::export_notes(state, &path),
        PathPurpose::Gif => capturing::start(state, path, PictureFormat::Gif),
        PathPurpose::Sequence => {
            saving_sequence::save(state, &path, |conflict| conflict.path == path)
        }
    }
}
