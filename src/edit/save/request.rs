//! What to save, and what came of it.

use std::path::{Path, PathBuf};

use crate::formats::fox::mgsv::ModDetails;
use crate::problem::Problem;
use crate::storage::has_extension;

/// Whoever saves a file is told this.
pub const NOT_RUN_IN_A_GAME: &str =
    "Ganiview's files have not been tried in a game. Keep a copy of the original.";

/// The kinds of file that an edited archive can be saved as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SaveFormat {
    /// The archive by itself.
    Archive,
    /// The package that held it, with all its other members.
    Package,
    /// A SnakeBite mod.
    Mod,
}

impl SaveFormat {
    pub const ALL: [Self; 3] = [Self::Archive, Self::Package, Self::Mod];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Archive => "mtar",
            Self::Package => "fpk",
            Self::Mod => "mgsv",
        }
    }

    /// Tells the format by the extension of `path`.
    pub fn of_path(path: &Path) -> Option<Self> {
        let mut formats = Self::ALL.into_iter();
        formats.find(|format| has_extension(path, &[format.extension()]))
    }
}

/// Where and how to save.
#[derive(Debug, Clone, Default)]
pub struct SaveRequest {
    /// The file to write. Its extension chooses the format.
    pub path: PathBuf,
    /// For a mod: the game's path of the package, in place of the one that was found.
    pub package_path: Option<String>,
    /// For a mod: the game's path of an archive that is in no package.
    pub archive_path: Option<String>,
    pub details: ModDetails,
    /// Whether the user has agreed to replace a file that is at `path`.
    pub overwrite: bool,
}

/// A file that has been written.
#[derive(Debug, Clone)]
pub struct Saved {
    pub path: PathBuf,
    /// The game's paths of the packages that a mod changes.
    pub packages: Vec<String>,
    pub warnings: Vec<Problem>,
}
