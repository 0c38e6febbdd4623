//! Makes a SnakeBite mod of edited archives.
//!
//! A new mod has packages that hold only those archives, which SnakeBite lays over the game's. An
//! archive that was opened from a mod gives that whole mod again, so that the rest is not lost.

use std::sync::Arc;

use super::home::{GamePackage, Home};
use super::place::{Place, places_of};
use super::repack::position_of;
use super::request::SaveRequest;
use crate::edit::Draft;
use crate::formats::fox::fpk_write::{Package, PackedFile};
use crate::formats::fox::mgsv::{METADATA_NAME, Mod, ModDetails, ModFile};
use crate::problem::Problem;
use crate::storage::{Members, ReadError, Source};

/// A mod, with the packages that the edits went into.
pub struct EditedMod {
    pub content: Mod,
    pub packages: Vec<GamePackage>,
}

/// `homes` are those of `drafts`, in the same order.
pub fn make_mod(
    drafts: &[Draft],
    homes: &[Home],
    request: &SaveRequest,
) -> Result<EditedMod, Problem> {
    let content = match common_mod(homes)? {
        Some(source) => read_mod(source)?,
        None => Mod::empty(),
    };
    let mut edited = EditedMod {
        content,
        packages: Vec::new(),
    };
    edited.content.set_details(&request.details);
    let places = places_of(homes, request)?;
    for (draft, place) in drafts.iter().zip(places) {
        edited
            .put_archive(draft, place)
            .map_err(|error| Problem::error(draft.source(), error))?;
    }
    Ok(edited)
}

impl EditedMod {
    fn put_archive(&mut self, draft: &Draft, place: Place) -> Result<(), ReadError> {
        let Place {
            mut packages,
            archive_path,
        } = place;
        packages.extend(self.packages_holding(draft));
        for target in packages {
            let old_content = self.content.file(&target.path).cloned();
            let mut package = match &old_content {
                Some(data) => Package::read(data)?,
                None => Package::new(Vec::new()),
            };
            let archive = PackedFile::new(&archive_path, draft.bytes());
            let mut files = package.files.iter();
            match files.position(|file| file.path() == archive_path) {
                Some(position) => package.files[position] = archive,
                None => package.files.push(archive),
            }
            self.content
                .put_package(&target.path, target.key, &package)?;
            if !self.packages.contains(&target) {
                self.packages.push(target);
            }
        }
        Ok(())
    }

    /// Lists the mod's packages that hold a copy of the draft's original.
    fn packages_holding(&self, draft: &Draft) -> Vec<GamePackage> {
        let mut packages = Vec::new();
        for file in &self.content.files {
            if let Ok(package) = Package::read(&file.content)
                && position_of(&package, draft).is_some()
            {
                packages.extend(GamePackage::in_mod(&file.name));
            }
        }
        packages
    }
}

/// Returns the mod that archives were opened from. There may not be two.
fn common_mod(homes: &[Home]) -> Result<Option<&Arc<Source>>, Problem> {
    let mut mods = homes.iter().filter_map(|home| home.mod_file.as_ref());
    let Some(first) = mods.next() else {
        return Ok(None);
    };
    if let Some(other) = mods.find(|other| other.identity() != first.identity()) {
        let cause = format!("it cannot be saved as one mod with {first}. Save each by itself");
        return Err(Problem::error(other, cause));
    }
    Ok(Some(first))
}

/// Reads every file of a mod. Any damage is an error, as saving would lose that file.
fn read_mod(source: &Arc<Source>) -> Result<Mod, Problem> {
    let members = Members::of_zip(source).map_err(|error| Problem::error(source, error))?;
    let mut content = Mod::empty();
    let mut files = Vec::new();
    for member in members.into_list() {
        let member = member?;
        if is_metadata(&member) {
            content = read_metadata(&member).map_err(|error| Problem::error(&member, error))?;
        } else if !member.file_name().is_empty() {
            files.push(ModFile {
                name: member.name().into(),
                content: member
                    .read()
                    .map_err(|error| Problem::error(&member, error))?,
            });
        }
    }
    content.files = files;
    Ok(content)
}

/// Returns what a mod says of itself, if that can be read.
pub fn details_of_mod(source: &Arc<Source>) -> Option<ModDetails> {
    let members = Members::of_zip(source).ok()?.into_list();
    let metadata = members
        .iter()
        .flatten()
        .find(|member| is_metadata(member))?;
    Some(read_metadata(metadata).ok()?.details())
}

fn is_metadata(member: &Source) -> bool {
    member.name().eq_ignore_ascii_case(METADATA_NAME)
}

fn read_metadata(member: &Source) -> Result<Mod, ReadError> {
    Ok(Mod::from_metadata(&member.read()?)?)
}
