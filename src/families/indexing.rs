//! What a family is told, and what it answers, while a file is opened.

use std::path::PathBuf;
use std::sync::Arc;

use crate::cache::AnyCache;
use crate::catalog::{Archive, Asset, Format, Names, Rank};
use crate::problem::Problem;
use crate::storage::Source;

/// How much of an installed game is read. Loose files are always read in full.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Depth {
    /// Only which files it has, which is enough to list the models.
    Files,
    /// The clips too. Each finds its model by package and by name.
    Clips,
    /// Every model's bones too, by which a clip can find a model anywhere in the game.
    #[default]
    Bones,
}

/// What a scan is asked for, beyond its paths.
#[derive(Debug, Clone, Default)]
pub struct ScanOptions {
    pub depth: Depth,
    /// The names that are known so far. Some packages store their members' paths only as hashes.
    pub names: Names,
    /// Where the index of a game is kept between runs, if anywhere.
    pub index_folder: Option<PathBuf>,
    /// Whether someone sees each batch as it comes, so that clips matter more than their order.
    pub is_watched: bool,
}

/// What a file is told by.
#[derive(Debug, Clone, Copy)]
pub struct FileHead<'a> {
    /// Up to [`FileHead::BYTES`] bytes from the file's start.
    pub bytes: &'a [u8],
    /// The length of the whole file.
    pub length: u64,
    /// The extension, in lower case.
    pub extension: &'a str,
}

impl FileHead<'_> {
    pub const BYTES: u64 = 512;

    /// Tells whether the head has `bytes` at `offset`.
    pub fn has_at(&self, offset: usize, bytes: &[u8]) -> bool {
        self.bytes.get(offset..offset + bytes.len()) == Some(bytes)
    }
}

/// What a family makes of a file that it knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recognition {
    Readable(Format),
    /// It is of use only if the user named it, as an image is.
    ReadableIfNamed(Format),
    /// It holds nothing for us, and the text says why. In a folder it is passed over.
    Foreign(&'static str),
    /// It should be ours to read, and the text says why it cannot be.
    Unreadable(&'static str),
}

/// One file to index.
#[derive(Debug, Clone, Copy)]
pub struct IndexRequest<'a> {
    pub source: &'a Arc<Source>,
    pub format: Format,
    pub rank: Rank,
    /// The paths that the user named together with this one.
    pub named_paths: &'a [PathBuf],
    pub names: &'a Names,
    /// A cache that the files of one scan share.
    pub cache: &'a AnyCache,
}

impl IndexRequest<'_> {
    /// Tells whether the user named this very file, so that it is an error if it holds nothing.
    pub fn is_named(&self) -> bool {
        self.rank == Rank::Named && self.source.own_path().is_some()
    }
}

/// What one file holds.
#[derive(Debug, Default)]
pub struct Indexed {
    pub archive: Option<Archive>,
    pub assets: Vec<Asset>,
    /// The files inside it, if it is a container. The library opens each in turn.
    pub members: Vec<Result<Arc<Source>, Problem>>,
    /// The faults that cost only a part of the file.
    pub problems: Vec<Problem>,
}

impl From<Archive> for Indexed {
    fn from(archive: Archive) -> Self {
        Self {
            archive: Some(archive),
            ..Self::default()
        }
    }
}

impl From<Asset> for Indexed {
    fn from(asset: Asset) -> Self {
        Self {
            assets: vec![asset],
            ..Self::default()
        }
    }
}
