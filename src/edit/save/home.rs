//! Finds where an archive belongs in the game: its path, and every package that holds it.

use std::sync::Arc;

use super::paths;
use crate::catalog::Names;
use crate::edit::Draft;
use crate::formats::fox::file_key::{FileKeys, comparable};
use crate::formats::fox::hash::{KeyScheme, PATH_BITS};
use crate::formats::fox::mgsv;
use crate::library::Library;
use crate::storage::{Packing, Source};

/// Where an archive was opened from, and where a mod must put it.
#[derive(Debug, Clone)]
pub struct Home {
    pub archive: Arc<Source>,
    /// The `.fpk` that it was opened from.
    pub package: Option<Arc<Source>>,
    /// The `.mgsv` that holds that package.
    pub mod_file: Option<Arc<Source>>,
    pub is_installed: bool,
    /// Why SnakeBite could not install it, if so.
    pub mod_obstacle: Option<&'static str>,
    /// Its path in the game, if that is known.
    pub archive_path: Option<String>,
    /// The packages of the game that hold it, as far as they are known.
    pub packages: Vec<GamePackage>,
}

/// A package as a mod names it.
#[derive(Debug, Clone, PartialEq)]
pub struct GamePackage {
    pub path: String,
    pub key: u64,
    /// Whether `path` is the true one, and not the key in hexadecimal.
    pub is_named: bool,
}

impl GamePackage {
    /// Takes a path that has been checked.
    pub fn at(path: String) -> Option<Self> {
        Some(Self {
            key: paths::package_key(&path)?,
            path,
            is_named: true,
        })
    }

    /// A game stores only a package's key. Without its path, it goes by the name that GzsTool would
    /// unpack it under.
    fn of_key(names: &Names, key: u64) -> Self {
        if let Some(line) = names.path(key & PATH_BITS)
            && let Ok(path) = paths::check_package_path(line)
            && let Some(named) = Self::at(path)
            && named.key == comparable(key)
        {
            return named;
        }
        Self {
            path: format!("/{:x}.fpk", key & PATH_BITS),
            key,
            is_named: false,
        }
    }

    /// Reads the name of a package in a mod, which is its path or else the hash of that.
    pub fn in_mod(name: &str) -> Option<Self> {
        if let Ok(path) = paths::check_package_path(name) {
            return Self::at(path);
        }
        let path = mgsv::game_path(name);
        let digits = path.strip_prefix('/')?.strip_suffix(".fpk")?;
        let hash = u64::from_str_radix(digits, 16).ok()?;
        Some(Self {
            key: FileKeys::PhantomPain.with_extension(hash, "fpk")?,
            path,
            is_named: false,
        })
    }
}

impl Home {
    /// This reads no file.
    pub fn of(library: &Library, draft: &Draft) -> Self {
        let archive = draft.source().clone();
        let package = holder(&archive, "fpk");
        let mut home = Self {
            is_installed: library.catalog().install_of(&archive).is_some(),
            mod_file: package.as_ref().and_then(|package| holder(package, "mgsv")),
            mod_obstacle: None,
            archive_path: None,
            packages: Vec::new(),
            package,
            archive,
        };
        home.mod_obstacle = home.find_mod_obstacle(draft);
        home.archive_path = home.find_archive_path();
        if home.is_installed {
            for package in draft.original().packages() {
                if let Ok(key) = u64::from_str_radix(package.stem(), 16) {
                    let package = GamePackage::of_key(library.names(), key);
                    home.packages.push(package);
                }
            }
        } else {
            home.packages.extend(home.find_own_package());
        }
        home
    }

    fn find_mod_obstacle(&self, draft: &Draft) -> Option<&'static str> {
        let first_key = draft.original().clips.first().and_then(|clip| clip.key);
        let is_phantom_pain = match &self.package {
            Some(package) if self.is_installed => is_in_phantom_pain(package),
            _ => first_key.is_none_or(|key| KeyScheme::of(key) == KeyScheme::PhantomPain),
        };
        if !is_phantom_pain {
            return Some("SnakeBite installs mods for The Phantom Pain only");
        }
        if self.is_installed && self.package.is_none() {
            return Some("SnakeBite cannot replace an archive that is in no package");
        }
        None
    }

    fn find_archive_path(&self) -> Option<String> {
        if self.package.is_some() {
            return self.archive.game_file().map(String::from);
        }
        paths::archive_path_on_disk(self.archive.own_path()?)
    }

    fn find_own_package(&self) -> Option<GamePackage> {
        let Some(package) = &self.package else {
            return GamePackage::at(paths::unpacked_package_path(self.archive.own_path()?)?);
        };
        match package.own_path() {
            Some(file) => GamePackage::at(paths::package_path_on_disk(file)?),
            None => GamePackage::in_mod(package.name()),
        }
    }
}

/// Whether `package` is an entry of a `.dat` of The Phantom Pain. Survive's keys look the same.
fn is_in_phantom_pain(package: &Source) -> bool {
    match package.packing() {
        Some(Packing::Qar { mask, .. }) => !mask.is_survive(),
        _ => false,
    }
}

/// Returns what holds `member`, if that has this extension.
fn holder(member: &Source, extension: &str) -> Option<Arc<Source>> {
    let holder = member.package()?;
    if holder.extension() != extension {
        return None;
    }
    Some(holder.clone())
}

/// Words a warning about those of `packages` whose path is not known, if there are any.
pub fn unnamed_note<'a>(packages: impl Iterator<Item = &'a GamePackage>) -> Option<String> {
    let subject = match packages.filter(|package| !package.is_named).count() {
        0 => return None,
        1 => "The path of one package is not known, so the mod calls it by its hash".to_owned(),
        count => format!(
            "The paths of {count} packages are not known, so the mod calls them by their hashes"
        ),
    };
    Some(format!(
        "{subject}. To be safe, open GzsTool's qar_dictionary.txt first."
    ))
}
