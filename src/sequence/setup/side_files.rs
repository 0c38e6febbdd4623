//! The files in which versions 1 to 3 kept a sequence's setup, beside it: `walk.preview.xml`,
//! `walk.preview.clips.adb` and so on.

use std::path::Path;

use super::finding::own_setup_path;
use crate::storage::identity_of;

/// What those versions put after `walk.preview.` in a name. A second file of a role had a number
/// after the role.
const ENDINGS: [&str; 5] = [
    "xml",
    "clips.adb",
    "controller.xml",
    "fragments.xml",
    "tags.xml",
];

/// Whether `file` has a name and a place that those versions gave to a part of the setup of the
/// sequence at `sequence`.
pub fn is_side_file(file: &Path, sequence: &Path) -> bool {
    let setup = own_setup_path(sequence);
    let stem = setup.file_stem().unwrap_or_default().to_string_lossy();
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let Some(ending) = name.strip_prefix(&format!("{stem}.")) else {
        return false;
    };
    let unnumbered = ending.replace(|character: char| character.is_ascii_digit(), "");
    ENDINGS.contains(&unnumbered.as_str())
        && identity_of(file) == identity_of(&setup.with_file_name(&*name))
}
