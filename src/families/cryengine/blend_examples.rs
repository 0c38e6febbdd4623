//! Finds the clips and the other blend spaces that a blend space names.

use std::collections::HashMap;
use std::sync::Arc;

use super::asset_root::Folder;
use super::blend_entries::{Part, read_part};
use super::character_file::CharacterFile;
use super::entries;
use super::files::{Files, Location};
use super::name_table::NameTable;
use super::nearby::characters_near;
use super::stored_clip::StoredClip;
use super::tags;
use crate::catalog::ClipEntry;
use crate::families::context::Context;
use crate::formats::cryengine::path;
use crate::storage::{ANY_DEPTH, ReadError, Source};

/// Where one blend space looks for what it names.
pub struct ExampleFinder<'a> {
    files: &'a Files<'a>,
    root: Folder,
    /// The character whose table has the names. Without one, a name is the stem of a file.
    character: Option<Arc<CharacterFile>>,
}

/// The clip files under an asset root, by their stems in lower case.
struct ClipsByStem(HashMap<String, Location>);

impl<'a> ExampleFinder<'a> {
    /// A blend space that was opened by itself takes the names of a character that lists it.
    pub fn of_entry(files: &'a Files<'a>, context: &Context, entry: &ClipEntry) -> Self {
        let character = match entries::owner_of(entry) {
            Some(owner) => CharacterFile::open(files, owner).ok(),
            None => character_that_lists(files, context, entry),
        };
        let root = match &character {
            Some(character) => character.root.clone(),
            None => Folder::asset_root(files, &entry.source, &[]),
        };
        Self {
            files,
            root,
            character,
        }
    }

    /// Reads the blend space at `path`, which `combination` lists.
    pub fn part(&self, path: &str, combination: &Source) -> Result<Part, ReadError> {
        read_part(self.files, &self.root, path, combination)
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
        let clips = self.files.remember(self.root.key(), || {
            let mut by_stem = HashMap::new();
            for (path, file) in self.root.files_in(self.files, "", ANY_DEPTH) {
                if matches!(path::extension(&path), "caf" | "i_caf") {
                    let stem = path::stem(&path).to_string();
                    by_stem.entry(stem).or_insert(file.location);
                }
            }
            ClipsByStem(by_stem)
        });
        let location = clips.0.get(&name.to_ascii_lowercase());
        match location.and_then(Location::source) {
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
