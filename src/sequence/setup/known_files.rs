//! Remembers what a sequence's files held, so that a save can tell which ones it may replace without asking.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::formats::mannequin::numbers;
use crate::formats::xml::Element;
use crate::library::{Source, hash_of, identity_of};
use crate::problem::Problem;

/// A file that a save would replace, and that must be asked about first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// It was not read with the sequence.
    Unrelated,
    /// What it holds was not understood, and so would be lost.
    Unreadable,
    ChangedOnDisk,
    /// It was read with the sequence, but this release of Ganiview did not write it.
    NotOurs,
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unrelated => "is no part of this sequence",
            Self::Unreadable => "could not be read, so all that is in it would be lost",
            Self::ChangedOnDisk => "has changed on disk since it was read",
            Self::NotOurs => "was not written by this release of Ganiview",
        })
    }
}

/// The files that were read or written for a sequence, by their identity.
#[derive(Debug, Clone, Default)]
pub struct KnownFiles {
    /// The hash of what each held; none if it could not be understood.
    contents: HashMap<u64, Option<u64>>,
}

impl KnownFiles {
    /// Reads an XML file, and remembers it. Its doubtful numbers are added to `problems`.
    pub fn read(&mut self, path: &Path, problems: &mut Vec<Problem>) -> Result<Element, Problem> {
        self.contents.insert(identity_of(path), None);
        let bytes = Source::disk(path)
            .and_then(|source| source.read())
            .map_err(|error| Problem::error(path.display(), error))?;
        let root = Element::parse(&bytes).map_err(|error| Problem::error(path.display(), error))?;
        self.remember(path, &bytes);
        problems.extend(
            numbers::misread(&root).map(|message| Problem::warning(path.display(), message)),
        );
        Ok(root)
    }

    pub fn remember(&mut self, path: &Path, bytes: &[u8]) {
        self.contents
            .insert(identity_of(path), Some(hash_of(bytes)));
    }

    /// Why writing `bytes` at `path` would lose something, if it would. `is_ours` says whether Ganiview wrote the
    /// files that were read.
    pub fn conflict(&self, path: &Path, bytes: &[u8], is_ours: bool) -> Option<Conflict> {
        if !path.exists() {
            return None;
        }
        let on_disk = Source::disk(path).and_then(|source| source.read()).ok();
        let on_disk = on_disk.as_ref().map(|bytes| bytes.as_slice());
        let cause = match self.contents.get(&identity_of(path)) {
            _ if on_disk == Some(bytes) => return None,
            None => Cause::Unrelated,
            Some(None) => Cause::Unreadable,
            Some(as_read) if *as_read != on_disk.map(hash_of) => Cause::ChangedOnDisk,
            Some(_) if is_ours => return None,
            Some(_) => Cause::NotOurs,
        };
        Some(Conflict {
            path: path.into(),
            cause,
        })
    }
}
