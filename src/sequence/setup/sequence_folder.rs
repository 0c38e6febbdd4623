//! Where a project keeps its sequences, and how one that is saved alone names its setup.

use std::path::{Path, PathBuf};

use super::references::{entry_in_any_case, root_of};
use super::stored_paths::{absolute, folder_of, relative};
use crate::formats::mannequin::extra;
use crate::formats::xml::Element;

/// The Mannequin editor keeps its sequences here, under the asset root.
const SEQUENCE_FOLDER: [&str; 3] = ["Animations", "Mannequin", "FragmentSequences"];

/// The folder in which the Mannequin editor looks for the sequences of the setup at `preview`. It
/// may not exist yet. The reference of the controller definition shows where the asset root is.
pub fn sequence_folder(preview: &Path, controller_file: &str) -> Option<PathBuf> {
    let mut folder = root_of(controller_file, preview)?;
    for name in SEQUENCE_FOLDER {
        folder = entry_in_any_case(&folder, name).unwrap_or_else(|| folder.join(name));
    }
    Some(folder)
}

/// Notes on `history`, which is to be saved at `path`, which preview setup it was made on. Several
/// setups of a project can suit one sequence equally well.
pub fn record_setup(history: &mut Element, path: &Path, preview: &Path) {
    if let Ok(preview) = std::path::absolute(preview) {
        let stored = relative(&preview.to_string_lossy(), &folder_of(path));
        history.set(extra::SETUP, stored);
    }
}

/// The preview setup that the sequence at `path` was made on, if it says so and that is there.
pub fn recorded_setup(history: &Element, path: &Path) -> Option<PathBuf> {
    let preview = PathBuf::from(absolute(history.get(extra::SETUP)?, &folder_of(path)));
    if preview.is_file() {
        Some(preview)
    } else {
        None
    }
}
