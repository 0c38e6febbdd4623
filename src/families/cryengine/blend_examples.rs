//! Finds the clips and the other blend spaces that a blend space names.

use std::sync::Arc;

use super::asset_root::Folder;
use super::blend_entries::{Part, read_part};
use super::character_file::CharacterFile;
use super::entries;
use super::files::Files;
use super::name_table::NameTable;
use super::nearby::{characters_near, clip_near};
use super::stored_clip::StoredClip;
use super::tags;
use crate::catalog::ClipEntry;
use crate::families::context::Context;
use crate::storage::{ReadError, Source};

/// Where one blend space looks for what it names.
pub struct ExampleFinder<'a> {
    files: &'a Files<'a>,
    /// The blend space's own file.
    source: Arc<Source>,
    /// The character whose table has the names. Without one, a name is the stem of a file.
    character: Option<Arc<CharacterFile>>,
}

impl<'a> ExampleFinder<'a> {
    /// A blend space that was opened by itself takes the names of a character that lists it.
    pub fn of_entry(files: &'a Files<'a>, context: &Context, entry: &ClipEntry) -> Self {
        let character = match entries::owner_of(entry) {
            Some(owner) => CharacterFile::open(files, owner).ok(),
            None => character_that_lists(files, context, entry),
        };
        Self {
            files,
            source: entry.source.clone(),
            character,
        }
    }

    /// Reads the blend space at `path`, which this one combines with others.
    pub fn part(&self, path: &str) -> Result<Part, ReadError> {
        let root = match &self.character {
            Some(character) => character.root.clone(),
            None => Folder::asset_root(self.files, &self.source, &[path]),
        };
        read_part(self.files, &root, path, &self.source)
    }

    /// Describes the clip of that name.
    pub fn example(&self, name: &str) -> Result<ClipEntry, ReadError> {
        let Some(character) = &self.character else {
            return self.example_by_stem(name);
        };
        let table = NameTable::of(self.files, character);
        match table.find(name) {
            Some(animation) if animation.is_blend_space() => Err(ReadError::explained(format!(
                "its example {name} is a blend space, and an example has to be a clip"
            ))),
            Some(animation) => Ok(entries::listed(self.files, animation, character, &table)),
            None => Err(ReadError::explained(format!(
                "its example {name} is not among the clips of {}. Add that clip to the project",
                character.source.file_name()
            ))),
        }
    }

    fn example_by_stem(&self, name: &str) -> Result<ClipEntry, ReadError> {
        match clip_near(self.files, &self.source, name) {
            Some(source) => Ok(entries::entry(
                self.files,
                &StoredClip::of_file(source),
                name,
            )),
            None => Err(ReadError::explained(format!(
                "its example {name} is missing. Open its character's .cdf, within its project"
            ))),
        }
    }
}

fn character_that_lists(
    files: &Files,
    context: &Context,
    entry: &ClipEntry,
) -> Option<Arc<CharacterFile>> {
    let stored = StoredClip::of_entry(entry);
    let nearby = characters_near(files, context.catalog, &entry.source);
    let assets = context.catalog.assets().named().chain(nearby.all());
    assets
        .filter(|asset| asset.format == tags::CHARACTER)
        .filter_map(|asset| CharacterFile::open(files, &asset.source).ok())
        .find(|character| NameTable::of(files, character).lists(&stored))
}
