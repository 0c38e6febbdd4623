//! Remembers what a sequence's files held, so that a save can tell which ones it may replace
//! without asking.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::formats::mannequin::numbers;
use crate::formats::xml::Element;
use crate::problem::Problem;
use crate::storage::{digest, identity_of, read_file};

/// A file that a save would replace, and that must be asked about first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    pub path: PathBuf,
    pub cause: Cause,
}

/// Why a file may not be replaced without asking. Its text completes a sentence that starts with
/// the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// It was not read with the sequence.
    Unrelated,
    /// What it holds was not understood, and so would be left out.
    Unreadable,
    ChangedOnDisk,
    /// It was read with the sequence, but a person or another program wrote it.
    NotOurs,
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unrelated => "is no part of this sequence",
            Self::Unreadable => "could not be read, so the sequence would be saved without it",
            Self::ChangedOnDisk => "has changed on disk since it was read",
            Self::NotOurs => "was made by hand or by another program, and saving would rewrite it",
        })
    }
}

/// What a file held when it was last read or written.
#[derive(Debug, Clone, Copy)]
enum Content {
    Unreadable,
    Hash(u64),
}

/// The files that were read or written for a sequence.
#[derive(Debug, Clone, Default)]
pub struct KnownFiles {
    by_identity: HashMap<u64, Content>,
}

impl KnownFiles {
    /// Reads an XML file, and remembers it. Its doubtful numbers are added to `problems`.
    pub fn read(&mut self, path: &Path, problems: &mut Vec<Problem>) -> Result<Element, Problem> {
        self.by_identity
            .insert(identity_of(path), Content::Unreadable);
        let bytes = read_file(path).map_err(|error| Problem::error(path.display(), error))?;
        let root = Element::parse(&bytes).map_err(|error| Problem::error(path.display(), error))?;
        self.remember(path, &bytes);
        if let Some(message) = numbers::misread(&root) {
            problems.push(Problem::warning(path.display(), message));
        }
        Ok(root)
    }

    /// Notes that the file at `path` now holds `bytes`.
    pub fn remember(&mut self, path: &Path, bytes: &[u8]) {
        self.by_identity
            .insert(identity_of(path), Content::Hash(digest(bytes)));
    }

    /// Why writing `bytes` at `path` would lose something, if it would. `is_ours` says whether
    /// Ganiview wrote the files that were read.
    pub fn conflict(&self, path: &Path, bytes: &[u8], is_ours: bool) -> Option<Conflict> {
        if read_file(path).is_ok_and(|on_disk| *on_disk == *bytes) {
            return None;
        }
        self.loss(path, is_ours)
    }

    /// Why doing without the file at `path` would lose something, if it would.
    pub fn loss(&self, path: &Path, is_ours: bool) -> Option<Conflict> {
        if !path.exists() {
            return None;
        }
        let on_disk = read_file(path).ok().as_deref().map(digest);
        let cause = match self.by_identity.get(&identity_of(path)) {
            None => Cause::Unrelated,
            Some(Content::Unreadable) => Cause::Unreadable,
            Some(Content::Hash(hash)) if on_disk != Some(*hash) => Cause::ChangedOnDisk,
            Some(Content::Hash(_)) if is_ours => return None,
            Some(Content::Hash(_)) => Cause::NotOurs,
        };
        Some(Conflict {
            path: path.into(),
            cause,
        })
    }
}
