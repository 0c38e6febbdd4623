//! Finds files on disk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::identity::identity_of;
use crate::problem::Problem;

/// A depth for [`walk`] that takes in every subfolder.
pub const ANY_DEPTH: usize = usize::MAX;

/// Returns the folder that holds `path`, even if the path names none.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

/// Tells whether `path` ends in one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let Some(own) = path.extension() else {
        return false;
    };
    extensions
        .iter()
        .any(|extension| own.eq_ignore_ascii_case(extension))
}

/// Lists the files under `folder` in name order. At a `depth` of 1 those are its own.
///
/// Links are followed, but no folder is entered twice. What cannot be read becomes a warning.
pub fn walk(folder: &Path, depth: usize) -> impl Iterator<Item = Result<PathBuf, Problem>> + use<> {
    let mut entered = HashSet::new();
    WalkDir::new(folder)
        .follow_links(true)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |entry| {
            !entry.file_type().is_dir() || entered.insert(identity_of(entry.path()))
        })
        .filter_map(file_or_warning)
}

/// Lists the files under `folder` that end in one of `extensions`, and passes over the unreadable.
pub fn files_with_extension(folder: &Path, depth: usize, extensions: &[&str]) -> Vec<PathBuf> {
    walk(folder, depth)
        .filter_map(Result::ok)
        .filter(|path| has_extension(path, extensions))
        .collect()
}

fn file_or_warning(entry: Result<DirEntry, walkdir::Error>) -> Option<Result<PathBuf, Problem>> {
    match entry {
        Ok(entry) if entry.file_type().is_file() => Some(Ok(entry.into_path())),
        Ok(_) => None,
        Err(error) => {
            // A link back to an outer folder has no I/O error, and is nothing to report.
            let message = format!("skipped: {}", error.io_error()?);
            Some(Err(Problem::warning(error.path()?.display(), message)))
        }
    }
}
