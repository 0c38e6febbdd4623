//! Walks what the user named, and reports what is in it batch by batch, so that the first clip need not wait.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use walkdir::WalkDir;

use super::open::Opener;
use super::sniff::is_dictionary_name;
use super::unpacked::{self, Layouts};
use super::{Archive, Asset, Dictionary, Rank, Source};
use crate::problem::Problem;
use crate::progress::Progress;

const LARGEST_BATCH: usize = 256;
/// For fewer files, starting threads costs more than it saves.
const PARALLEL_BATCH: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DocumentKind {
    Sequence,
    Preview,
    Controller,
    Database,
    Tags,
}

/// A Mannequin file. The library only notes it; `sequence` reads it.
#[derive(Debug, Clone, PartialEq)]
pub struct Document {
    pub path: PathBuf,
    pub kind: DocumentKind,
    pub rank: Rank,
}

#[derive(Debug)]
pub enum Found {
    /// A file on disk, as it is now. What it holds follows in the same batch.
    File(Arc<Source>, Rank),
    Archive(Archive),
    Asset(Asset),
    Dictionary(Dictionary),
    Document(Document),
    Problem(Problem),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    pub path: PathBuf,
    pub rank: Rank,
}

impl Request {
    pub fn named(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            rank: Rank::Named,
        }
    }
}

pub fn scan(requests: &[Request], progress: &Progress, report: &mut dyn FnMut(Vec<Found>)) {
    progress.start(0);
    let layouts = Layouts::new(requests);
    let folders: HashSet<&Path> = requests
        .iter()
        .map(|request| folder_of(&request.path))
        .collect();
    let mut dictionaries: Vec<Request> = folders.into_iter().flat_map(dictionaries_in).collect();
    dictionaries.sort_by(|a, b| a.path.cmp(&b.path));

    let open = |file: Result<Request, Problem>| {
        progress.advance();
        file.map_or_else(
            |problem| vec![Found::Problem(problem)],
            |file| Opener::open(&file, &layouts, progress),
        )
    };
    let mut files = dictionaries
        .into_iter()
        .map(Ok)
        .chain(requests.iter().flat_map(files_of));
    for size in std::iter::successors(Some(1), |size| Some(LARGEST_BATCH.min(2 * size))) {
        let batch: Vec<_> = files.by_ref().take(size).collect();
        if batch.is_empty() || progress.is_cancelled() {
            break;
        }
        report(if batch.len() < PARALLEL_BATCH {
            batch.into_iter().flat_map(open).collect()
        } else {
            batch.into_par_iter().flat_map_iter(open).collect()
        });
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

pub fn dictionaries_in(folder: &Path) -> Vec<Request> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let dictionaries =
        entries.filter(|entry| is_dictionary_name(&entry.file_name().to_string_lossy()));
    dictionaries
        .map(|entry| Request {
            path: entry.path(),
            rank: Rank::Nearby,
        })
        .collect()
}

/// Every file under `folder`, in name order. Links are followed, but no folder is entered twice.
pub fn walk(folder: &Path, depth: usize) -> impl Iterator<Item = Result<PathBuf, Problem>> + use<> {
    let mut entered = HashSet::new();
    let walker = WalkDir::new(folder)
        .follow_links(true)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter();
    let entries = walker.filter_entry(move |entry| {
        !entry.file_type().is_dir() || entered.insert(super::source::identity_of(entry.path()))
    });
    entries.filter_map(|entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
        Err(error) => Some(Err(Problem::warning(
            error.path()?.display(),
            format_args!("skipped: {}", error.io_error()?),
        ))),
    })
}

fn files_of(request: &Request) -> Box<dyn Iterator<Item = Result<Request, Problem>>> {
    let folder =
        unpacked::folder_described_by(&request.path).unwrap_or_else(|| request.path.clone());
    if folder.is_dir() {
        Box::new(walk(&folder, usize::MAX).map(|path| {
            Ok(Request {
                path: path?,
                rank: Rank::Open,
            })
        }))
    } else {
        Box::new(std::iter::once(Ok(request.clone())))
    }
}
