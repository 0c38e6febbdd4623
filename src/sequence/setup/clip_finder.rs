//! Finds the open clip that an animation in a database stands for.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use crate::anim::Timing;
use crate::formats::fox::hash::KeyScheme;
use crate::formats::mannequin::database::Animation;
use crate::formats::mannequin::extra;
use crate::formats::xml::Element;
use crate::library::{ClipEntry, Library, Source, identity_of};

/// Stands for the built-in demo where an archive's path would.
pub const DEMO_ARCHIVE: &str = ":demo";

#[derive(Debug, Default)]
pub struct ClipFinder {
    pub entries: Vec<Arc<ClipEntry>>,
    by_key: HashMap<u64, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
    /// The identity of each file that the sequence names, by its path, if the file is still there.
    files: HashMap<String, u64>,
}

impl ClipFinder {
    /// `archives` are the paths that the sequence's animations name.
    pub fn new<'a>(library: &Library, archives: impl Iterator<Item = &'a str>) -> Self {
        let mut catalog = Self::default();
        for (index, entry) in library
            .clips()
            .filter(|entry| entry.timing.is_ok())
            .enumerate()
        {
            if let Some(key) = entry.key {
                catalog.by_key.entry(key).or_default().push(index);
            }
            catalog
                .by_name
                .entry(library.name(entry).to_lowercase())
                .or_default()
                .push(index);
            catalog.entries.push(entry.clone());
        }
        for archive in archives.collect::<HashSet<_>>() {
            if Path::new(archive).is_file() {
                catalog
                    .files
                    .insert(archive.into(), identity_of(Path::new(archive)));
            }
        }
        catalog
    }

    /// The clip's position in `entries`, and its timing.
    ///
    /// An animation that names its archive is only ever found in that file, as an original and its mod share every
    /// key. Another archive stands in only once the file is gone.
    pub fn find(&self, animation: &Animation) -> Option<(usize, Timing)> {
        let namesakes = self
            .namesakes(animation)?
            .iter()
            .filter_map(|index| Some((*index, self.entries.get(*index)?)));
        let (index, entry) = match self.files.get(&animation.archive) {
            Some(file) => namesakes
                .filter(|(_, entry)| entry.source.file_identity() == *file)
                .min_by_key(|(_, entry)| entry.source.member_path() != animation.member)?,
            None => {
                namesakes.min_by_key(|(_, entry)| !could_have_moved(entry, &animation.archive))?
            }
        };
        Some((index, *entry.timing.as_ref().ok()?))
    }

    /// The clips with the animation's key; else with its name; else with its name as a key.
    fn namesakes(&self, animation: &Animation) -> Option<&Vec<usize>> {
        let name = &animation.name;
        let keyed = |key: Option<u64>| self.by_key.get(&key?);
        keyed(animation.key)
            .or_else(|| self.by_name.get(&name.to_lowercase()))
            .or_else(|| keyed(u64::from_str_radix(name.trim_start_matches('_'), 16).ok()))
            .or_else(|| keyed(Some(KeyScheme::Pes.key(name))))
    }
}

/// Whether the clip's file could be the one that was at `archive`.
fn could_have_moved(entry: &ClipEntry, archive: &str) -> bool {
    match entry.source.file() {
        Some((path, _)) => path.file_name() == Path::new(archive).file_name(),
        None => archive == DEMO_ARCHIVE,
    }
}

/// The whole path of the file that holds `source`. A sequence in memory holds only such paths.
pub fn whole_path(source: &Source) -> Option<String> {
    let path = std::path::absolute(source.file()?.0).ok()?;
    Some(path.to_string_lossy().into_owned())
}

/// Notes on an animation which clip it stands for, so that it is found again without a dictionary.
pub fn record_clip(animation: &mut Element, entry: &ClipEntry) {
    if let Some(key) = entry.key_text() {
        animation.set(extra::KEY, key);
    }
    animation.set(
        extra::ARCHIVE,
        whole_path(&entry.source).unwrap_or_else(|| DEMO_ARCHIVE.into()),
    );
    match entry.source.member_path() {
        member if member.is_empty() => animation.unset(extra::MEMBER),
        member => animation.set(extra::MEMBER, member),
    }
}
