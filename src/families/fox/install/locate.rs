//! Finds a game's containers on disk, and puts them in the order in which they override each other.
//!
//! Names are matched in any letter case, and no executable is needed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::catalog::Install;
use crate::families::fox::tags;
use crate::formats::fox::cpk::download_list;
use crate::storage::{Source, folder_of, has_extension, read_file};

const CONTAINER_EXTENSIONS: [&str; 4] = ["dat", "qar", "g0s", "cpk"];
/// Some `.dat` and `.g0s` files are Windows Media movies.
const MOVIE_SIGNATURE: &[u8] = b"\x30\x26\xB2\x75";
/// The deepest container is in `master/1/<update>/0`, which is this many folders below the game's.
const DEEPEST_CONTAINER: usize = 5;

/// Returns the game that is installed in `folder`, which may also be its `master` or `Data`.
pub fn install_in(folder: &Path) -> Option<Install> {
    if let Some(install) = game_at(folder) {
        return Some(install);
    }
    let absolute = std::path::absolute(folder).ok()?;
    let name = absolute.file_name()?;
    if name.eq_ignore_ascii_case("master") || name.eq_ignore_ascii_case("Data") {
        return game_at(absolute.parent()?);
    }
    None
}

/// Returns the install that the container `file` is in.
///
/// A file that the game would ignore is not among the install's containers. Outside any game's
/// folder, the install lists `file` alone, and the containers beside it only supply textures.
pub fn install_of(file: &Path) -> Option<Install> {
    if !has_extension(file, &CONTAINER_EXTENSIONS) || !is_container(&*Source::disk(file).ok()?) {
        return None;
    }
    let absolute = std::path::absolute(file).ok()?;
    let mut folders = absolute.ancestors().skip(1).take(DEEPEST_CONTAINER);
    if let Some(install) = folders.find_map(game_at) {
        return Some(install);
    }
    let mut folder = folder_of(&absolute);
    // A patch lies in a folder named 0, below the containers that it patches.
    if folder.ends_with("0") && !files_in(folder_of(folder), &["dat"]).is_empty() {
        folder = folder_of(folder);
    }
    let mut paths = in_master(folder);
    paths.extend(files_in(folder, &["qar", "g0s", "cpk"]));
    let mut install = install_from(folder, paths)?;
    install.only_listed = Some(Source::disk(file).ok()?.identity());
    Some(install)
}

/// Tells a container by its first bytes, or for Ground Zeroes, which has no signature, by its name.
fn is_container(source: &Source) -> bool {
    let Ok(head) = source.read_head(4) else {
        return false;
    };
    match source.extension().as_str() {
        "g0s" => head != MOVIE_SIGNATURE,
        _ => head == b"SQAR" || head == b"CPK ",
    }
}

/// Returns the game whose own folder `root` is.
fn game_at(root: &Path) -> Option<Install> {
    let paths = if let Some(master) = child(root, "master") {
        let mut paths = in_master(&master);
        // Metal Gear Online comes last, so that its variants do not hide the main game's files.
        if let Some(online) = child(root, "mgo") {
            paths.extend(files_in(&online, &["dat"]));
        }
        paths
    } else if child(root, "data_02.g0s").is_some() {
        let mut paths = files_in(root, &["g0s"]);
        // A higher number overrides a lower one.
        paths.reverse();
        paths
    } else if is_game_without_master(root) {
        in_master(root)
    } else {
        let own = files_in(&child(root, "Data")?, &["cpk"]);
        if !own.iter().any(|path| is_pes_container(path)) {
            return None;
        }
        [pes_downloads(root), own].concat()
    };
    install_from(root, paths)
}

/// Survive may keep in its own folder what The Phantom Pain keeps in `master`.
fn is_game_without_master(root: &Path) -> bool {
    let is_master = std::path::absolute(root).is_ok_and(|root| has_name(&root, "master"));
    !is_master && child(root, "data1.dat").is_some() && child(root, "chunk0.dat").is_some()
}

/// Many other games have a `Data` folder of `.cpk` files. PES names its own `dt*.cpk`.
fn is_pes_container(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.to_ascii_lowercase().starts_with("dt")
}

/// Lists the containers of MGSV's `master` folder: mods and the patch, add-ons, then the rest.
fn in_master(master: &Path) -> Vec<PathBuf> {
    let mut paths = files_in(&master.join("0"), &["dat"]);
    for add_on in entries_of(&master.join("1")).iter().rev() {
        paths.extend(files_in(&add_on.join("0"), &["dat"]));
    }
    // SnakeBite moves the retail patch to `a_chunk7.dat`, which by name comes before the others.
    paths.extend(files_in(master, &["dat"]));
    paths
}

/// Lists the updates and mods that PES's own list names, the latest first.
fn pes_downloads(root: &Path) -> Vec<PathBuf> {
    let Some(folder) = child(root, "download") else {
        return Vec::new();
    };
    let Some(list) = child(&folder, "DpFileList.bin") else {
        return Vec::new();
    };
    let mut present = files_in(&folder, &["cpk"]);
    let Ok(names) = download_list::read(&read_file(&list).unwrap_or_default()) else {
        // A damaged list must not hide every update, so they are all taken, by name.
        present.reverse();
        return present;
    };
    let mut paths = Vec::new();
    for name in names.iter().rev() {
        paths.extend(present.iter().find(|path| has_name(path, name)).cloned());
    }
    paths
}

/// Makes an install of `paths`, if any is a container. A damaged one stays in, to be reported.
fn install_from(root: &Path, paths: Vec<PathBuf>) -> Option<Install> {
    let mut containers: Vec<Arc<Source>> = Vec::new();
    for source in paths.iter().filter_map(|path| Source::disk(path).ok()) {
        let is_movie = source
            .read_head(4)
            .is_ok_and(|head| head == MOVIE_SIGNATURE);
        let is_listed = containers
            .iter()
            .any(|own| own.identity() == source.identity());
        if !is_movie && !is_listed {
            containers.push(source);
        }
    }
    if !containers.iter().any(|source| is_container(source)) {
        return None;
    }
    let absolute = std::path::absolute(root).ok()?;
    Some(Install {
        family: tags::FOX,
        title: absolute
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into(),
        path: root.into(),
        containers,
        only_listed: None,
    })
}

/// Lists what is in `folder`, by name in lower case. A missing folder is an empty one.
fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = folder.read_dir() else {
        return Vec::new();
    };
    let entries = entries.filter_map(Result::ok);
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| path.as_os_str().to_ascii_lowercase());
    paths
}

fn files_in(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut paths = entries_of(folder);
    paths.retain(|path| has_extension(path, extensions));
    paths
}

fn child(folder: &Path, name: &str) -> Option<PathBuf> {
    let entries = folder.read_dir().ok()?.filter_map(Result::ok);
    entries
        .map(|entry| entry.path())
        .find(|path| has_name(path, name))
}

fn has_name(path: &Path, name: &str) -> bool {
    path.file_name()
        .is_some_and(|own| own.eq_ignore_ascii_case(name))
}
