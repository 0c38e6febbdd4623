//! Chooses the setup that a sequence is replayed with.

use std::path::{Path, PathBuf};

use crate::catalog::{Document, DocumentKind, Rank};
use crate::storage::identity_of;

/// A preview setup has this name when a folder's sequences share it, and this extension when it is
/// one sequence's own.
const PREVIEW_XML: &str = "preview.xml";

/// The files that a setup is read from.
#[derive(Debug, Clone, PartialEq)]
pub enum SetupSource {
    /// A preview setup leads to all the rest.
    Preview(PathBuf),
    /// With no preview setup, either of these may still be open.
    Parts {
        controller: Option<PathBuf>,
        database: Option<PathBuf>,
    },
}

/// The path of a sequence's own setup: `<stem>.preview.xml`, beside it.
pub fn own_setup_path(sequence: &Path) -> PathBuf {
    sequence.with_extension(PREVIEW_XML)
}

/// Chooses the sequence's own setup, which holds its edits; else one that the user named; else one
/// that is open or beside it; else one that was opened for an earlier sequence.
pub fn find_setup(sequence: &Path, open: &[Document]) -> SetupSource {
    let search = Search { sequence, open };
    match search.preview() {
        Some(preview) => SetupSource::Preview(preview),
        None => SetupSource::Parts {
            controller: search.part(DocumentKind::Controller),
            database: search.part(DocumentKind::Database),
        },
    }
}

/// A preview setup that the user named, and that the sequence's own took the place of.
pub fn overridden_setup<'a>(sequence: &Path, open: &'a [Document]) -> Option<&'a Path> {
    let own = own_setup_path(sequence);
    if !own.is_file() {
        return None;
    }
    open.iter()
        .filter(|document| document.kind == DocumentKind::Preview && document.rank == Rank::Named)
        .map(|document| document.path.as_path())
        .find(|path| identity_of(path) != identity_of(&own))
}

/// A search for one sequence's setup, among the open documents and in its folder.
struct Search<'a> {
    sequence: &'a Path,
    open: &'a [Document],
}

impl Search<'_> {
    fn preview(&self) -> Option<PathBuf> {
        let own = own_setup_path(self.sequence);
        if self.is_another_file(&own) {
            return Some(own);
        }
        if let Some(named) = self.nearest(DocumentKind::Preview, Rank::Named) {
            return Some(named);
        }
        // Parts that the user named count for more than a preview setup that is merely at hand.
        for kind in [DocumentKind::Controller, DocumentKind::Database] {
            if self.nearest(kind, Rank::Named).is_some() {
                return None;
            }
        }
        if let Some(open) = self.nearest(DocumentKind::Preview, Rank::Open) {
            return Some(open);
        }
        let shared = self.sequence.with_file_name(PREVIEW_XML);
        if self.is_another_file(&shared) {
            return Some(shared);
        }
        self.nearest(DocumentKind::Preview, Rank::Nearby)
    }

    /// The open document of that kind that has the best rank.
    fn part(&self, kind: DocumentKind) -> Option<PathBuf> {
        [Rank::Named, Rank::Open, Rank::Nearby]
            .into_iter()
            .find_map(|rank| self.nearest(kind, rank))
    }

    /// The open document of that kind and rank that shares the most folders with the sequence.
    /// Another sequence's own setup counts only if the user named it.
    fn nearest(&self, kind: DocumentKind, rank: Rank) -> Option<PathBuf> {
        self.open
            .iter()
            .filter(|document| document.kind == kind && document.rank == rank)
            .filter(|document| rank == Rank::Named || !has_owner(&document.path))
            .max_by_key(|document| shared_folders(&document.path, self.sequence))
            .map(|document| document.path.clone())
    }

    /// Whether a file lies at `path`, and is not the sequence itself.
    fn is_another_file(&self, path: &Path) -> bool {
        path != self.sequence && path.is_file()
    }
}

/// Whether `file` is part of the own setup of a sequence that lies beside it.
fn has_owner(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    match name.split_once(".preview.") {
        Some((stem, _)) => file.with_file_name(format!("{stem}.xml")).is_file(),
        None => false,
    }
}

fn shared_folders(first: &Path, second: &Path) -> usize {
    let pairs = first.components().zip(second.components());
    pairs.take_while(|(a, b)| a == b).count()
}
