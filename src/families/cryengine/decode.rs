//! Decodes a clip for a character, whose skeleton names its tracks and whose files give its events.

use super::binding::Search;
use super::character_file::CharacterFile;
use super::files::Files;
use super::name_rules::NameRules;
use super::name_table::compiled_path;
use super::stored_clip::StoredClip;
use super::{character, clip, entries, events};
use crate::anim::{Clip, Skeleton};
use crate::catalog::ClipEntry;
use crate::families::character::Character;
use crate::families::context::Context;
use crate::formats::cryengine::events::EventFile;
use crate::formats::cryengine::keys::Controller;
use crate::storage::ReadError;

/// Decodes a clip for the character that it plays on unless the user picks another.
pub fn decode(context: &Context, entry: &ClipEntry) -> Result<Clip, ReadError> {
    let files = Files::of_library(context);
    let controllers = StoredClip::of_entry(entry).controllers(&files)?;
    let joints = controllers.iter().map(|controller| controller.id).collect();
    let asset = Search::new(context, entry, joints).best();
    let character = asset.map(|asset| character::of_asset(context, &asset));
    make_clip(&files, entry, controllers, character.as_deref())
}

/// Decodes a clip for `character`.
pub fn decode_for(
    context: &Context,
    entry: &ClipEntry,
    character: &Character,
) -> Result<Clip, ReadError> {
    let files = Files::of_library(context);
    let controllers = StoredClip::of_entry(entry).controllers(&files)?;
    make_clip(&files, entry, controllers, Some(character))
}

fn make_clip(
    files: &Files,
    entry: &ClipEntry,
    mut controllers: Vec<Controller>,
    character: Option<&Character>,
) -> Result<Clip, ReadError> {
    let no_skeleton = Skeleton::default();
    let skeleton = match character {
        Some(character) => &character.figure.skeleton,
        None => &no_skeleton,
    };
    let stored = StoredClip::of_entry(entry);
    let header = stored.header(files)?;
    if stored.is_uncompiled() {
        clip::compile(&mut controllers, &header, skeleton);
    }
    let mut clip = clip::clip(controllers, &header, skeleton);

    let model = character.and_then(|character| character.models.first());
    if let Some(source) = entries::owner_of(entry).or(model.map(|model| &model.source))
        && let Ok(file) = CharacterFile::open(files, source)
    {
        add_events(files, entry, &file, &mut clip);
    }
    Ok(clip)
}

fn add_events(files: &Files, entry: &ClipEntry, character: &CharacterFile, clip: &mut Clip) {
    let Some(source) = &NameRules::of(files, character).events else {
        return;
    };
    let Some(path) = (entry.game_path.clone()).or_else(|| character.root.path_of(&entry.source))
    else {
        return;
    };
    match files.parse(source, EventFile::read) {
        Ok(file) => {
            for stored in file.of_clip(&compiled_path(&path)) {
                clip.events.push(events::event(stored, clip.timing));
            }
        }
        Err(error) => clip.notes.push(format!(
            "it has no events, as {} cannot be read: {error}",
            source.file_name()
        )),
    }
}
