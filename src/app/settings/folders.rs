//! The user's folders that the window works in, other than that of the settings.

use std::path::PathBuf;

use crate::library;

/// Where the window keeps things and looks for games. By default that is nowhere, so that only a
/// window that a user started touches their folders.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Folders {
    /// Where the indexes of games are kept. They can be made again.
    pub index: Option<PathBuf>,
    /// Where the user's notes, stars and choices of character are kept.
    pub data: Option<PathBuf>,
    pub steam: SteamFolder,
}

/// Where Steam is looked for.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum SteamFolder {
    #[default]
    Nowhere,
    /// Wherever it is installed on this system.
    Usual,
    #[cfg(any(test, feature = "unstable-internals"))]
    At(PathBuf),
}

impl Folders {
    pub fn usual() -> Self {
        let own = directories::ProjectDirs::from("", "", "Ganiview");
        Self {
            index: library::index_folder(),
            data: own.map(|folders| folders.data_dir().into()),
            steam: SteamFolder::Usual,
        }
    }
}
