//! Finds the open clip that an animation in a database stands for.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use crate::anim::Timing;
use crate::catalog::ClipEntry;
use crate::families::FAMILIES;
use crate::formats::mannequin::database::Animation;
use crate::formats::mannequin::extra;
use crate::formats::xml::Element;
use crate::library::Library;
use crate::storage::{Source, identity_of};

/// This stands for the built-in demo where an archive's path would.
pub const DEMO_ARCHIVE: &str = ":demo";

/// An index of the open clips that can be read.
#[derive(Debug, Default)]
pub struct ClipFinder {
    pub entries: Vec<Arc<ClipEntry>>,
    /// Positions in `entries`, by the clip's key.
    by_key: HashMap<u64, Vec<usize>>,
    /// Positions in `entries`, by the clip's name in lower case.
    by_name: HashMap<String, Vec<usize>>,
    /// The identity of each archive that the sequence names and that is still there, by its path.
    archives: HashMap<String, u64>,
}

/// The clip that an animation stands for.
#[derive(Debug, Clone, Copy)]
pub struct FoundClip {
    /// Its position in `ClipFinder::entries`.
    pub index: usize,
    pub timing: Timing,
}

impl ClipFinder {
    /// Indexes the library. `archives` are the paths that the sequence's animations name.
    pub fn new<'a>(library: &Library, archives: impl Iterator<Item = &'a str>) -> Self {
        let mut finder = Self::default();
        for entry in library.clips().filter(|entry| entry.timing.is_ok()) {
            let index = finder.entries.len();
            if let Some(key) = entry.key {
                finder.by_key.entry(key).or_default().push(index);
            }
            let name = library.name(entry).to_lowercase();
            finder.by_name.entry(name).or_default().push(index);
            finder.entries.push(entry.clone());
        }
        let distinct_archives: HashSet<&str> = archives.collect();
        for archive in distinct_archives {
            let path = Path::new(archive);
            if path.is_file() {
                finder.archives.insert(archive.into(), identity_of(path));
            }
        }
        finder
    }

    /// Finds the clip for an animation.
    ///
    /// An animation that names its archive is only ever found in that file, as an original and its
    /// mod share every key. Another archive stands in only once the file is gone.
    pub fn find(&self, animation: &Animation) -> Option<FoundClip> {
        let candidates = self.candidates(animation)?.iter().copied();
        let source = |index: usize| &self.entries[index].source;
        // `false` sorts first, so each of these takes the first good match, or else the first.
        let index = match self.archives.get(&animation.archive) {
            Some(identity) => candidates
                .filter(|index| source(*index).file_identity() == *identity)
                .min_by_key(|index| source(*index).member_path() != animation.member)?,
            None => candidates
                .min_by_key(|index| !could_have_moved(source(*index), &animation.archive))?,
        };
        let timing = *self.entries[index].timing.as_ref().ok()?;
        Some(FoundClip { index, timing })
    }

    /// The clips with the animation's key; else with its name; else with its name as a key.
    fn candidates(&self, animation: &Animation) -> Option<&Vec<usize>> {
        if let Some(key) = animation.key
            && let Some(clips) = self.by_key.get(&key)
        {
            return Some(clips);
        }
        let name = &animation.name;
        if let Some(clips) = self.by_name.get(&name.to_lowercase()) {
            return Some(clips);
        }
        if let Ok(key) = u64::from_str_radix(name.trim_start_matches('_'), 16)
            && let Some(clips) = self.by_key.get(&key)
        {
            return Some(clips);
        }
        FAMILIES
            .iter()
            .filter_map(|family| family.key_of_clip_name(name))
            .find_map(|key| self.by_key.get(&key))
    }
}

/// Whether the file of `source` could be the one that was at `archive`.
fn could_have_moved(source: &Source, archive: &str) -> bool {
    match source.file() {
        Some(file) => file.path.file_name() == Path::new(archive).file_name(),
        None => archive == DEMO_ARCHIVE,
    }
}

/// The whole path of the file that holds `source`. A sequence in memory holds only such paths.
pub fn whole_path(source: &Source) -> Option<String> {
    let path = &source.file()?.path;
    let whole = std::path::absolute(path).ok()?;
    Some(whole.to_string_lossy().into_owned())
}

/// Notes on an animation which clip it stands for, so that it is found again without a dictionary.
pub fn record_clip(animation: &mut Element, entry: &ClipEntry) {
    if let Some(key) = entry.key_text() {
        animation.set(extra::KEY, key);
    }
    let archive = whole_path(&entry.source).unwrap_or_else(|| DEMO_ARCHIVE.into());
    animation.set(extra::ARCHIVE, archive);

    let member = entry.source.member_path();
    if member.is_empty() {
        animation.unset(extra::MEMBER);
    } else {
        animation.set(extra::MEMBER, member);
    }
}
