//! Keeps an export from replacing what it must not.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Files, Format, Options, Outcome};
use crate::library::Library;
use crate::storage::atomic::{self, Draft};

/// Writes files, replacing one only with `--force`, and one that is being read never.
pub struct Destination {
    force: bool,
    /// The open files that have the format of the export.
    inputs: HashSet<PathBuf>,
}

impl Destination {
    pub fn new(library: &Library, options: &Options) -> Self {
        let clip_sources = library.clips().map(|entry| &entry.source);
        let sources = clip_sources.chain(library.assets().iter().map(|asset| &asset.source));
        let paths: HashSet<&Path> = sources
            .filter_map(|source| Some(source.file()?.0))
            .collect();
        let of_format = paths
            .into_iter()
            .filter(|path| Format::of_path(path) == Some(options.format));
        Self {
            force: options.force,
            inputs: of_format
                .filter_map(|path| path.canonicalize().ok())
                .collect(),
        }
    }

    pub fn draft(&self, path: &Path) -> Outcome<Draft> {
        let draft = Draft::new(path, self.force)?;
        self.require_no_input(path)?;
        Ok(draft)
    }

    /// Writes all of `files` or none, and returns their paths.
    pub fn write_all(&self, files: Files) -> Outcome<Vec<PathBuf>> {
        for (path, _) in &files {
            self.require_no_input(path)?;
        }
        atomic::write_all(&files, self.force)?;
        Ok(files.into_iter().map(|(path, _)| path).collect())
    }

    fn require_no_input(&self, path: &Path) -> Outcome<()> {
        if !self.inputs.is_empty()
            && path
                .canonicalize()
                .is_ok_and(|path| self.inputs.contains(&path))
        {
            return Err(format!(
                "{} is one of the files being read. Choose another name",
                path.display()
            )
            .into());
        }
        Ok(())
    }
}
