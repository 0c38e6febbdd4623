//! Keeps a container's listing in the user's cache folder, so that the next start need not read it.
//!
//! The file is only a cache. One that is stale, damaged or from another release is not used, and
//! nothing is said if it cannot be written.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::container::Container;
use super::listing::Listing;
use crate::storage::{Source, extend_digest, read_file};

/// This must change with the structs in a [`Listing`], and with what is put in them.
const LAYOUT: &str = concat!("listing 2 of Ganiview ", env!("CARGO_PKG_VERSION"));
const EXTENSION: &str = "index";
/// A game has up to some fifty containers. Past this many files, the oldest are deleted.
const MOST_FILES: usize = 500;

/// The place for the listing of one version of a container.
pub struct IndexFile {
    path: PathBuf,
    /// Stands for the layout, and the container's path, length, time and table.
    version: u64,
}

impl IndexFile {
    pub fn new(folder: &Path, source: &Source, container: &Container) -> Self {
        let version = extend_digest(source.version(), container.digest.to_le_bytes());
        Self {
            path: folder.join(format!("{:016x}.{EXTENSION}", source.identity())),
            version: extend_digest(version, LAYOUT),
        }
    }

    /// The file starts with this, so one comparison finds both damage and staleness.
    fn checksum(&self, payload: &[u8]) -> [u8; 8] {
        extend_digest(self.version, payload).to_le_bytes()
    }

    pub fn load(&self) -> Option<Listing> {
        let data = read_file(&self.path).ok()?;
        let (checksum, payload) = data.split_first_chunk()?;
        if *checksum != self.checksum(payload) {
            return None;
        }
        postcard::from_bytes(payload).ok()
    }

    pub fn save(&self, listing: &Listing) {
        if !listing.is_unreliable {
            self.write(listing).ok();
        }
    }

    /// Writes under another name first, as a second window may be reading the file.
    fn write(&self, listing: &Listing) -> io::Result<()> {
        let payload = postcard::to_allocvec(listing).map_err(io::Error::other)?;
        let folder = self.path.parent().ok_or(io::ErrorKind::InvalidInput)?;
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&self.checksum(&payload))?;
        file.write_all(&payload)?;
        file.persist(&self.path)?;
        delete_oldest(folder)
    }
}

fn delete_oldest(folder: &Path) -> io::Result<()> {
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.extension().is_some_and(|own| own == EXTENSION) {
            paths.push(path);
        }
    }
    let surplus = paths.len().saturating_sub(MOST_FILES);
    if surplus > 0 {
        paths.sort_by_cached_key(|path| {
            let modified = path.metadata().and_then(|metadata| metadata.modified());
            modified.unwrap_or(SystemTime::UNIX_EPOCH)
        });
        for path in paths.iter().take(surplus) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
