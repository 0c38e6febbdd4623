//! Makes the catalog's entries for clips, and reads from an entry where it came from.

use std::sync::Arc;

use super::character_file::CharacterFile;
use super::files::Files;
use super::name_table::{Animation, NameTable};
use super::stored_clip::StoredClip;
use super::{blend_entries, clip, tags};
use crate::catalog::{Archive, ClipEntry, Rank};
use crate::storage::Source;

/// Describes a clip that is called `name`.
pub fn entry(files: &Files, stored: &StoredClip, name: &str) -> ClipEntry {
    let format = match stored.record {
        Some(_) => tags::DATABASE_CLIP,
        None => tags::CLIP,
    };
    let header = stored.header(files);
    let mut entry = ClipEntry::new(&stored.source, format, header.as_ref().map(clip::timing));
    entry.own_name = Some(name.into());
    entry.number = stored.record;
    entry.is_additive = header.is_ok_and(|header| header.is_additive);
    entry.sidecars.extend(stored.settings(files));
    entry
}

/// Makes the archive of the animations that `character` has names for.
pub fn archive(files: &Files, character: &CharacterFile, table: &NameTable, rank: Rank) -> Archive {
    let animations = table.animations.iter();
    let described: Vec<ClipEntry> = animations
        .map(|animation| listed(files, animation, character, table))
        .collect();
    let clip_named = |name: &str| described.get(table.position_of(name)?);
    let mut entries = described.clone();
    for entry in entries.iter_mut().filter(|entry| entry.is_blend_space) {
        blend_entries::add_examples(files, &character.root, entry, clip_named);
    }
    // The first clip is the one that plays on opening, so it should be a plain one.
    entries.sort_by_key(|entry| (entry.is_aim_pose, entry.is_blend_space));
    Archive::listed_by(&character.source, rank, entries)
}

/// Describes one of the animations that `character` has names for.
pub fn listed(
    files: &Files,
    animation: &Animation,
    character: &CharacterFile,
    table: &NameTable,
) -> ClipEntry {
    let mut entry = if animation.is_blend_space() {
        blend_entries::entry(files, &animation.stored.source, &animation.name)
    } else {
        entry(files, &animation.stored, &animation.name)
    };
    tie_to_character(&mut entry, animation, character, table);
    entry
}

/// Adds what the character says of the animation, and the files that say it.
fn tie_to_character(
    entry: &mut ClipEntry,
    animation: &Animation,
    character: &CharacterFile,
    table: &NameTable,
) {
    entry.game_path = Some(animation.path.clone());
    entry.is_aim_pose = table.is_aim_pose(&animation.name);
    entry.sidecars.insert(0, character.source.clone());
    entry.sidecars.extend(character.model.clone());
    entry.sidecars.extend(table.rules.events.clone());
    entry.sidecars.extend_from_slice(&table.rules.sources);
}

/// Returns the file of the character that lists `entry`. A clip that was opened alone has none.
pub fn owner_of(entry: &ClipEntry) -> Option<&Arc<Source>> {
    let first = entry.sidecars.first();
    first.filter(|source| source.extension() != "animsettings")
}
