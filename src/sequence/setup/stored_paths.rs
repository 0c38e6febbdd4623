//! The paths of archives and models in a setup. In memory they are absolute; on disk they are
//! relative to the setup's folder where they can be, so that both can be moved together.

use std::path::{Component, Path, PathBuf};

use super::clip_finder::DEMO_ARCHIVE;
use super::files::SetupFiles;
use crate::formats::mannequin::extra;
use crate::formats::xml::Element;

/// A file farther up than this many folders is not moved with the sequence.
const MOST_FOLDERS_UP: usize = 2;

/// Makes the paths in `files` absolute. `setup` is the file that they were read from.
pub fn make_absolute(files: &mut SetupFiles, setup: &Path) {
    let folder = folder_of(setup);
    files.edit_all(&mut |element| change_paths(element, |stored| absolute(stored, &folder)));
}

/// Makes the paths on `element` count from the folder of the file `setup`, if they are in or near
/// it.
pub fn make_relative(element: &mut Element, setup: &Path) {
    change_paths(element, |absolute| relative(absolute, &folder_of(setup)));
}

/// The whole path that `stored` stands for in a file of that folder.
pub fn absolute(stored: &str, folder: &Path) -> String {
    let joined = folder.join(stored.replace('\\', "/"));
    let tidy = without_parent_steps(&joined);
    // Where a folder is a link, `..` leads somewhere else than its name suggests.
    let path = if joined.is_file() && !tidy.is_file() {
        joined
    } else {
        tidy
    };
    path.to_string_lossy().into_owned()
}

/// The path to store for `absolute` in a file of that folder.
pub fn relative(absolute: &str, folder: &Path) -> String {
    let path = without_parent_steps(Path::new(absolute));
    for (steps_up, base) in folder.ancestors().take(MOST_FOLDERS_UP + 1).enumerate() {
        if let Ok(rest) = path.strip_prefix(base) {
            return "../".repeat(steps_up) + &rest.to_string_lossy().replace('\\', "/");
        }
    }
    absolute.replace('\\', "/")
}

/// Applies `change` to the path of each archive and model that the element names.
fn change_paths(element: &mut Element, change: impl Fn(&str) -> String) {
    let changed = |path: &str| match path {
        "" | DEMO_ARCHIVE => path.to_owned(),
        _ => change(path),
    };
    if let Some(archive) = element.get(extra::ARCHIVE) {
        element.set(extra::ARCHIVE, changed(archive));
    }
    if let Some(models) = element.get(extra::MODELS) {
        let paths: Vec<String> = models.split('|').map(changed).collect();
        element.set(extra::MODELS, paths.join("|"));
    }
}

pub fn folder_of(file: &Path) -> PathBuf {
    let mut folder = without_parent_steps(&std::path::absolute(file).unwrap_or_default());
    folder.pop();
    folder
}

/// Resolves each `..` by the names alone, without looking at the disk.
fn without_parent_steps(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && tidy.parent().is_some() {
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    tidy
}
