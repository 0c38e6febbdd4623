//! Finds the games that Steam has installed and that a family can open.

use std::path::PathBuf;

use steamlocate::SteamDir;

use super::settings::SteamFolder;
use crate::library::install_in;

/// A game that can be offered to the user.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct InstalledGame {
    /// The name of its folder.
    pub title: String,
    pub path: PathBuf,
}

/// Lists the games by title. It looks into every game's folder, which can take long.
///
/// Games are told by their files and not by Steam's ids, as many are patched or copied by hand.
pub fn installed_games(steam: &SteamFolder) -> Vec<InstalledGame> {
    let mut games = Vec::new();
    for library in libraries(steam) {
        let Ok(folders) = library.join("steamapps").join("common").read_dir() else {
            continue;
        };
        for folder in folders.filter_map(Result::ok) {
            if let Some(install) = install_in(&folder.path()) {
                games.push(InstalledGame {
                    title: install.title,
                    path: install.path,
                });
            }
        }
    }
    games.sort();
    games
}

/// Lists each library once, although links give Steam's own folder several names on Linux.
fn libraries(steam: &SteamFolder) -> Vec<PathBuf> {
    let installations: Vec<SteamDir> = match steam {
        SteamFolder::Nowhere => Vec::new(),
        SteamFolder::Usual => steamlocate::locate_all().unwrap_or_default(),
        #[cfg(any(test, feature = "unstable-internals"))]
        SteamFolder::At(folder) => Vec::from_iter(SteamDir::from_dir(folder)),
    };
    let mut libraries = Vec::new();
    let mut real_paths = Vec::new();
    for installation in installations {
        let mut paths = installation.library_paths().unwrap_or_default();
        paths.push(installation.path().into());
        for path in paths {
            if let Ok(real_path) = path.canonicalize()
                && !real_paths.contains(&real_path)
            {
                real_paths.push(real_path);
                libraries.push(path);
            }
        }
    }
    libraries
}
