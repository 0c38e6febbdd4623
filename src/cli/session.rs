//! What every command shares: opening files, finding clips, output and the exit status.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use serde::Serialize;

use super::arguments::ModelFlag;
use super::progress_bar::with_progress;
use crate::analysis::{Query, search};
use crate::catalog::{Archive, Asset, ClipEntry};
use crate::families::{Choice, Depth, PositionScale, ScanOptions};
use crate::library::{Library, Request, TypedName, index_folder, scan};
use crate::problem::Problem;
use crate::storage::identity_of;

/// Why a command could not finish.
pub type Failure = Box<dyn std::error::Error>;

/// A number with more digits than this is a key that happens to have no letters.
const MOST_POSITION_DIGITS: usize = 9;
const MOST_ARCHIVES_QUOTED: usize = 3;

/// One run of a command.
pub struct Session {
    pub library: Library,
    /// These go to standard error at the end. Any error among them makes the exit status 1.
    pub problems: Vec<Problem>,
    /// Whether the exit status is 1 for a cause that standard output has already given.
    pub failed: bool,
    prints_json: bool,
}

#[derive(Serialize)]
struct WithWarnings<'a, T> {
    #[serde(flatten)]
    result: &'a T,
    warnings: Vec<String>,
}

impl Session {
    pub fn new(prints_json: bool, position_scale: PositionScale) -> Self {
        let mut library = Library::default();
        library.set_position_scale(position_scale);
        Self {
            library,
            problems: Vec::new(),
            failed: false,
            prints_json,
        }
    }

    /// Adds `paths` to the library. A bad file becomes a problem, and does not stop the rest.
    pub fn open(&mut self, paths: &[PathBuf], depth: Depth) {
        let requests: Vec<Request> = paths.iter().map(Request::named).collect();
        let options = self.scan_options(depth);
        with_progress("Opening", |progress| {
            scan(&requests, &options, progress, &mut |found| {
                self.problems.extend(self.library.add(found));
            });
        });
        self.library.attach_named_files();
        for warning in self.library.assign_notes_files() {
            if !self.problems.contains(&warning) {
                self.problems.push(warning);
            }
        }
        for path in paths {
            if let Some(problem) = self.library.unused_dictionary(path) {
                self.problems.push(problem);
            }
        }
    }

    /// Opens one more path, and returns the archives that it holds, even if they were open before.
    pub fn open_archives_of(&mut self, path: &Path, depth: Depth) -> Vec<Arc<Archive>> {
        let options = self.scan_options(depth);
        let opened = with_progress("Opening", |progress| {
            self.library.open_path(path, &options, progress)
        });
        self.problems.extend(opened.problems);
        opened.archives
    }

    fn scan_options(&self, depth: Depth) -> ScanOptions {
        ScanOptions {
            depth,
            names: self.library.names().clone(),
            index_folder: index_folder(),
            is_watched: false,
        }
    }

    /// Opens `paths` for playing, and returns the model that `--model` asks for, if it asks.
    pub fn open_to_play(
        &mut self,
        paths: &[PathBuf],
        flag: &ModelFlag,
    ) -> Result<Option<Arc<Asset>>, Failure> {
        let Some(wanted) = &flag.model else {
            self.open(paths, Depth::Bones);
            return Ok(None);
        };
        self.open(paths, Depth::Clips);
        let model = self.find_model(wanted)?;
        self.library.common_preference_mut().choice = Choice::Forced(model.id);
        Ok(Some(model))
    }

    /// Finds a model by its path in the game or on disk, its file's name, or its stem.
    pub fn find_model(&self, wanted: &str) -> Result<Arc<Asset>, Failure> {
        let models = || {
            self.library
                .assets()
                .iter()
                .filter(|asset| asset.can_be_shown())
        };
        let file = identity_of(Path::new(wanted));
        let by_path = models().find(|model| {
            model.is_at_game_path(wanted)
                || model.source.identity() == file
                || model.source.to_string() == wanted
        });
        let by_name = || {
            models()
                .find(|model| model.has_stem(wanted) || model.name().eq_ignore_ascii_case(wanted))
        };
        match by_path.or_else(by_name) {
            Some(model) => Ok(model.clone()),
            None => Err(format!(
                "there is no model {wanted} among the files. \
                 Give a name or a file, as `models` prints them"
            )
            .into()),
        }
    }

    /// The clips that match `query`, in the order of the list.
    pub fn search(&self, query: &Query) -> Vec<Arc<ClipEntry>> {
        with_progress("Searching", |progress| {
            search(&self.library, query, progress)
        })
    }

    /// The clip that `--clip` means by `wanted`.
    pub fn find_clip(&self, wanted: &str) -> Result<Arc<ClipEntry>, Failure> {
        self.find_clip_in(self.library.archives(), wanted)
    }

    /// Like `find_clip`, as if only `archives` were open.
    pub fn find_clip_in(
        &self,
        archives: &[Arc<Archive>],
        wanted: &str,
    ) -> Result<Arc<ClipEntry>, Failure> {
        match best_match(&self.library, archives, wanted) {
            Some(entry) => Ok(entry.clone()),
            None => Err(no_such_clip(archives, wanted).into()),
        }
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.is_error)
    }

    /// Prints `result` as JSON with the problems so far, or else the text that `for_people` makes.
    pub fn print<T: Serialize>(
        &self,
        result: &T,
        for_people: impl FnOnce() -> String,
    ) -> Result<(), Failure> {
        let text = if self.prints_json {
            let warnings = self.problems.iter().map(Problem::to_string).collect();
            serde_json::to_string(&WithWarnings { result, warnings })? + "\n"
        } else {
            printable(&for_people())
        };
        match std::io::stdout().lock().write_all(text.as_bytes()) {
            // Whoever reads the output has seen enough.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => Ok(written?),
        }
    }

    /// Prints the problems, and returns the exit status.
    pub fn finish(self, outcome: Result<(), Failure>) -> ExitCode {
        let mut text = String::new();
        for problem in &self.problems {
            let severity = if problem.is_error { "error" } else { "warning" };
            text += &format!("{severity}: {problem}\n");
        }
        if let Err(failure) = &outcome {
            text += &format!("error: {failure}\n");
        }
        // If standard error is closed, there is nowhere left to say so.
        let _ = std::io::stderr().write_all(printable(&text).as_bytes());

        if self.failed || outcome.is_err() || self.has_errors() {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        }
    }
}

/// Tries `wanted` as a position in the list, an exact name, a key, a name in other letter case, a
/// game path, the name of a file from MtarTool, and last as `n:` and a number.
fn best_match<'a>(
    library: &Library,
    archives: &'a [Arc<Archive>],
    wanted: &str,
) -> Option<&'a Arc<ClipEntry>> {
    let clips = || archives.iter().flat_map(|archive| &archive.clips);
    if wanted.len() <= MOST_POSITION_DIGITS
        && let Ok(position) = wanted.parse()
        && let Some(entry) = clips().nth(position)
    {
        return Some(entry);
    }
    if let Some(entry) = clips().find(|entry| library.name(entry) == wanted) {
        return Some(entry);
    }
    if let Ok(key) = u64::from_str_radix(wanted.trim_start_matches("0x"), 16)
        && let Some(entry) = clips().find(|entry| entry.key == Some(key))
    {
        return Some(entry);
    }
    let loosely_named = clips().find(|entry| {
        library.name(entry).eq_ignore_ascii_case(wanted) || library.game_path(entry) == Some(wanted)
    });
    if loosely_named.is_some() {
        return loosely_named;
    }
    let file_name = TypedName::new(wanted);
    if let Some(entry) = clips().find(|entry| file_name.names(library, entry)) {
        return Some(entry);
    }
    let number = wanted.strip_prefix("n:")?.parse().ok()?;
    clips().find(|entry| entry.number == Some(number))
}

fn no_such_clip(archives: &[Arc<Archive>], wanted: &str) -> String {
    let clip_count: usize = archives.iter().map(|archive| archive.clips.len()).sum();
    let Some(last_position) = clip_count.checked_sub(1) else {
        return format!("there is no clip {wanted}: the files hold no clips");
    };
    let quoted = archives.iter().take(MOST_ARCHIVES_QUOTED);
    let places: Vec<&str> = quoted.map(|archive| archive.place.as_str()).collect();
    format!(
        "{}: there is no clip {wanted}. Give a position from 0 to {last_position}, a key or a \
         name, as `list` prints them",
        places.join(", ")
    )
}

/// Names come from files, and must not be able to steer the terminal.
fn printable(text: &str) -> String {
    let is_unsafe = |character: char| character.is_control() && character != '\n';
    text.replace(is_unsafe, "\u{fffd}")
}
