//! Chooses the setup that a sequence is replayed with.

use std::path::{Path, PathBuf};

use crate::library::{Document, DocumentKind, Rank, identity_of};

const OWN_SETUP_EXTENSION: &str = "preview.xml";

/// The files that a setup is read from.
#[derive(Debug, Clone, PartialEq)]
pub enum SetupSource {
    /// A preview setup, which leads to all the rest.
    Preview(PathBuf),
    /// With no preview setup, whichever of these there are.
    Parts {
        controller: Option<PathBuf>,
        database: Option<PathBuf>,
    },
}

/// `<stem>.preview.xml`, beside the sequence.
pub fn own_setup_path(sequence: &Path) -> PathBuf {
    sequence.with_extension(OWN_SETUP_EXTENSION)
}

/// Whether `file` is part of the own setup of a sequence that lies beside it.
fn has_owner(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.split_once(".preview.")
        .is_some_and(|(stem, _)| file.with_file_name(format!("{stem}.xml")).is_file())
}

/// The sequence's own setup, which holds its edits; else one that the user named; else one beside it; else one that
/// was opened for an earlier sequence.
pub fn find_setup(sequence: &Path, open: &[Document]) -> SetupSource {
    let nearest = |kind: DocumentKind, rank: Rank| {
        let shared_folders = |path: &Path| {
            path.components()
                .zip(sequence.components())
                .take_while(|(a, b)| a == b)
                .count()
        };
        let candidates = open
            .iter()
            .filter(|document| document.kind == kind && document.rank == rank);
        let free = candidates.filter(|document| rank == Rank::Named || !has_owner(&document.path));
        free.max_by_key(|document| shared_folders(&document.path))
            .map(|document| document.path.clone())
    };
    let beside = |file: PathBuf| (file != sequence && file.is_file()).then_some(file);
    let has_named_parts = nearest(DocumentKind::Controller, Rank::Named).is_some()
        || nearest(DocumentKind::Database, Rank::Named).is_some();

    let mut preview =
        beside(own_setup_path(sequence)).or_else(|| nearest(DocumentKind::Preview, Rank::Named));
    if preview.is_none() && !has_named_parts {
        preview = nearest(DocumentKind::Preview, Rank::Open)
            .or_else(|| beside(sequence.with_file_name(OWN_SETUP_EXTENSION)))
            .or_else(|| nearest(DocumentKind::Preview, Rank::Nearby));
    }
    if let Some(preview) = preview {
        return SetupSource::Preview(preview);
    }
    let part = |kind: DocumentKind| {
        [Rank::Named, Rank::Open, Rank::Nearby]
            .into_iter()
            .find_map(|rank| nearest(kind, rank))
    };
    SetupSource::Parts {
        controller: part(DocumentKind::Controller),
        database: part(DocumentKind::Database),
    }
}

/// A preview setup that the user named, and that the sequence's own took the place of.
pub fn passed_over<'a>(sequence: &Path, open: &'a [Document]) -> Option<&'a Path> {
    let own = own_setup_path(sequence);
    let named = open
        .iter()
        .filter(|document| document.kind == DocumentKind::Preview && document.rank == Rank::Named);
    named
        .map(|document| document.path.as_path())
        .find(|path| own.is_file() && identity_of(path) != identity_of(&own))
}
