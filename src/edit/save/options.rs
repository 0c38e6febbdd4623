//! Tells how some edited archives can be saved, before anything is written.

use std::sync::Arc;

use super::home::{Home, unnamed_note};
use super::request::SaveFormat;
use super::snakebite::details_of_mod;
use crate::edit::Draft;
use crate::formats::fox::mgsv::ModDetails;
use crate::library::Library;
use crate::storage::Source;

/// What a form for saving offers, and what it starts with.
#[derive(Debug, Clone)]
pub struct SaveOptions {
    homes: Vec<Home>,
    /// Those of the mod that the archives were opened from, or else a name made from the first.
    pub details: ModDetails,
}

impl SaveOptions {
    /// This reads the description of a mod that holds the archives, and nothing else.
    pub fn of(library: &Library, drafts: &[Draft]) -> Self {
        let homes: Vec<Home> = drafts
            .iter()
            .map(|draft| Home::of(library, draft))
            .collect();
        let mut details = ModDetails::default();
        if let Some(first) = homes.first() {
            details = ModDetails::named(first.archive.stem());
            if let Some(mod_file) = &first.mod_file
                && let Some(stored) = details_of_mod(mod_file)
            {
                details = stored;
            }
        }
        Self { homes, details }
    }

    pub(super) fn homes(&self) -> &[Home] {
        &self.homes
    }

    /// Says why the archives cannot be saved in `format`, or gives nothing if they can.
    pub fn obstacle(&self, format: SaveFormat) -> Option<&'static str> {
        if self.homes.is_empty() {
            return Some("there is no changed archive");
        }
        let mod_obstacle = self.homes.iter().find_map(|home| home.mod_obstacle);
        if format == SaveFormat::Mod {
            return mod_obstacle;
        }
        if mod_obstacle.is_none() && self.homes.iter().any(|home| home.is_installed) {
            return Some("an archive of the installed game is saved only as a .mgsv mod");
        }
        match format {
            SaveFormat::Archive if self.homes.len() > 1 => {
                Some("a .mtar holds one archive, and the changes are to several")
            }
            SaveFormat::Package if self.common_package().is_none() => match self.homes.len() {
                1 => Some("the archive was not opened from a .fpk"),
                _ => Some("the archives were not opened from one .fpk"),
            },
            _ => None,
        }
    }

    /// Returns the format that the archives came in, if they can be saved so, or else a mod.
    pub fn usual_format(&self) -> SaveFormat {
        let is_from_mod = self.homes.iter().any(|home| home.mod_file.is_some());
        if is_from_mod && self.obstacle(SaveFormat::Mod).is_none() {
            return SaveFormat::Mod;
        }
        for format in [SaveFormat::Package, SaveFormat::Archive] {
            if self.obstacle(format).is_none() {
                return format;
            }
        }
        SaveFormat::Mod
    }

    /// Suggests a name for the file, with its extension.
    pub fn file_name(&self, format: SaveFormat) -> String {
        let Some(first) = self.homes.first() else {
            return String::new();
        };
        let named_after = match format {
            SaveFormat::Archive => None,
            SaveFormat::Package => self.common_package(),
            SaveFormat::Mod => first.mod_file.as_ref(),
        };
        let stem = named_after.unwrap_or(&first.archive).stem();
        format!("{stem}.{}", format.extension())
    }

    /// Lists the game's paths of the packages that a mod would change, as far as they are known.
    pub fn package_paths(&self) -> Vec<String> {
        let mut paths = Vec::new();
        for package in self.homes.iter().flat_map(|home| &home.packages) {
            if !paths.contains(&package.path) {
                paths.push(package.path.clone());
            }
        }
        paths
    }

    /// Tells whether a mod needs `SaveRequest::package_path`.
    pub fn needs_package_path(&self) -> bool {
        self.homes.iter().any(|home| home.packages.is_empty())
    }

    /// Tells whether a mod needs `SaveRequest::archive_path`.
    pub fn needs_archive_path(&self) -> bool {
        self.homes.iter().any(|home| home.archive_path.is_none())
    }

    /// Lists the identities of the archives that need either path.
    pub fn archives_needing_paths(&self) -> Vec<u64> {
        let mut identities = Vec::new();
        for home in &self.homes {
            if home.packages.is_empty() || home.archive_path.is_none() {
                identities.push(home.archive.identity());
            }
        }
        identities
    }

    /// Says what the user should know of the packages that a mod would call by their hashes.
    pub fn unnamed_packages_note(&self) -> Option<String> {
        unnamed_note(self.homes.iter().flat_map(|home| &home.packages))
    }

    /// Returns the package that every one of the archives was opened from.
    pub(super) fn common_package(&self) -> Option<&Arc<Source>> {
        let first = self.homes.first()?.package.as_ref()?;
        for home in &self.homes {
            if home.package.as_ref()?.identity() != first.identity() {
                return None;
            }
        }
        Some(first)
    }
}
