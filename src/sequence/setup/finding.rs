//! Finds the files that could be a sequence's setup: among those that are open, and in its project.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::references::entry_in_any_case;
use crate::catalog::{Document, DocumentKind, Rank};
use crate::storage::{Source, files_with_extension, folder_of, identity_of};

/// A preview setup has this name when a folder's sequences share it, and this extension when it is
/// one sequence's own.
const PREVIEW_XML: &str = "preview.xml";
/// A project keeps its setups no deeper than this in its `Mannequin` folder.
const DEEPEST_SETUP: usize = 4;
/// No more files of that folder than this are looked into.
const MOST_FILES_TRIED: usize = 4000;
/// A preview setup, as text or as CryXmlB, has the name of its root within this many bytes.
const HEAD_BYTES: u64 = 16 << 10;
const PREVIEW_ROOT: &[u8] = b"MannequinPreview";

/// The files that a setup is read from.
#[derive(Debug, Clone, PartialEq)]
pub enum SetupSource {
    /// A preview setup leads to all the rest.
    Preview(PathBuf),
    /// With no preview setup, either of these may still be open.
    Parts {
        controller: Option<PathBuf>,
        database: Option<PathBuf>,
    },
}

/// A preview setup that a sequence may be meant for.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub path: PathBuf,
    pub standing: Standing,
}

/// How a candidate came up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Named,
    /// It is open, or lies beside the sequence as `preview.xml`.
    AtHand,
    /// It lies somewhere in the project's `Mannequin` folder.
    InProject,
}

/// The path of a sequence's own setup, if it holds none: `<stem>.preview.xml`, beside it.
pub fn own_setup_path(sequence: &Path) -> PathBuf {
    sequence.with_extension(PREVIEW_XML)
}

/// A search for one sequence's setup.
pub struct Search<'a> {
    pub sequence: &'a Path,
    /// The Mannequin files that are open.
    pub open: &'a [Document],
    /// Whether the sequence holds its setup, which then wins over any file.
    pub is_embedded: bool,
}

impl Search<'_> {
    /// The setup that was saved beside the sequence, and so holds its edits.
    pub fn own_setup(&self) -> Option<PathBuf> {
        let own = own_setup_path(self.sequence);
        if !self.is_embedded && self.is_another_file(&own) {
            Some(own)
        } else {
            None
        }
    }

    /// A preview setup that the user named, and that the sequence's own took the place of.
    pub fn overridden_setup(&self) -> Option<PathBuf> {
        let mut named = self
            .nearest_first(DocumentKind::Preview, Rank::Named)
            .into_iter();
        if self.is_embedded {
            return named.next();
        }
        let own = self.own_setup()?;
        named.find(|path| identity_of(path) != identity_of(&own))
    }

    /// Every preview setup that may be meant, each once: those that the user named, those that are
    /// open or beside the sequence, those of its project, and those opened for an earlier sequence.
    pub fn candidates(&self) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        let mut seen = HashSet::new();
        let mut add = |paths: Vec<PathBuf>, standing: Standing| {
            for path in paths {
                if seen.insert(identity_of(&path)) {
                    candidates.push(Candidate { path, standing });
                }
            }
        };
        let open = |rank: Rank| self.nearest_first(DocumentKind::Preview, rank);
        add(open(Rank::Named), Standing::Named);
        add(open(Rank::Open), Standing::AtHand);
        let shared = self.sequence.with_file_name(PREVIEW_XML);
        if self.is_another_file(&shared) {
            add(vec![shared], Standing::AtHand);
        }
        add(setups_in_project(self.sequence), Standing::InProject);
        add(open(Rank::Nearby), Standing::AtHand);
        candidates
    }

    /// Whether the user named a controller definition or a database.
    pub fn has_named_parts(&self) -> bool {
        self.open.iter().any(|document| {
            document.rank == Rank::Named
                && matches!(
                    document.kind,
                    DocumentKind::Controller | DocumentKind::Database
                )
        })
    }

    /// What is open of a setup that has no preview setup.
    pub fn parts(&self) -> SetupSource {
        SetupSource::Parts {
            controller: self.part(DocumentKind::Controller),
            database: self.part(DocumentKind::Database),
        }
    }

    /// The open document of that kind that has the best rank.
    fn part(&self, kind: DocumentKind) -> Option<PathBuf> {
        [Rank::Named, Rank::Open, Rank::Nearby]
            .into_iter()
            .find_map(|rank| self.nearest_first(kind, rank).into_iter().next())
    }

    /// The open documents of that kind and rank, by how many folders they share with the sequence,
    /// and then the latest first. Another sequence's own setup counts only if the user named it.
    fn nearest_first(&self, kind: DocumentKind, rank: Rank) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = self
            .open
            .iter()
            .filter(|document| document.kind == kind && document.rank == rank)
            .filter(|document| rank == Rank::Named || !has_owner(&document.path))
            .map(|document| document.path.clone())
            .collect();
        paths.sort_by_key(|path| shared_folders(path, self.sequence));
        paths.reverse();
        paths
    }

    /// Whether a file lies at `path`, and is not the sequence itself.
    fn is_another_file(&self, path: &Path) -> bool {
        path != self.sequence && path.is_file()
    }
}

/// The preview setups in the `Mannequin` folder that `file` is in, or in that of its project.
fn setups_in_project(file: &Path) -> Vec<PathBuf> {
    let Some(folder) = mannequin_folder(file) else {
        return Vec::new();
    };
    let mut setups = files_with_extension(&folder, DEEPEST_SETUP, &["xml"]);
    setups.truncate(MOST_FILES_TRIED);
    setups.retain(|path| is_preview_setup(path) && !has_owner(path));
    setups
}

fn mannequin_folder(file: &Path) -> Option<PathBuf> {
    let folder = std::path::absolute(folder_of(file)).ok()?;
    for above in folder.ancestors() {
        if above
            .file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case("Mannequin"))
        {
            return Some(above.into());
        }
        if let Some(animations) = entry_in_any_case(above, "Animations")
            && let Some(mannequin) = entry_in_any_case(&animations, "Mannequin")
        {
            return Some(mannequin);
        }
    }
    None
}

fn is_preview_setup(path: &Path) -> bool {
    let Ok(source) = Source::disk(path) else {
        return false;
    };
    let head = source.read_head(HEAD_BYTES).unwrap_or_default();
    head.windows(PREVIEW_ROOT.len())
        .any(|bytes| bytes == PREVIEW_ROOT)
}

/// The sequences that the user may want in place of the one at `path`: those that are open, and
/// the others in the project's folder of sequences. They are in name order, with it among them.
pub fn sequences_at_hand(path: Option<&Path>, open: &[Document]) -> Vec<PathBuf> {
    let mut sequences = Vec::from_iter(path.map(Path::to_owned));
    for document in open {
        if document.kind == DocumentKind::Sequence && document.rank != Rank::Nearby {
            sequences.push(document.path.clone());
        }
    }
    if let Some(folder) = path.map(folder_of)
        && folder
            .file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case("FragmentSequences"))
    {
        let files = files_with_extension(folder, DEEPEST_SETUP, &["xml"]);
        sequences.extend(files.into_iter().filter(|file| !has_owner(file)));
    }
    let mut seen = HashSet::new();
    sequences.retain(|sequence| seen.insert(identity_of(sequence)));
    sequences
        .sort_by_cached_key(|sequence| sequence.file_name().map(|name| name.to_ascii_lowercase()));
    sequences
}

/// Whether `file` is part of the own setup of a sequence that lies beside it.
fn has_owner(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    match name.split_once(".preview.") {
        Some((stem, _)) => file.with_file_name(format!("{stem}.xml")).is_file(),
        None => false,
    }
}

fn shared_folders(first: &Path, second: &Path) -> usize {
    let pairs = first.components().zip(second.components());
    pairs.take_while(|(a, b)| a == b).count()
}
