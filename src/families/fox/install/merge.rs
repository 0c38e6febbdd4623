//! Works out which files a game really has, from the listings of its containers.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::listing::{ListedEntry, ListedFile, Listing};
use crate::catalog::Names;
use crate::problem::Problem;
use crate::storage::{Member, Source, extend_digest};

/// Where a file is among the listings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Address {
    pub container: usize,
    pub entry: usize,
    pub file: usize,
}

/// A file of the game.
#[derive(Debug)]
pub struct MergedFile {
    /// Where its first copy is listed.
    pub address: Address,
    pub source: Arc<Source>,
    /// The other packages that hold a copy.
    pub also_in: Vec<Arc<Source>>,
    /// Where each of those copies is listed.
    pub copies: Vec<Address>,
}

/// The files of the containers that have been added so far, in the order of their packages.
#[derive(Default)]
pub struct Merged {
    pub files: Vec<MergedFile>,
    pub problems: Vec<Problem>,
    /// The keys of the entries that have been met, which override any later ones.
    keys: HashSet<u64>,
    /// The position of each file, by its path and size.
    positions: HashMap<u64, usize>,
}

impl Merged {
    /// Adds a container that the earlier ones override. `position` is its place among them.
    ///
    /// A patch replaces a whole package, so the members of the older one are gone.
    pub fn add(
        &mut self,
        position: usize,
        container: &Arc<Source>,
        listing: &Listing,
        names: &Names,
    ) {
        for cause in &listing.damage {
            self.problems.push(Problem::error(container, cause));
        }
        for (entry_position, entry) in listing.entries.iter().enumerate() {
            let is_overridden = !self.keys.insert(entry.key);
            if is_overridden || (entry.files.is_empty() && entry.damage.is_empty()) {
                continue;
            }
            let address = Address {
                container: position,
                entry: entry_position,
                file: 0,
            };
            self.add_entry(address, &entry.source(container), entry, names);
        }
    }

    fn add_entry(
        &mut self,
        first: Address,
        source: &Arc<Source>,
        entry: &ListedEntry,
        names: &Names,
    ) {
        for cause in &entry.damage {
            self.problems.push(Problem::error(source, cause));
        }
        for (position, file) in entry.files.iter().enumerate() {
            let address = Address {
                file: position,
                ..first
            };
            match &file.range {
                Some(range) => {
                    let member = Member::plain(file.path.resolved(names), range.clone());
                    self.add_member(address, source, member, file);
                }
                None => self.push(address, source.clone()),
            }
        }
    }

    /// A package carries all that its scene needs, so one file is in many. Those of one path and
    /// size count as one. The same path with another size is another version, and both are kept.
    fn add_member(
        &mut self,
        address: Address,
        package: &Arc<Source>,
        member: Member,
        file: &ListedFile,
    ) {
        if let Some(path_digest) = file.path.digest_in_game() {
            let identity = extend_digest(path_digest, member.length.to_le_bytes());
            match self.positions.entry(identity) {
                Entry::Occupied(position) => {
                    if let Some(first) = self.files.get_mut(*position.get()) {
                        first.also_in.push(package.clone());
                        first.copies.push(address);
                    }
                    return;
                }
                Entry::Vacant(position) => position.insert(self.files.len()),
            };
        }
        self.push(address, package.member(member));
    }

    fn push(&mut self, address: Address, source: Arc<Source>) {
        self.files.push(MergedFile {
            address,
            source,
            also_in: Vec::new(),
            copies: Vec::new(),
        });
    }
}
