//! A sequence with its setup, as opened and edited.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::catalog::Catalog;
use super::files::{SetupFiles, read_xml};
use super::setup::Setup;
use super::{Schedule, replay};
use crate::formats::mannequin::extra;
use crate::formats::mannequin::history::{Action, History, Item};
use crate::formats::mannequin::xml::Element;
use crate::library::{Document, DocumentKind, Library, Problem, Rank};

/// A day. Times in real files can be garbage.
const LONGEST_SECONDS: f64 = 86_400.0;
/// Stands for the built-in demo where an archive's path would.
pub const DEMO_ARCHIVE: &str = ":demo";

#[derive(Debug, Clone, PartialEq)]
pub struct Sequence {
    pub path: Option<PathBuf>,
    /// The preview setup that it was opened with, if that is a file.
    pub setup_path: Option<PathBuf>,
    pub(super) history: Element,
    pub(super) files: SetupFiles,
}

/// A sequence's schedule, with the clips that its numbers stand for.
#[derive(Debug)]
pub struct Compiled {
    pub schedule: Schedule,
    pub(super) catalog: Catalog,
}

impl Default for Sequence {
    fn default() -> Self {
        Self::new(Element::new("History").with("StartTime", 0).with("EndTime", 0), SetupFiles::default(), None)
    }
}

/// `<stem>.preview.xml`, beside the sequence.
pub fn own_setup_path(sequence: &Path) -> PathBuf {
    sequence.with_extension("preview.xml")
}

impl Sequence {
    pub(super) fn new(history: Element, mut files: SetupFiles, database: Option<&str>) -> Self {
        files.complete(&History::read(&history), database);
        Self { path: None, setup_path: None, history, files }
    }

    /// Opens the sequence at `path`, with a setup from among `open` or from beside it.
    pub fn open(path: &Path, open: &[Document]) -> Result<(Self, Vec<Problem>), Problem> {
        let history = read_xml(path)?;
        let (mut files, mut problems) = (SetupFiles::default(), Vec::new());
        let shared_folders =
            |document: &Document| document.path.components().zip(path.components()).take_while(|(a, b)| a == b).count();
        let best = |kind: DocumentKind, rank: Rank| {
            let candidates = open.iter().filter(|document| document.kind == kind && document.rank == rank);
            candidates.max_by_key(|document| shared_folders(document)).map(|document| document.path.clone())
        };
        let named = |kind: DocumentKind| best(kind, Rank::Named);
        let has_named_parts = named(DocumentKind::Controller).or(named(DocumentKind::Database)).is_some();
        let beside = |file: PathBuf| Some(file).filter(|file| !has_named_parts && file != path && file.is_file());
        let setup_path = named(DocumentKind::Preview)
            .or_else(|| beside(own_setup_path(path)))
            .or_else(|| best(DocumentKind::Preview, Rank::Open).and_then(beside))
            .or_else(|| beside(path.with_file_name("preview.xml")));

        let mut load = |file: &Path, files: &mut SetupFiles| match read_xml(file) {
            Ok(root) => {
                files.gather(&root, file, &mut problems);
                Some(root)
            }
            Err(problem) => {
                problems.push(problem);
                None
            }
        };
        let mut database = None;
        if let Some(preview) = setup_path.as_deref().and_then(|file| load(file, &mut files)) {
            files.preview = Arc::new(preview);
        } else {
            let part = |kind: DocumentKind| named(kind).or_else(|| best(kind, Rank::Open));
            if let Some(root) = part(DocumentKind::Controller).and_then(|file| load(&file, &mut files)) {
                files.insert("named/controller.xml", root);
                Arc::make_mut(&mut files.preview)
                    .edit_child("controllerDef", |child| child.set("filename", "named/controller.xml"));
            }
            if let Some(root) = part(DocumentKind::Database).and_then(|file| load(&file, &mut files)) {
                files.insert(database.insert("named/database.adb"), root);
            }
        }
        Ok((Self { path: Some(path.into()), setup_path, ..Self::new(history, files, database) }, problems))
    }

    /// From parsed files: the sequence, its preview setup, and what that refers to.
    #[cfg(any(test, feature = "unstable-internals"))]
    pub fn from_parts(history: Element, parts: Vec<(&str, Element)>) -> Self {
        let mut files = SetupFiles::default();
        for (name, root) in parts {
            if root.is("MannequinPreview") { files.preview = Arc::new(root) } else { files.insert(name, root) }
        }
        Self::new(history, files, None)
    }

    pub fn name(&self) -> String {
        self.path
            .as_deref()
            .and_then(Path::file_stem)
            .map_or_else(|| "untitled".into(), |stem| stem.to_string_lossy().into_owned())
    }

    pub fn has_same_content(&self, other: &Self) -> bool {
        self.history == other.history && self.files == other.files
    }

    pub fn saved_as(&mut self, path: PathBuf) {
        (self.setup_path, self.path) = (Some(own_setup_path(&path)), Some(path));
    }

    pub fn ending_at(mut self, time: f64) -> Self {
        self.history.set("EndTime", time);
        self
    }

    /// The items that do something, in order of time.
    pub fn items(&self) -> Vec<Item> {
        History::read(&self.history).items.into_iter().filter(|item| item.action != Action::Inert).collect()
    }

    /// For messages.
    pub fn label(&self) -> String {
        self.path.as_ref().map_or_else(|| "Sequence".into(), |path| path.display().to_string())
    }

    /// The item's attributes as stored, with those of its value.
    pub fn attributes(&self, item: usize) -> impl Iterator<Item = &(String, String)> {
        self.history.children.get(item).into_iter().flat_map(Element::all).flat_map(|element| &element.attributes)
    }

    pub fn is_trump(&self, item: usize) -> bool {
        self.history.children.get(item).is_some_and(|item| item.flag("Trump"))
    }

    fn saved_archives(&self) -> impl Iterator<Item = &str> {
        self.files.databases().flat_map(|(_, root)| root.all()).filter_map(|element| element.get(extra::ARCHIVE))
    }

    pub fn uses_demo(&self) -> bool {
        self.saved_archives().any(|archive| archive == DEMO_ARCHIVE)
    }

    /// The archives, rigs and models that it was saved with and that are not open, and a warning for each that is gone.
    pub fn files_to_open(&self, library: &Library) -> (Vec<PathBuf>, Vec<Problem>) {
        let folder = self.setup_path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let saved = self.saved_archives().chain(self.files.preview.text_of(extra::MODELS).split('|'));
        let mut paths: Vec<PathBuf> = saved
            .filter(|path| !matches!(*path, "" | DEMO_ARCHIVE))
            .map(|path| folder.join(path.replace('\\', "/")))
            .collect();
        paths.sort();
        paths.dedup();
        let sources =
            library.clips().map(|entry| &entry.source).chain(library.assets().iter().map(|asset| &asset.source));
        let open: std::collections::HashSet<_> = sources.filter_map(|source| source.file()?.0.file_name()).collect();
        let (present, gone): (Vec<_>, Vec<_>) = paths
            .into_iter()
            .filter(|path| !path.file_name().is_some_and(|name| open.contains(name)))
            .partition(|path| path.is_file());
        let warn = |path: &PathBuf| {
            Problem::warning(
                self.label(),
                format_args!("it was saved with {}, which is no longer there. Drop that file", path.display()),
            )
        };
        (present, gone.iter().map(warn).collect())
    }

    pub fn compile(&self, library: &Library) -> Result<Compiled, Problem> {
        let (setup, catalog) = (Setup::read(&self.files), Catalog::new(library));
        let mut schedule = replay::compile(&History::read(&self.history), &setup, &|animation| catalog.find(animation));
        if schedule.length > LONGEST_SECONDS {
            return Err(Problem::error(
                self.label(),
                format_args!(
                    "it lasts {:e} s, past the limit of {LONGEST_SECONDS} s. Check its EndTime and each Time",
                    schedule.length
                ),
            ));
        }
        schedule.warnings.splice(0..0, setup.warnings);
        Ok(Compiled { schedule, catalog })
    }
}
