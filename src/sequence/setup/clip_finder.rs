//! Finds the open clip that an animation in a database stands for.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::files::SetupFiles;
use super::project::Project;
use crate::anim::Timing;
use crate::anim::blend_space::BlendSpace;
use crate::cache::Memo;
use crate::catalog::{ArchiveId, Asset, ClipEntry};
use crate::families::FAMILIES;
use crate::formats::mannequin::database::Animation;
use crate::formats::mannequin::extra;
use crate::formats::mannequin::preview::Preview;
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
    /// Whether any of `entries` has only its key for a name.
    pub has_unnamed_clips: bool,
    /// The identity of each archive that the sequence names and that is still there, by its path.
    archives: HashMap<String, u64>,
    /// For each character of the setup, its own model if that is open.
    models: Vec<Option<OpenModel>>,
    /// The open models and skeletons in the files that the sequence was saved with.
    pub saved_models: Vec<Arc<Asset>>,
    project: Arc<Project>,
    /// It reads blend spaces as a replay comes to them. It is only kept if it has any.
    library: Option<Library>,
    /// The blend spaces that have been asked for, by their position in `entries`.
    blend_spaces: Memo<usize, Option<Arc<BlendSpace>>>,
}

/// The model of a character, with the table of names that comes with it.
#[derive(Debug)]
struct OpenModel {
    asset: Arc<Asset>,
    /// The archive of the table's clips. A model that plays nothing has none.
    table: Option<ArchiveId>,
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
            finder.has_unnamed_clips = finder.has_unnamed_clips || !library.is_named(entry);
            finder.entries.push(entry.clone());
        }
        if finder.entries.iter().any(|entry| entry.is_blend_space) {
            finder.library = Some(library.clone());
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

    /// Looks up the model of each character that the preview setup in `files` has.
    pub fn add_characters(
        &mut self,
        library: &Library,
        files: &SetupFiles,
        project: &Arc<Project>,
    ) {
        self.project = project.clone();
        for entry in Preview::entries(&files.preview) {
            let source = project.model(&entry.model);
            self.models
                .push(source.and_then(|source| OpenModel::of(source, library)));
        }
    }

    /// Looks up the open models and skeletons in the files at `paths`. A game's container is passed
    /// over, as its path does not tell which of its many models was meant.
    pub fn add_saved_models<'a>(
        &mut self,
        library: &Library,
        paths: impl Iterator<Item = &'a str>,
    ) {
        for path in paths {
            let file = identity_of(Path::new(path));
            for asset in library.assets() {
                if asset.source.file_identity() == file
                    && asset.can_be_shown()
                    && library.catalog().install_of(&asset.source).is_none()
                {
                    self.saved_models.push(asset.clone());
                }
            }
        }
    }

    /// The own model of the character at that position in the setup, if it is open.
    pub fn model_of(&self, character: usize) -> Option<&Arc<Asset>> {
        Some(&self.models.get(character)?.as_ref()?.asset)
    }

    /// Finds the clip that an animation stands for on a character: the one in its table, or else
    /// the project's file of that stem. A character with no model takes any open clip of the name.
    pub fn find_for(&self, character: usize, animation: &Animation) -> Option<FoundClip> {
        let own = self.in_table(character, &animation.name);
        if !animation.archive.is_empty() {
            return self.find(animation).or(own);
        }
        let in_project = own.or_else(|| self.in_file_of_its_name(&animation.name));
        if in_project.is_some() || self.model_of(character).is_some() {
            return in_project;
        }
        self.find(animation)
    }

    /// The clip that a saved animation may be tied to. There is none for a name that a character's
    /// table has: the table finds it again, and it may mean another clip to the next character.
    pub fn find_to_pin(&self, animation: &Animation) -> Option<FoundClip> {
        if !animation.archive.is_empty() || self.models.is_empty() {
            return self.find(animation);
        }
        let mut found = None;
        for character in 0..self.models.len() {
            if self.in_table(character, &animation.name).is_some() {
                return None;
            }
            found = found.or_else(|| self.find_for(character, animation));
        }
        found
    }

    /// The blend space at that position in `entries`, if it is one and can be read.
    pub fn blend_space(&self, index: usize) -> Option<Arc<BlendSpace>> {
        let entry = self.entries.get(index)?;
        if !entry.is_blend_space {
            return None;
        }
        let read = || self.library.as_ref()?.blend_space(entry).ok();
        self.blend_spaces.get(index, read)
    }

    /// The clip of that name in the character's own table.
    pub fn in_table(&self, character: usize, name: &str) -> Option<FoundClip> {
        let table = self.models.get(character)?.as_ref()?.table?;
        self.first_named(name, |entry| entry.id.archive == table)
    }

    fn in_file_of_its_name(&self, name: &str) -> Option<FoundClip> {
        self.first_named(name, |entry| {
            entry.source.stem().eq_ignore_ascii_case(name) && self.project.holds(&entry.source)
        })
    }

    fn first_named(&self, name: &str, suits: impl Fn(&ClipEntry) -> bool) -> Option<FoundClip> {
        let mut named = self.by_name.get(&name.to_lowercase())?.iter().copied();
        self.found_at(named.find(|index| suits(&self.entries[*index]))?)
    }

    fn found_at(&self, index: usize) -> Option<FoundClip> {
        let timing = *self.entries[index].timing.as_ref().ok()?;
        Some(FoundClip { index, timing })
    }

    /// Finds the clip for an animation, whichever character plays it.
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
        self.found_at(index)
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

impl OpenModel {
    fn of(source: &Source, library: &Library) -> Option<Self> {
        let mut namesakes = library.catalog().assets().with_stem(source.stem());
        let asset = namesakes.find(|asset| asset.source.identity() == source.identity())?;
        Some(Self {
            asset: asset.clone(),
            table: library.name_table(asset),
        })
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
