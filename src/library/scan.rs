//! Walks what the user named, and reports what is in it batch by batch, so that the first clip
//! need not wait for the last.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::open_file::Opener;
use super::recognise::is_dictionary_name;
use crate::catalog::{Found, Install, Rank};
use crate::families::{FAMILIES, Family, ScanOptions, family};
use crate::problem::Problem;
use crate::progress::Progress;
use crate::storage::{ANY_DEPTH, Source, folder_of, has_extension, identity_of, walk};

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
pub fn scan(
    requests: &[Request],
    options: &ScanOptions,
    progress: &Progress,
    report: &mut dyn FnMut(Vec<Found>),
) {
    progress.start(0);
    let paths = requests.iter().map(|request| request.path.clone());
    let mut batches = Batches {
        opener: Opener::new(paths.collect(), progress),
        options,
        progress,
        report,
        waiting: Vec::new(),
        size: 1,
        opened_installs: HashSet::new(),
    };
    batches.opener.names = options.names.clone();

    // Dictionaries come first, since some packages need one to tell their members' paths.
    let (text_files, others): (Vec<_>, Vec<_>) = requests
        .iter()
        .partition(|request| has_extension(&request.path, &["txt"]) && request.path.is_file());
    let folders: BTreeSet<&Path> = requests.iter().map(|each| folder_of(&each.path)).collect();
    let beside = folders.into_iter().flat_map(dictionaries_in);
    for dictionary in beside.chain(text_files.into_iter().cloned()) {
        batches.add(Ok(dictionary));
    }
    batches.flush();

    for request in others {
        let path = opened_in_place_of(&request.path);
        if path.is_dir() {
            batches.add_folder(&path);
        } else if let Some(install) = install_of(&path)
            && let Some(part) = narrowed_to(install, &path)
        {
            batches.open_install(part);
        } else {
            batches.add(Ok(request.clone()));
        }
    }
    batches.flush();
}

/// Returns the game that is installed in `folder`, if there is one.
pub fn install_in(folder: &Path) -> Option<Install> {
    FAMILIES.iter().find_map(|family| family.install_in(folder))
}

fn family_by_extension(file: &Path) -> Option<&'static dyn Family> {
    let mut families = FAMILIES.iter().copied();
    families.find(|family| has_extension(file, family.extensions()))
}

fn install_of(file: &Path) -> Option<Install> {
    FAMILIES.iter().find_map(|family| family.install_of(file))
}

/// Makes `install` list only the container at `path`. It still finds textures in all its game.
fn narrowed_to(mut install: Install, path: &Path) -> Option<Install> {
    let container = Source::disk(path).ok()?;
    install.path = path.into();
    install.title = format!("{} in {}", container.file_name(), install.title);
    install.only_listed = Some(container.identity());
    // The user wants this container's own files, even where the game would take another's.
    install
        .containers
        .retain(|other| other.identity() != container.identity());
    install.containers.insert(0, container);
    Some(install)
}

/// Returns where the indexes of installed games are kept: in the user's cache folder.
pub fn index_folder() -> Option<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "Ganiview")?;
    Some(folders.cache_dir().into())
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
    options: &'a ScanOptions,
    progress: &'a Progress,
    report: &'a mut dyn FnMut(Vec<Found>),
    /// The files of the next batch, and in their order the places that could not be walked.
    waiting: Vec<Result<Request, Problem>>,
    /// How many files make the next batch.
    size: usize,
    /// The identities of the games that have been opened. A walk meets each of their containers.
    opened_installs: HashSet<u64>,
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
        if let Some(install) = install_in(folder) {
            for dictionary in dictionaries_in(&install.path) {
                self.add(Ok(dictionary));
            }
            return self.open_install(install);
        }
        // This comes first, or the first clip would read the folder again in search of its model.
        if let Ok(folder) = std::path::absolute(folder) {
            (self.report)(vec![Found::Folder(folder)]);
        }
        let mut for_exchange = Vec::new();
        let mut has_game_files = false;
        let installs_before = self.opened_installs.len();
        for path in walk(folder, ANY_DEPTH) {
            if self.progress.is_cancelled() {
                return;
            }
            match path {
                Ok(path) => match family_by_extension(&path) {
                    Some(family) if family.is_for_exchange() => for_exchange.push(path),
                    family => {
                        has_game_files |= family.is_some();
                        self.add_file_in(folder, path);
                    }
                },
                Err(problem) => self.add(Err(problem)),
            }
        }
        if !has_game_files && self.opened_installs.len() == installs_before {
            for path in for_exchange {
                self.add_file_in(folder, path);
            }
        }
    }

    /// Adds a file that the walk of `folder` has come to.
    fn add_file_in(&mut self, folder: &Path, path: PathBuf) {
        let Some(install) = install_of(&path) else {
            let rank = Rank::Open;
            return self.add(Ok(Request { path, rank }));
        };
        let is_whole_game_in_folder = install.only_listed.is_none()
            && std::path::absolute(folder).is_ok_and(|folder| install.path.starts_with(folder));
        if is_whole_game_in_folder {
            self.open_install(install);
        } else if let Some(part) = narrowed_to(install, &path) {
            self.open_install(part);
        }
    }

    fn open_install(&mut self, install: Install) {
        if !self.opened_installs.insert(identity_of(&install.path)) {
            return;
        }
        self.flush();
        let options = ScanOptions {
            names: self.opener.names.clone(),
            ..self.options.clone()
        };
        (self.report)(vec![Found::Install(install.clone())]);
        family(install.family).open_install(&install, &options, self.progress, self.report);
        self.progress.start(0);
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
        let found: Vec<Found> = if files.len() < SMALLEST_PARALLEL_BATCH {
            files.into_iter().flat_map(open).collect()
        } else {
            files.into_par_iter().flat_map_iter(open).collect()
        };
        for item in &found {
            if let Found::Dictionary(dictionary) = item {
                self.opener.names.merge(&dictionary.names);
            }
        }
        (self.report)(found);
    }
}
