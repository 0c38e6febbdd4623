//! Makes a SnakeBite mod of edited archives.
//!
//! A new mod has packages that hold only those archives, which SnakeBite lays over the game's. An
//! archive that was opened from a mod gives that whole mod again, so that the rest is not lost.

use std::sync::Arc;

use super::home::{GamePackage, Home};
use super::paths::{check_archive_path, check_package_path};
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
    for (draft, home) in drafts.iter().zip(homes) {
        edited
            .put_archive(draft, home, request)
            .map_err(|error| Problem::error(&home.archive, error))?;
    }
    Ok(edited)
}

impl EditedMod {
    fn put_archive(
        &mut self,
        draft: &Draft,
        home: &Home,
        request: &SaveRequest,
    ) -> Result<(), ReadError> {
        let mut packages = packages_of(home, request).map_err(ReadError::explained)?;
        let archive_path = archive_path_of(home, request).map_err(ReadError::explained)?;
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

/// Returns the packages that must get the archive, given what the user typed.
fn packages_of(home: &Home, request: &SaveRequest) -> Result<Vec<GamePackage>, String> {
    let typed = match &request.package_path {
        Some(typed) => GamePackage::at(check_package_path(typed)?),
        None => None,
    };
    let Some(typed) = typed else {
        if home.packages.is_empty() {
            let cause = "the game's path of its package is not known. Give that path, or open the \
                         archive from the installed game";
            return Err(cause.into());
        }
        return Ok(home.packages.clone());
    };
    if !home.is_installed {
        return Ok(vec![typed]);
    }
    // The game tells which packages hold the archive, so a typed path can only name one of them.
    let mut packages = home.packages.clone();
    match packages.iter_mut().find(|known| known.key == typed.key) {
        Some(known) => *known = typed,
        None => return Err(format!("the game does not have it in {}", typed.path)),
    }
    Ok(packages)
}

fn archive_path_of(home: &Home, request: &SaveRequest) -> Result<String, String> {
    if home.package.is_none()
        && let Some(typed) = &request.archive_path
    {
        return check_archive_path(typed);
    }
    match &home.archive_path {
        Some(path) => Ok(path.clone()),
        None => {
            let cause = "its path in the game is not known. Give that path, or open the archive \
                         from its .fpk";
            Err(cause.into())
        }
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
