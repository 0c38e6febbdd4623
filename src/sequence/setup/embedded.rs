//! A setup that is stored inside its sequence, so that the two are one file.
//!
//! The sequence's last child is the preview setup, under another name. That in turn holds the root
//! of each file that it leads to, marked with the reference by which the others name it.

use std::mem;
use std::path::Path;

use super::files::SetupFiles;
use crate::formats::mannequin::extra;
use crate::formats::xml::Element;
use crate::problem::Problem;

/// The version of what Ganiview stores. Version 1 had no `extra::MEMBER`, 2 had no
/// `extra::MIRROR`, and up to 3 the setup lay beside the sequence in files of its own.
pub const VERSION: u32 = 4;

/// Whether this release or an earlier one wrote the file that `root` is the root of.
pub fn is_ours(root: &Element) -> bool {
    (1..=VERSION).contains(&root.unsigned(extra::VERSION, 0))
}

/// Refuses the file at `path` if a later release wrote it, as it might play wrongly with no sign.
pub fn check_version(root: &Element, path: &Path) -> Result<(), Problem> {
    let version = root.unsigned(extra::VERSION, 0);
    if version <= VERSION {
        return Ok(());
    }
    let message = format!(
        "a newer Ganiview saved it, as version {version}, and this one reads up to version \
         {VERSION}. Update Ganiview to open it"
    );
    Err(Problem::error(path.display(), message))
}

/// Stores `files` in `history`.
pub fn embed(history: &mut Element, files: &SetupFiles) {
    let mut setup = Element::clone(&files.preview);
    setup.name = extra::EMBEDDED_SETUP.into();
    setup.unset(extra::VERSION);
    // The engine takes every child for an item, and one with no time would move the origin.
    setup.set("Time", history.number("EndTime", 0.0));
    for (reference, root) in files.iter() {
        let file = root.clone().with(extra::FILE, reference);
        setup.children.push(file);
    }
    history.set(extra::VERSION, VERSION);
    history.children.push(setup);
}

/// Takes the setup out of `history`, if one is stored there, and leaves only the items.
pub fn take(history: &mut Element) -> Option<SetupFiles> {
    let is_setup = |child: &Element| child.is(extra::EMBEDDED_SETUP);
    let position = history.children.iter().position(is_setup)?;
    let mut preview = history.children.remove(position);
    preview.unset("Time");
    history.unset(extra::VERSION);

    let mut files = SetupFiles::default();
    for mut child in mem::take(&mut preview.children) {
        if let Some(reference) = child.get(extra::FILE).map(str::to_owned) {
            child.unset(extra::FILE);
            files.insert(&reference, child);
        } else {
            preview.children.push(child);
        }
    }
    files.preview = preview.into();
    Some(files)
}
