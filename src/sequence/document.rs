//! A sequence with its setup, as opened and edited.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::replay::{self, schedule::Schedule};
use super::setup::clip_finder::{ClipFinder, DEMO_ARCHIVE};
use super::setup::files::SetupFiles;
use super::setup::finding::{SetupSource, find_setup, own_setup_path, passed_over};
use super::setup::known_files::KnownFiles;
use super::setup::resolved::Setup;
use super::setup::stored_paths::{self, VERSION};
use crate::formats::mannequin::extra;
use crate::formats::mannequin::history::{Action, History, Item};
use crate::formats::xml::Element;
use crate::library::{Document, Library, identity_of};
use crate::problem::Problem;

/// A day. Times in real files can be garbage.
const LONGEST_SECONDS: f64 = 86_400.0;
/// The references that files get which were opened with no preview setup to name them.
const NAMED_CONTROLLER: &str = "named/controller.xml";
const NAMED_DATABASE: &str = "named/database.adb";

#[derive(Debug, Clone)]
pub struct Sequence {
    pub home: Home,
    pub(super) history: Element,
    pub(super) files: SetupFiles,
}

/// Where a sequence is on disk. Edits and their undoing leave this alone.
#[derive(Debug, Clone, Default)]
pub struct Home {
    /// None until it is saved.
    pub path: Option<PathBuf>,
    pub(super) known_files: KnownFiles,
    /// Whether Ganiview wrote the files at `path`, as opposed to a person, the engine or a later release.
    pub(super) is_ours: bool,
}

/// A sequence's schedule, with the clips that its numbers stand for.
#[derive(Debug)]
pub struct Compiled {
    pub schedule: Schedule,
    pub(super) catalog: ClipFinder,
}

impl Default for Sequence {
    fn default() -> Self {
        Self::new(
            Element::new("History")
                .with("StartTime", 0)
                .with("EndTime", 0),
            SetupFiles::default(),
            None,
        )
    }
}

impl Sequence {
    pub(super) fn new(history: Element, mut files: SetupFiles, database: Option<&str>) -> Self {
        files.complete(&History::read(&history), database);
        Self {
            home: Home::default(),
            history,
            files,
        }
    }

    /// Opens the sequence at `path`, with its own setup or else one from among `open` or from beside it.
    pub fn open(path: &Path, open: &[Document]) -> Result<(Self, Vec<Problem>), Problem> {
        let mut problems = Vec::new();
        let mut home = Home {
            path: Some(path.into()),
            ..Home::default()
        };
        let history = home.known_files.read(path, &mut problems)?;
        if let Some(unused) = passed_over(path, open) {
            let message = format!(
                "it is not used, as {} has a setup of its own beside it",
                path.display()
            );
            problems.push(Problem::warning(unused.display(), message));
        }

        let mut files = SetupFiles::default();
        let mut load = |file: &Path, files: &mut SetupFiles| match home
            .known_files
            .read(file, &mut problems)
        {
            Ok(root) => {
                files.gather(&root, file, &mut home.known_files, &mut problems);
                Some(root)
            }
            Err(problem) => {
                problems.push(problem);
                None
            }
        };
        let mut named_database = None;
        match find_setup(path, open) {
            SetupSource::Preview(file) => {
                if let Some(root) = load(&file, &mut files) {
                    home.is_ours = file == own_setup_path(path)
                        && (1..=VERSION).contains(&root.unsigned(extra::VERSION, 0));
                    files.preview = Arc::new(root);
                    stored_paths::make_whole(&mut files, &file);
                }
            }
            SetupSource::Parts {
                controller,
                database,
            } => {
                if let Some(root) = controller.and_then(|file| load(&file, &mut files)) {
                    files.insert(NAMED_CONTROLLER, root);
                    Arc::make_mut(&mut files.preview).edit_child("controllerDef", |child| {
                        child.set("filename", NAMED_CONTROLLER)
                    });
                }
                if let Some(file) = database
                    && let Some(root) = load(&file, &mut files)
                {
                    files.insert(NAMED_DATABASE, root);
                    stored_paths::make_whole(&mut files, &file);
                    named_database = Some(NAMED_DATABASE);
                }
            }
        }
        Ok((
            Self {
                home,
                ..Self::new(history, files, named_database)
            },
            problems,
        ))
    }

    /// From parsed files: the sequence, its preview setup, and what that refers to.
    #[cfg(any(test, feature = "unstable-internals"))]
    pub fn from_parts(history: Element, parts: Vec<(&str, Element)>) -> Self {
        let mut files = SetupFiles::default();
        for (name, root) in parts {
            if root.is("MannequinPreview") {
                files.preview = Arc::new(root)
            } else {
                files.insert(name, root)
            }
        }
        Self::new(history, files, None)
    }

    pub fn name(&self) -> String {
        self.home
            .path
            .as_deref()
            .and_then(Path::file_stem)
            .map_or_else(
                || "untitled".into(),
                |stem| stem.to_string_lossy().into_owned(),
            )
    }

    pub fn has_same_content(&self, other: &Self) -> bool {
        self.history == other.history && self.files == other.files
    }

    pub fn ending_at(mut self, time: f64) -> Self {
        self.history.set("EndTime", time);
        self
    }

    /// The items that do something, in order of time.
    pub fn items(&self) -> Vec<Item> {
        History::read(&self.history)
            .items
            .into_iter()
            .filter(|item| item.action != Action::Inert)
            .collect()
    }

    /// For messages.
    pub fn label(&self) -> String {
        self.home
            .path
            .as_ref()
            .map_or_else(|| "Sequence".into(), |path| path.display().to_string())
    }

    /// The item's attributes as stored, with those of its value.
    pub fn attributes(&self, item: usize) -> impl Iterator<Item = &(String, String)> {
        self.history
            .children
            .get(item)
            .into_iter()
            .flat_map(Element::all)
            .flat_map(|element| &element.attributes)
    }

    pub fn is_trump(&self, item: usize) -> bool {
        self.history
            .children
            .get(item)
            .is_some_and(|item| item.flag("Trump"))
    }

    fn saved_archives(&self) -> impl Iterator<Item = &str> {
        self.files
            .databases()
            .flat_map(|(_, root)| root.all())
            .filter_map(|element| element.get(extra::ARCHIVE))
    }

    pub fn uses_demo(&self) -> bool {
        self.saved_archives().any(|archive| archive == DEMO_ARCHIVE)
    }

    /// The archives, rigs and models that it was saved with and that are not open, and a warning for each that is gone.
    pub fn files_to_open(&self, library: &Library) -> (Vec<PathBuf>, Vec<Problem>) {
        let models = self.files.preview.text_of(extra::MODELS).split('|');
        let saved: BTreeSet<&str> = self
            .saved_archives()
            .chain(models)
            .filter(|path| !matches!(*path, "" | DEMO_ARCHIVE))
            .collect();
        let sources = library
            .clips()
            .map(|entry| &entry.source)
            .chain(library.assets().iter().map(|asset| &asset.source));
        let open: HashSet<u64> = sources.map(|source| source.file_identity()).collect();
        let mut to_open = Vec::new();
        let mut warnings = Vec::new();
        for path in saved.into_iter().map(Path::new) {
            if !path.is_file() {
                let message = format!(
                    "it was saved with {}, which is no longer there. Drop that file; whatever is open stands in for it",
                    path.display()
                );
                warnings.push(Problem::warning(self.label(), message));
            } else if !open.contains(&identity_of(path)) {
                to_open.push(path.to_owned());
            }
        }
        (to_open, warnings)
    }

    pub fn compile(&self, library: &Library) -> Result<Compiled, Problem> {
        let setup = Setup::read(&self.files);
        let catalog = ClipFinder::new(library, self.saved_archives());
        let mut schedule = replay::compile(&History::read(&self.history), &setup, &|animation| {
            catalog.find(animation)
        })
        .map_err(|error| {
            Problem::error(
                self.label(),
                format_args!("{error}. Split it into shorter sequences"),
            )
        })?;
        if schedule.length > LONGEST_SECONDS {
            return Err(Problem::error(
                self.label(),
                format_args!(
                    "it lasts {:e} s, past the limit of {LONGEST_SECONDS} s. Check its EndTime and each Time",
                    schedule.length
                ),
            ));
        }
        schedule.warnings.splice(0..0, setup.definitions.warnings);
        Ok(Compiled { schedule, catalog })
    }
}
