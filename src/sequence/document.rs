//! A sequence with its setup, as opened and edited.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::replay;
use super::replay::schedule::Schedule;
use super::setup::choosing::{SetupOptions, choose_setup};
use super::setup::clip_finder::{ClipFinder, DEMO_ARCHIVE};
use super::setup::complete::complete;
use super::setup::embedded;
use super::setup::files::SetupFiles;
use super::setup::finding::{Search, sequences_at_hand};
use super::setup::known_files::KnownFiles;
use super::setup::loading::{load_embedded, load_setup};
use super::setup::project::Project;
use super::setup::resolved::Setup;
use super::setup::sequence_folder::recorded_setup;
use crate::catalog::{Document, DocumentKind, Rank};
use crate::formats::mannequin::extra;
use crate::formats::mannequin::history::{Action, History, Item};
use crate::formats::xml::{Attribute, Element};
use crate::library::Library;
use crate::problem::Problem;

/// A sequence may last a day. Times in real files can be garbage.
const LONGEST_SECONDS: f64 = 86_400.0;

/// A sequence and its setup, held as XML so that what is saved is what was replayed.
#[derive(Debug, Clone)]
pub struct Sequence {
    pub home: Home,
    /// The root of the sequence's file. An item is known by its position among the children.
    pub(super) history: Element,
    pub(super) files: SetupFiles,
    pub(super) project: Arc<Project>,
    /// Whether the setup is a project's and no edit has changed it, so that the sequence is saved
    /// alone.
    pub(super) shares_setup: bool,
    /// Whether the setup came from a project, even if it has been changed since.
    is_setup_from_project: bool,
    pub setups: Arc<SetupOptions>,
}

/// Where a sequence is on disk. Edits and their undoing leave this alone.
#[derive(Debug, Clone, Default)]
pub struct Home {
    /// A new sequence has no path until it is saved.
    pub path: Option<PathBuf>,
    /// The files of the sequences that came with it or were saved since, its own among them.
    pub neighbours: Arc<[PathBuf]>,
    pub(super) known_files: KnownFiles,
    /// Whether Ganiview wrote the file at `path`, as opposed to a person or the engine.
    pub(super) is_ours: bool,
    /// The files beside `path` that its own setup was read from. A save takes their place.
    pub(super) side_files: Vec<PathBuf>,
}

/// A sequence's schedule, with the clips that its numbers stand for.
#[derive(Debug)]
pub struct Compiled {
    pub schedule: Schedule,
    pub(super) clip_finder: Arc<ClipFinder>,
}

impl Compiled {
    /// Whether a dictionary could give names to clips that were open when it was compiled.
    pub fn has_unnamed_clips(&self) -> bool {
        self.clip_finder.has_unnamed_clips
    }
}

impl Default for Sequence {
    fn default() -> Self {
        Self::new(empty_history(), SetupFiles::default(), None)
    }
}

impl Sequence {
    /// Makes up whatever `files` lack. `database` is one that came with no preview setup.
    fn new(history: Element, mut files: SetupFiles, database: Option<&str>) -> Self {
        complete(&mut files, &History::read(&history), database);
        Self {
            home: Home::default(),
            history,
            files,
            project: Arc::default(),
            shares_setup: false,
            is_setup_from_project: false,
            setups: Arc::default(),
        }
    }

    /// Opens the sequence at `path`, with its own setup or else the one that suits it best, from
    /// among `open` or from its project. A fault in the setup does not stop it, and is returned
    /// with it.
    pub fn open(path: &Path, open: &[Document]) -> Result<(Self, Vec<Problem>), Problem> {
        Self::open_on(Some(path), None, open)
    }

    /// Like [`Self::open`], on the preview setup that the user `picked`, if any. With no `path` the
    /// sequence is a new and empty one.
    pub fn open_on(
        path: Option<&Path>,
        picked: Option<&Path>,
        open: &[Document],
    ) -> Result<(Self, Vec<Problem>), Problem> {
        let Some(place) = path.or(picked) else {
            return Ok((Self::default(), Vec::new()));
        };
        let mut problems = Vec::new();
        let mut known_files = KnownFiles::default();
        let mut history = match path {
            Some(path) => known_files.read(path, &mut problems)?,
            None => empty_history(),
        };
        embedded::check_version(&history, place)?;
        let has_our_version = embedded::is_ours(&history);
        let embedded = embedded::take(&mut history);
        let search = Search {
            sequence: place,
            open,
            is_embedded: embedded.is_some(),
        };
        if let Some(unused) = search.overridden_setup() {
            let message = format!(
                "it is not used, as {} has a setup of its own",
                place.display()
            );
            problems.push(Problem::warning(unused.display(), message));
        }
        let recorded = recorded_setup(&history, place);
        let picked = if has_named_setup(open) {
            picked
        } else {
            picked.or(recorded.as_deref())
        };
        let (setup, setups) = if let Some(files) = embedded {
            let mut setup = load_embedded(place, files, &mut known_files, &mut problems);
            setup.is_ours = has_our_version;
            (setup, SetupOptions::default())
        } else {
            let (source, setups) = choose_setup(&search, &History::read(&history), picked);
            let setup = load_setup(place, source, &mut known_files, &mut problems)?;
            (setup, setups)
        };
        let side_files = match search.own_setup() {
            Some(_) => setup.side_files(place),
            None => Vec::new(),
        };

        let mut sequence = Self::new(history, setup.files, setup.unbound_database);
        sequence.project = Arc::new(setup.project);
        let has_our_lanes = sequence.files.controller().masks_replace_scopes;
        sequence.shares_setup =
            search.own_setup().is_none() && setups.current.is_some() && !has_our_lanes;
        sequence.is_setup_from_project =
            sequence.shares_setup || (search.is_embedded && !has_our_lanes);
        let was_saved_alone = sequence.shares_setup && recorded.is_some();
        sequence.setups = Arc::new(setups);
        sequence.home = Home {
            path: path.map(Path::to_owned),
            neighbours: sequences_at_hand(path, open).into(),
            known_files,
            is_ours: setup.is_ours || was_saved_alone,
            side_files,
        };
        Ok((sequence, problems))
    }

    /// Builds a sequence from parsed files. Each part of the setup comes with its reference, and
    /// is added to the setup that is stored in `history`, if there is one.
    #[cfg(any(test, feature = "unstable-internals"))]
    pub fn from_parts(mut history: Element, parts: Vec<(&str, Element)>) -> Self {
        let mut files = embedded::take(&mut history).unwrap_or_default();
        for (reference, root) in parts {
            if root.is("MannequinPreview") {
                files.preview = root.into();
            } else {
                files.insert(reference, root);
            }
        }
        Self::new(history, files, None)
    }

    /// A new sequence with no items, on the same setup unless that is this sequence's own.
    pub fn emptied(&self) -> Self {
        if !self.shares_setup {
            return Self::default();
        }
        Self {
            home: Home {
                neighbours: self.home.neighbours.clone(),
                ..Home::default()
            },
            history: empty_history(),
            ..self.clone()
        }
    }

    /// The project's preview setup, as long as the sequence plays on it as it is.
    pub fn shared_setup(&self) -> Option<&Path> {
        if self.shares_setup {
            self.setups.current.as_deref()
        } else {
            None
        }
    }

    /// Whether it plays on a copy of a project's setup, which is saved inside it.
    pub fn has_copy_of_setup(&self) -> bool {
        self.is_setup_from_project && !self.shares_setup
    }

    /// The name of its file, without the extension.
    pub fn name(&self) -> String {
        match self.home.path.as_deref().and_then(Path::file_stem) {
            Some(stem) => stem.to_string_lossy().into_owned(),
            None => "untitled".into(),
        }
    }

    /// What a message calls the sequence.
    pub fn label(&self) -> String {
        match &self.home.path {
            Some(path) => path.display().to_string(),
            None => "Sequence".into(),
        }
    }

    /// Whether the two are the same, wherever each is saved.
    pub fn has_same_content(&self, other: &Self) -> bool {
        self.history == other.history && self.files == other.files
    }

    /// The same sequence with another `EndTime`.
    pub fn ending_at(mut self, time: f64) -> Self {
        self.history.set("EndTime", time);
        self
    }

    /// The items that do something, in order of time.
    pub fn items(&self) -> Vec<Item> {
        let mut items = History::read(&self.history).items;
        items.retain(|item| item.action != Action::Inert);
        items
    }

    /// Whether there is an item at this position in the file.
    pub fn has_item(&self, item: usize) -> bool {
        item < self.history.children.len()
    }

    /// The item's attributes as stored, with those of its value.
    pub fn attributes(&self, item: usize) -> impl Iterator<Item = &Attribute> {
        let elements = self.history.children[item].all();
        elements.into_iter().flat_map(|element| &element.attributes)
    }

    /// Whether the item starts on time, without waiting for what plays.
    pub fn is_trump(&self, item: usize) -> bool {
        self.history.children[item].flag("Trump")
    }

    /// The path of the archive of each animation that names one.
    pub(super) fn saved_archives(&self) -> impl Iterator<Item = &str> {
        self.files
            .databases()
            .flat_map(|(_, root)| root.all())
            .filter_map(|element| element.get(extra::ARCHIVE))
    }

    /// The path of each rig and model that it was saved with, the body before its parts.
    pub(super) fn saved_models(&self) -> impl Iterator<Item = &str> {
        let paths = self.files.preview.text_of(extra::MODELS).split('|');
        paths.filter(|path| !path.is_empty())
    }

    /// Whether it is on the setup of a game's project, and `file` lies outside that.
    pub fn is_foreign(&self, file: &Path) -> bool {
        self.project.root.is_some() && !self.project.holds_file(file)
    }

    /// Whether it was saved with a clip of the built-in demo.
    pub fn uses_demo(&self) -> bool {
        self.saved_archives().any(|archive| archive == DEMO_ARCHIVE)
    }

    pub(super) fn clip_finder(&self, library: &Library) -> ClipFinder {
        let mut clip_finder = ClipFinder::new(library, self.saved_archives());
        clip_finder.add_characters(library, &self.files, &self.project);
        clip_finder.add_saved_models(library, self.saved_models());
        clip_finder
    }

    /// Replays the sequence over the open clips. This fails only if it is too long or too much
    /// work; anything that is missing is a warning in the schedule.
    pub fn compile(&self, library: &Library) -> Result<Compiled, Problem> {
        let clip_finder = self.clip_finder(library);
        let schedule = self.replay(&clip_finder)?;
        let mut compiled = Compiled {
            schedule,
            clip_finder: Arc::new(clip_finder),
        };
        let stand_ins = compiled.names_not_in_tables();
        compiled.schedule.warnings.extend(stand_ins);
        Ok(compiled)
    }

    /// Does the work of `compile`, over clips that are already indexed.
    pub(super) fn replay(&self, clip_finder: &ClipFinder) -> Result<Schedule, Problem> {
        let history = History::read(&self.history);
        let setup = Setup::read(&self.files);
        let replayed = replay::compile(
            &history,
            &setup,
            &|character, animation| clip_finder.find_for(character, animation),
            &|index| clip_finder.blend_space(index),
        );
        let mut schedule = replayed.map_err(|error| {
            let message = format!("{error}. Split it into shorter sequences");
            Problem::error(self.label(), message)
        })?;
        if schedule.length > LONGEST_SECONDS {
            let message = format!(
                "it lasts {:e} s, past the limit of {LONGEST_SECONDS} s. Check its EndTime and \
                 each Time",
                schedule.length
            );
            return Err(Problem::error(self.label(), message));
        }
        schedule.warnings.splice(0..0, setup.definitions.warnings);
        Ok(schedule)
    }
}

fn has_named_setup(open: &[Document]) -> bool {
    open.iter()
        .any(|file| file.kind == DocumentKind::Preview && file.rank == Rank::Named)
}

fn empty_history() -> Element {
    Element::new("History")
        .with("StartTime", 0)
        .with("EndTime", 0)
}
