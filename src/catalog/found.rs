use std::path::PathBuf;
use std::sync::Arc;

use super::archive::Archive;
use super::asset::Asset;
use super::document::Document;
use super::install::Install;
use super::names::Dictionary;
use super::notes::NotesFile;
use super::tags::Rank;
use crate::problem::Problem;
use crate::storage::Source;

/// One thing that a scan has come across, for the catalog to take in.
#[derive(Debug)]
pub enum Found {
    /// A file on disk, as it is now. What it holds follows in the same batch.
    File {
        source: Arc<Source>,
        rank: Rank,
    },
    /// A folder whose files, at every depth, follow in later batches. The path is absolute.
    Folder(PathBuf),
    /// A game. What it holds follows in later batches.
    Install(Install),
    Archive(Archive),
    Asset(Asset),
    Dictionary(Dictionary),
    Notes(NotesFile),
    Document(Document),
    Problem(Problem),
}
