//! Walks what the user named, and reports what is in it batch by batch, so that the first clip
//! need not wait for the last.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::open_file::Opener;
use super::recognise::is_dictionary_name;
use crate::catalog::{Found, Rank};
use crate::families::FAMILIES;
use crate::problem::Problem;
use crate::progress::Progress;
use crate::storage::{ANY_DEPTH, folder_of, walk};

/// The first batch is one file, and each is twice the last, up to this size.
const LARGEST_BATCH: usize = 512;
/// For fewer files than this, starting threads costs more than it saves.
const SMALLEST_PARALLEL_BATCH: usize = 8;

/// A file or folder to open.
#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    pub path: PathBuf,
    pub rank: Rank,
}

impl Request {
    /// Makes the request for a path that the user named.
    pub fn named(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            rank: Rank::Named,
        }
    }
}

/// Opens `requests` and the dictionaries beside them, and hands each batch of finds to `report`.
pub fn scan(requests: &[Request], progress: &Progress, report: &mut dyn FnMut(Vec<Found>)) {
    progress.start(0);
    let paths = requests.iter().map(|request| request.path.clone());
    let mut batches = Batches {
        opener: Opener::new(paths.collect(), progress),
        progress,
        report,
        waiting: Vec::new(),
        size: 1,
    };

    let folders: BTreeSet<&Path> = requests.iter().map(|each| folder_of(&each.path)).collect();
    for dictionary in folders.into_iter().flat_map(dictionaries_in) {
        batches.add(Ok(dictionary));
    }
    for request in requests {
        let path = opened_in_place_of(&request.path);
        if path.is_dir() {
            batches.add_folder(&path);
        } else {
            batches.add(Ok(request.clone()));
        }
    }
    batches.flush();
}

/// Returns what is opened when the user names `path`: itself, or the folder that it describes.
pub fn opened_in_place_of(path: &Path) -> PathBuf {
    let mut families = FAMILIES.iter();
    let folder = families.find_map(|family| family.folder_described_by(path));
    folder.unwrap_or_else(|| path.into())
}

/// Lists the files in `folder` that are named like dictionaries, in name order.
pub fn dictionaries_in(folder: &Path) -> Vec<Request> {
    let Ok(entries) = folder.read_dir() else {
        return Vec::new();
    };
    let mut dictionaries = Vec::new();
    for entry in entries.filter_map(Result::ok) {
        if is_dictionary_name(&entry.file_name().to_string_lossy()) {
            dictionaries.push(Request {
                path: entry.path(),
                rank: Rank::Nearby,
            });
        }
    }
    dictionaries.sort_by(|a, b| a.path.cmp(&b.path));
    dictionaries
}

/// Gathers files into batches, and opens each batch on every core.
struct Batches<'a> {
    opener: Opener<'a>,
    progress: &'a Progress,
    report: &'a mut dyn FnMut(Vec<Found>),
    /// The files of the next batch, and in their order the places that could not be walked.
    waiting: Vec<Result<Request, Problem>>,
    /// How many files make the next batch.
    size: usize,
}

impl Batches<'_> {
    fn add(&mut self, file: Result<Request, Problem>) {
        self.waiting.push(file);
        if self.waiting.len() == self.size {
            self.flush();
            self.size = LARGEST_BATCH.min(2 * self.size);
        }
    }

    fn add_folder(&mut self, folder: &Path) {
        for path in walk(folder, ANY_DEPTH) {
            if self.progress.is_cancelled() {
                return;
            }
            let rank = Rank::Open;
            self.add(path.map(|path| Request { path, rank }));
        }
        self.flush();
        if let Ok(folder) = std::path::absolute(folder)
            && !self.progress.is_cancelled()
        {
            (self.report)(vec![Found::Folder(folder)]);
        }
    }

    fn flush(&mut self) {
        let files = std::mem::take(&mut self.waiting);
        if files.is_empty() || self.progress.is_cancelled() {
            return;
        }
        let open = |file: Result<Request, Problem>| {
            self.progress.advance();
            match file {
                Ok(request) => self.opener.open_path(&request.path, request.rank),
                Err(problem) => vec![Found::Problem(problem)],
            }
        };
        let found = if files.len() < SMALLEST_PARALLEL_BATCH {
            files.into_iter().flat_map(open).collect()
        } else {
            files.into_par_iter().flat_map_iter(open).collect()
        };
        (self.report)(found);
    }
}
