//! Reads a clip's length and keys, from its own file or from a database.

use std::sync::Arc;

use super::asset_root::Folder;
use super::files::Files;
use super::tags;
use crate::cache::key_of;
use crate::catalog::ClipEntry;
use crate::formats::FormatError;
use crate::formats::cryengine::chunk::ChunkFile;
use crate::formats::cryengine::clip::{Header, read_controllers};
use crate::formats::cryengine::database::{Database, Record};
use crate::formats::cryengine::keys::Controller;
use crate::formats::cryengine::{path, settings};
use crate::storage::{ReadError, Source};

/// Where an animation is stored.
#[derive(Debug, Clone)]
pub struct StoredClip {
    pub source: Arc<Source>,
    /// Its position in the database, if the file is one.
    pub record: Option<usize>,
}

/// Returns the tables of a `.dba`, through the cache.
pub fn read_database(files: &Files, source: &Source) -> Result<Arc<Database>, ReadError> {
    files.parse(source, |data| Database::read(&ChunkFile::read(data)?))
}

impl StoredClip {
    pub fn of_file(source: Arc<Source>) -> Self {
        Self {
            source,
            record: None,
        }
    }

    pub fn in_database(source: Arc<Source>, position: usize) -> Self {
        Self {
            source,
            record: Some(position),
        }
    }

    /// The entry of a database's clip has its position there for a number.
    pub fn of_entry(entry: &ClipEntry) -> Self {
        match entry.number {
            Some(position) if entry.format == tags::DATABASE_CLIP => {
                Self::in_database(entry.source.clone(), position)
            }
            _ => Self::of_file(entry.source.clone()),
        }
    }

    /// Returns a number that tells it from every other stored clip.
    pub fn key(&self) -> u64 {
        key_of((self.source.identity(), self.record))
    }

    /// Tells whether it is an exporter's output, which the compiler would still change.
    pub fn is_uncompiled(&self) -> bool {
        self.source.extension() == "i_caf"
    }

    /// Finds the `.animsettings` of an uncompiled clip.
    pub fn settings(&self, files: &Files) -> Option<Arc<Source>> {
        if !self.is_uncompiled() {
            return None;
        }
        let name = path::with_extension(self.source.file_name(), "animsettings");
        Folder::of(&self.source).find(files, &name)
    }

    pub fn header(&self, files: &Files) -> Result<Header, ReadError> {
        let mut header = match self.record {
            Some(position) => record(&*read_database(files, &self.source)?, position)?.header,
            None => Header::read(&ChunkFile::read(&self.source.read()?)?)?,
        };
        if header.is_additive {
            header.extend_to_keys(&self.controllers(files)?)?;
        } else if let Some(source) = self.settings(files)
            && settings::is_additive(&source.read()?)?
        {
            // The compiler drops the first frame, which the others are to differ from.
            header.is_additive = true;
            header.first_frame = header.first_frame.saturating_add(1);
            header.steps = header.steps.saturating_sub(1);
        }
        Ok(header)
    }

    pub fn controllers(&self, files: &Files) -> Result<Vec<Controller>, ReadError> {
        let Some(position) = self.record else {
            return Ok(read_controllers(&ChunkFile::read(&self.source.read()?)?)?);
        };
        let database = read_database(files, &self.source)?;
        let file = self.source.open()?;
        database.controllers(record(&database, position)?, |range| {
            file.read_range(range.start as u64..range.end as u64, "track")
        })
    }
}

fn record(database: &Database, position: usize) -> Result<&Record, FormatError> {
    let gone = || FormatError::Unsupported("the database no longer holds the clip".into());
    database.clips.get(position).ok_or_else(gone)
}
