//! The paths of archives and models in a setup. In memory they are whole; on disk they count from the setup's folder
//! where they can, so that both can be moved together.

use std::path::{Component, Path, PathBuf};

use super::clip_finder::DEMO_ARCHIVE;
use super::files::SetupFiles;
use crate::formats::mannequin::extra;
use crate::formats::xml::Element;

/// The version of the attributes in `extra`. Version 1 had no `MEMBER`.
pub const VERSION: u32 = 2;
/// A file farther up than this many folders is not moved with the sequence.
const MOST_FOLDERS_UP: usize = 2;

/// Makes the paths in `files` whole. `setup` is the file that they were read from.
pub fn make_whole(files: &mut SetupFiles, setup: &Path) {
    let folder = folder_of(setup);
    let whole = |stored: &str| {
        let joined = folder.join(stored.replace('\\', "/"));
        let tidy = without_parent_steps(&joined);
        // Where a folder is a link, `..` leads somewhere else than its name suggests.
        let path = if joined.is_file() && !tidy.is_file() {
            joined
        } else {
            tidy
        };
        path.to_string_lossy().into_owned()
    };
    files.edit_all(&mut |element| change_paths(element, whole));
}

/// Makes the paths on `element` count from the folder of the file `setup`, if they are in or near it.
pub fn make_relative(element: &mut Element, setup: &Path) {
    change_paths(element, |whole| {
        let path = without_parent_steps(Path::new(whole));
        let folder = folder_of(setup);
        for (steps_up, base) in folder.ancestors().take(MOST_FOLDERS_UP + 1).enumerate() {
            if let Ok(rest) = path.strip_prefix(base) {
                return "../".repeat(steps_up) + &rest.to_string_lossy().replace('\\', "/");
            }
        }
        whole.replace('\\', "/")
    });
}

fn change_paths(element: &mut Element, change: impl Fn(&str) -> String) {
    let changed = |path: &str| {
        if matches!(path, "" | DEMO_ARCHIVE) {
            path.into()
        } else {
            change(path)
        }
    };
    if let Some(archive) = element.get(extra::ARCHIVE) {
        element.set(extra::ARCHIVE, changed(archive));
    }
    if let Some(models) = element.get(extra::MODELS) {
        element.set(
            extra::MODELS,
            models
                .split('|')
                .map(changed)
                .collect::<Vec<String>>()
                .join("|"),
        );
    }
}

fn folder_of(file: &Path) -> PathBuf {
    let mut folder = without_parent_steps(&std::path::absolute(file).unwrap_or_default());
    folder.pop();
    folder
}

fn without_parent_steps(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !tidy.pop() {
            tidy.push(part);
        }
    }
    tidy
}
