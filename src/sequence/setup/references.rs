//! References: the paths by which one file of a setup names another.

use std::path::{Path, PathBuf};

use crate::formats::xml::Element;

const SEPARATORS: [char; 2] = ['/', '\\'];

/// The names of the element's attributes that hold a reference, leaving out those that are blank.
pub fn reference_attributes(element: &Element) -> Vec<&'static str> {
    let possible: &[&str] = match element.name.to_ascii_lowercase().as_str() {
        "controllerdef" | "tags" | "fragments" | "import" => &["filename"],
        "contextdata" => &["database", "controllerDef", "slaveDatabase"],
        "tag" => &["subTagDef"],
        "animdb" => &["FragDef", "TagDef", "Def"],
        "subadb" => &["File"],
        _ => &[],
    };
    possible
        .iter()
        .copied()
        .filter(|attribute| !element.text_of(attribute).trim().is_empty())
        .collect()
}

/// The one spelling that all references to a file share: lower case, with forward slashes.
pub fn normalised(reference: &str) -> String {
    let lower = reference.trim().to_lowercase();
    let parts: Vec<&str> = lower
        .split(SEPARATORS)
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    parts.join("/")
}

/// Finds the file that a reference names. References count from the game's asset root, which is
/// some folder above the file `from`, and ignore letter case.
pub fn resolve(reference: &str, from: &Path) -> Option<PathBuf> {
    let from = std::path::absolute(from).ok()?;
    let mut folders_above = from.ancestors().skip(1);
    folders_above.find_map(|root| file_under(root, reference))
}

/// The asset root under which [`resolve`] finds the file that a reference names.
pub fn root_of(reference: &str, from: &Path) -> Option<PathBuf> {
    let from = std::path::absolute(from).ok()?;
    let mut folders_above = from.ancestors().skip(1);
    let root = folders_above.find(|root| file_under(root, reference).is_some())?;
    Some(root.into())
}

fn file_under(root: &Path, reference: &str) -> Option<PathBuf> {
    let mut path = root.to_owned();
    for part in reference.trim().split(SEPARATORS) {
        if !part.is_empty() {
            path = entry_in_any_case(&path, part)?;
        }
    }
    if path.is_file() { Some(path) } else { None }
}

pub fn entry_in_any_case(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let wanted = name.to_lowercase();
    for entry in folder.read_dir().ok()?.flatten() {
        if entry.file_name().to_string_lossy().to_lowercase() == wanted {
            return Some(entry.path());
        }
    }
    None
}
