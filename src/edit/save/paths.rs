//! The game paths that a mod needs: checks those that are typed, and reads others off the folders
//! above a file.

use std::path::Path;

use crate::formats::fox::file_key::FileKeys;

const ROOT: &str = "Assets";
/// GzsTool unpacks `name.fpk` into a folder `name_fpk`.
const UNPACKED_PACKAGE: &str = "_fpk";
const EXAMPLE_PACKAGE: &str = "/Assets/tpp/pack/player/motion/player2_resident_motion.fpk";
const EXAMPLE_ARCHIVE: &str = "/Assets/tpp/motion/mtar/player2/player2_resident.mtar";

/// Returns a typed path of a package as the game spells it, or says what is wrong with it.
pub fn check_package_path(typed: &str) -> Result<String, String> {
    check(typed, ".fpk", EXAMPLE_PACKAGE)
}

/// Returns a typed path of an archive as the game spells it, or says what is wrong with it.
pub fn check_archive_path(typed: &str) -> Result<String, String> {
    check(typed, ".mtar", EXAMPLE_ARCHIVE)
}

/// The path becomes a name in a ZIP file, so it must not be able to lead out of a folder.
fn check(typed: &str, extension: &str, example: &str) -> Result<String, String> {
    let with_slashes = typed.trim().replace('\\', "/");
    let relative = with_slashes.trim_start_matches('/');
    let stem = relative.strip_suffix(extension).unwrap_or(relative);
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
    let is_name = |part: &str| !part.is_empty() && part.chars().all(is_plain);
    if let Some((ROOT, below_root)) = stem.split_once('/')
        && below_root.split('/').all(is_name)
    {
        return Ok(format!("/{stem}{extension}"));
    }
    Err(format!(
        "\"{typed}\" is not the game's path of a {extension}. Write it like {example}"
    ))
}

/// Returns the key by which The Phantom Pain finds the package at a checked path.
pub fn package_key(path: &str) -> Option<u64> {
    FileKeys::PhantomPain.key(path.strip_suffix(".fpk")?, "fpk")
}

/// Reads a package's game path off the folders above it, if they are the game's.
pub fn package_path_on_disk(file: &Path) -> Option<String> {
    let (_, path) = split_at_root(&with_slashes(file))?;
    check_package_path(&path).ok()
}

/// Reads an archive's game path off the folders above it, if they are the game's.
pub fn archive_path_on_disk(file: &Path) -> Option<String> {
    let (_, path) = split_at_root(&with_slashes(file))?;
    check_archive_path(&path).ok()
}

/// Returns the game path of the package that `file` was unpacked from, if its folders tell that.
pub fn unpacked_package_path(file: &Path) -> Option<String> {
    let (above, _) = split_at_root(&with_slashes(file))?;
    package_path_on_disk(Path::new(above.strip_suffix(UNPACKED_PACKAGE)?))
}

fn with_slashes(file: &Path) -> String {
    let absolute = std::path::absolute(file).unwrap_or_else(|_| file.into());
    absolute.to_string_lossy().replace('\\', "/")
}

/// Splits a path into what lies above its innermost `Assets` folder, and the rest.
fn split_at_root(path: &str) -> Option<(String, String)> {
    let (above, below) = path.rsplit_once(&format!("/{ROOT}/"))?;
    Some((above.into(), format!("/{ROOT}/{below}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_path_is_spelled_as_the_game_spells_it() {
        for typed in ["/Assets/tpp/a.fpk", " Assets\\tpp\\a ", "/Assets/tpp/a"] {
            assert_eq!(check_package_path(typed).unwrap(), "/Assets/tpp/a.fpk");
        }
        assert_eq!(package_key(EXAMPLE_PACKAGE), Some(5920718166525809910));
    }

    #[test]
    fn a_path_that_is_not_the_games_is_refused() {
        for typed in [
            "",
            "a.fpk",
            "/Assets/../a.fpk",
            "/Assets//a",
            "/Assets/a.mtar",
        ] {
            let error = check_package_path(typed).unwrap_err();
            assert!(error.contains(EXAMPLE_PACKAGE), "{error}");
        }
    }

    #[test]
    fn the_folders_of_an_unpacked_game_give_both_paths() {
        let file = Path::new("/mods/00_dat/Assets/tpp/pack/p_fpk/Assets/tpp/motion/a.mtar");
        let archive = archive_path_on_disk(file);
        assert_eq!(archive.as_deref(), Some("/Assets/tpp/motion/a.mtar"));
        let package = unpacked_package_path(file);
        assert_eq!(package.as_deref(), Some("/Assets/tpp/pack/p.fpk"));

        let renamed = Path::new("/mods/p_fpk/Assets/tpp/motion/a.mtar");
        assert_eq!(unpacked_package_path(renamed), None);
        assert_eq!(archive_path_on_disk(Path::new("/mods/a.mtar")), None);
    }
}
