//! Finds out what is in a container, reading only the start of each package.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::container::{Container, has_extension};
use super::contents::{Contents, ReadFailure};
use crate::catalog::BoneLayout;
use crate::families::fox::names::StoredPath;
use crate::families::fox::stored_clip::file_range;
use crate::formats::fox::{fpk, wesys};
use crate::progress::Progress;
use crate::storage::{Member, RangeReader, ReadError, Source};

/// The files that are listed, wherever they are.
const LISTED_EXTENSIONS: [&str; 8] = ["mtar", "gani", "frig", "fmdl", "frdv", "ask", "skl", "mog"];
/// The packages that are looked into. An `.fpkd` holds none of those files.
const PACKAGE_EXTENSIONS: [&str; 1] = ["fpk"];

/// Listing stops at this many members in one container, whose rows could all name one package.
const MOST_MEMBERS: usize = 4_000_000;

/// All that is known of one container. It is what the index file stores.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    pub entries: Vec<ListedEntry>,
    /// Why some entries could not even be named.
    pub damage: Vec<String>,
    /// The bone layouts that the files refer to, by digest.
    pub layouts: HashMap<u64, Arc<BoneLayout>>,
    /// Whether the listing holds a transient failure, and so must not be stored.
    #[serde(skip)]
    pub is_unreliable: bool,
}

/// A package, or a file that stands in the container by itself.
#[derive(Debug, Serialize, Deserialize)]
pub struct ListedEntry {
    pub key: u64,
    pub member: Member,
    /// The length of the package inside, if the entry is a WESYS wrapper round one.
    pub unwrapped_length: Option<u64>,
    pub files: Vec<ListedFile>,
    /// Why the package, or some of its members, cannot be read.
    pub damage: Vec<String>,
}

/// A clip archive, a model or one of their companions.
#[derive(Debug, Serialize, Deserialize)]
pub struct ListedFile {
    pub path: StoredPath,
    /// Where it lies in its package. A file that is an entry by itself has no such range.
    pub range: Option<Range<u64>>,
    /// What it holds, once it has been read.
    pub contents: Option<Contents>,
}

impl ListedEntry {
    /// Returns the address of the entry's content.
    pub fn source(&self, container: &Arc<Source>) -> Arc<Source> {
        let source = container.member(self.member.clone());
        match self.unwrapped_length {
            Some(length) => source.unwrapped(length),
            None => source,
        }
    }
}

impl Listing {
    /// Lists a container on every core. After a cancel the listing is incomplete and unreliable.
    pub fn read(
        source: &Arc<Source>,
        file: &RangeReader,
        container: &Container,
        progress: &Progress,
    ) -> Self {
        let extensions = [&PACKAGE_EXTENSIONS[..], &LISTED_EXTENSIONS].concat();
        let rows = container.rows_with_extension(&extensions);
        let member_count = AtomicUsize::new(0);
        let is_over_limit = || member_count.load(Ordering::Relaxed) > MOST_MEMBERS;
        let read_row = |row: &usize| {
            if progress.is_cancelled() || is_over_limit() {
                return None;
            }
            progress.advance();
            Some(list_entry(source, file, container, *row, &member_count))
        };
        let outcomes: Vec<_> = rows.par_iter().filter_map(read_row).collect();

        let mut listing = Self {
            is_unreliable: progress.is_cancelled(),
            ..Self::default()
        };
        if is_over_limit() {
            let cause = format!("only the first {MOST_MEMBERS} files of its packages are listed");
            listing.damage.push(cause);
        }
        for EntryOutcome { entry, failure } in outcomes {
            let mut entry = entry;
            if let Some(failure) = failure {
                listing.is_unreliable |= failure.is_transient;
                match &mut entry {
                    Some(entry) => entry.damage.push(failure.message),
                    None => listing.damage.push(failure.message),
                }
            }
            listing.entries.extend(entry);
        }
        listing
    }
}

/// A package that cannot be read is still an entry, since it still overrides older ones.
struct EntryOutcome {
    entry: Option<ListedEntry>,
    failure: Option<ReadFailure>,
}

fn list_entry(
    source: &Arc<Source>,
    file: &RangeReader,
    container: &Container,
    row: usize,
    member_count: &AtomicUsize,
) -> EntryOutcome {
    let entry = match container.entry(file, row) {
        Ok(entry) => entry,
        Err(error) => {
            return EntryOutcome {
                entry: None,
                failure: Some(error.into()),
            };
        }
    };
    let mut listed = ListedEntry {
        key: entry.key,
        member: entry.member,
        unwrapped_length: None,
        files: Vec::new(),
        damage: Vec::new(),
    };
    let mut failure = None;
    if has_extension(&listed.member.path, &PACKAGE_EXTENSIONS) {
        failure = list_package(source, &mut listed, member_count)
            .err()
            .map(ReadFailure::from);
    } else if has_extension(&listed.member.path, &LISTED_EXTENSIONS) {
        listed.files.push(ListedFile {
            path: StoredPath::plain(listed.member.path.clone()),
            range: None,
            contents: None,
        });
    }
    EntryOutcome {
        entry: Some(listed),
        failure,
    }
}

/// What the start of a package's entry turns out to be.
enum PackageStart {
    Members(Vec<fpk::Member>),
    Wrapper { length: usize },
}

fn read_package_start(source: &Source) -> Result<PackageStart, ReadError> {
    source.parse_start(|data| {
        if wesys::recognises(data) {
            let length = wesys::inflated_length(data)?;
            return Ok(PackageStart::Wrapper { length });
        }
        fpk::read_start(data, source.length() as usize).map(PackageStart::Members)
    })
}

fn list_package(
    container: &Arc<Source>,
    entry: &mut ListedEntry,
    member_count: &AtomicUsize,
) -> Result<(), ReadError> {
    let mut start = read_package_start(&entry.source(container))?;
    if let PackageStart::Wrapper { length } = start {
        entry.unwrapped_length = Some(length as u64);
        start = read_package_start(&entry.source(container))?;
    }
    let PackageStart::Members(members) = start else {
        return Err(ReadError::explained("it is wrapped twice over"));
    };
    member_count.fetch_add(members.len(), Ordering::Relaxed);
    for member in members {
        if !has_extension(&member.path, &LISTED_EXTENSIONS) {
            continue;
        }
        match &member.extent {
            Ok(extent) => entry.files.push(ListedFile {
                range: Some(file_range(extent)),
                path: StoredPath::of_member(member),
                contents: None,
            }),
            Err(error) => entry.damage.push(format!("{}: {error}", member.path)),
        }
    }
    Ok(())
}
