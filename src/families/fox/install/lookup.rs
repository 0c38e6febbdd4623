//! Finds single files in an installed game, such as textures, which the catalog does not list.

use std::collections::HashSet;
use std::sync::Arc;

use super::container::{Container, key_of_path};
use crate::cache::key_of;
use crate::catalog::Install;
use crate::families::context::Context;
use crate::formats::fox::file_key::FileKeys;
use crate::storage::{RangeReader, Source};

/// The entries of a game's containers. It holds those open, so it should live only for one job.
pub struct GameFiles {
    /// The containers that can be read. Of two that hold a file, the earlier one wins.
    containers: Vec<OpenContainer>,
}

struct OpenContainer {
    source: Arc<Source>,
    file: RangeReader,
    table: Arc<Container>,
}

impl GameFiles {
    /// Opens the game that `source` is in, if it is in one.
    pub fn of(context: &Context, source: &Source) -> Option<Self> {
        Some(Self::open(context, context.catalog.install_of(source)?))
    }

    pub fn open(context: &Context, install: &Install) -> Self {
        let mut containers = Vec::new();
        for source in &install.containers {
            // A container that cannot be read was reported when the game was opened.
            let Ok(file) = source.open() else {
                continue;
            };
            let read = || Container::read(&file, &source.extension());
            if let Ok(table) = context.parsed.get_or_read(source.version(), read) {
                let source = source.clone();
                containers.push(OpenContainer {
                    source,
                    file,
                    table,
                });
            }
        }
        Self { containers }
    }

    /// Returns how the game makes keys. PES makes none, and goes by paths.
    pub fn file_keys(&self) -> Option<FileKeys> {
        self.containers.first()?.table.file_keys()
    }

    /// Finds the file that the game would use for `key`.
    pub fn with_key(&self, key: u64) -> Option<Arc<Source>> {
        self.containers.iter().find_map(|container| {
            let entry = container.table.find(&container.file, key)?;
            Some(container.source.member(entry.member))
        })
    }

    /// Finds the file that PES would use for `path`. It may be in a WESYS wrapper.
    pub fn with_path(&self, path: &str) -> Option<Arc<Source>> {
        self.with_key(key_of_path(path))
    }

    /// Lists the files with `extension` that the game would use.
    pub fn with_extension(&self, extension: &str) -> Vec<Arc<Source>> {
        let mut keys = HashSet::new();
        let mut files = Vec::new();
        for container in &self.containers {
            for row in container.table.rows_with_extension(&[extension]) {
                if let Ok(entry) = container.table.entry(&container.file, row)
                    && keys.insert(entry.key)
                {
                    files.push(container.source.member(entry.member));
                }
            }
        }
        files
    }

    /// Returns a number that changes with any of the containers.
    pub fn version(&self) -> u64 {
        let versions = self.containers.iter().map(|each| each.source.version());
        key_of(versions.collect::<Vec<_>>())
    }

    /// Finds the entry that differs from the entry `package` only by its extension.
    pub fn beside(&self, package: &Source, extension: &str) -> Option<Arc<Source>> {
        match self.file_keys() {
            Some(keys) => {
                let key = u64::from_str_radix(package.stem(), 16).ok()?;
                self.with_key(keys.with_extension(key, extension)?)
            }
            None => {
                let (stem, _) = package.game_file()?.rsplit_once('.')?;
                self.with_path(&format!("{stem}.{extension}"))
            }
        }
    }
}

/// Finds the `.fpkd` or `.pftxs` that goes with an `.fpk`, in its game or beside it on disk.
pub fn file_beside_package(
    context: &Context,
    package: &Source,
    extension: &str,
) -> Option<Arc<Source>> {
    match package.own_path() {
        Some(path) => Source::disk(&path.with_extension(extension)).ok(),
        None => GameFiles::of(context, package)?.beside(package, extension),
    }
}
