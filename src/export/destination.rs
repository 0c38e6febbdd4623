//! Keeps an export from replacing what it must not.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::outcome::Outcome;
use crate::library::Library;
use crate::storage::atomic::{FileSet, PendingFile};
use crate::storage::has_extension;

/// Whether `out` is a folder whatever its extension: it is one already, or it ends with a slash.
pub fn names_a_folder(out: &Path) -> bool {
    out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator)
}

/// Writes files. It replaces one only if that was asked for, and never one that is being read.
pub struct Destination {
    may_replace: bool,
    /// The open files that have the extension of the export, as canonical paths.
    inputs: HashSet<PathBuf>,
}

impl Destination {
    pub fn new(library: &Library, extension: &str, may_replace: bool) -> Self {
        let clip_sources = library.clips().map(|entry| &entry.source);
        let asset_sources = library.assets().iter().map(|asset| &asset.source);
        let mut open_files = HashSet::new();
        for source in clip_sources.chain(asset_sources) {
            if let Some(file) = source.file() {
                open_files.insert(file.path.as_path());
            }
        }
        let inputs = open_files
            .into_iter()
            .filter(|path| has_extension(path, &[extension]))
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        Self {
            may_replace,
            inputs,
        }
    }

    /// Starts a file that is written bit by bit.
    pub fn start_file(&self, path: &Path) -> Outcome<PendingFile> {
        let file = PendingFile::new(path, self.may_replace)?;
        self.require_no_input(path)?;
        Ok(file)
    }

    /// Writes all of `files` or none, and returns their paths.
    pub fn write_all(&self, files: &FileSet) -> Outcome<Vec<PathBuf>> {
        let paths = files.written_paths();
        for path in &paths {
            self.require_no_input(path)?;
        }
        files.commit(self.may_replace)?;
        Ok(paths)
    }

    fn require_no_input(&self, path: &Path) -> Outcome<()> {
        if !self.inputs.is_empty()
            && let Ok(canonical) = path.canonicalize()
            && self.inputs.contains(&canonical)
        {
            let path = path.display();
            let message = format!("{path} is one of the files being read. Choose another name");
            return Err(message.into());
        }
        Ok(())
    }
}
