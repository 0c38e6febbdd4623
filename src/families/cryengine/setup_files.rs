//! Finds the files that a Mannequin setup names: its models, and clips by their stems.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::asset_root::Folder;
use super::files::{Files, Location};
use super::name_table::ANIMATION_EXTENSIONS;
use crate::cache::AnyCache;
use crate::formats::cryengine::path;
use crate::storage::{ANY_DEPTH, Source};

const MODEL_EXTENSIONS: [&str; 4] = ["cdf", "chr", "cga", "cgf"];
/// One search keeps this many listings of packages.
const CACHED_VALUES: usize = 256;

/// Finds each of `references` under the asset root of `setup`, loose or in a `.pak`.
pub fn models(references: &[String], setup: &Path) -> HashMap<String, Arc<Source>> {
    let mut found = HashMap::new();
    let Ok(setup) = Source::disk(setup) else {
        return found;
    };
    let cache = AnyCache::new(CACHED_VALUES);
    let files = Files::of_scan(&cache);
    for reference in references {
        if MODEL_EXTENSIONS.contains(&path::extension(reference)) {
            let root = Folder::asset_root(&files, &setup, &[reference]);
            if let Some(model) = root.find_for(&files, reference, &setup) {
                found.insert(reference.clone(), model);
            }
        }
    }
    found
}

/// Lists the files under `root` that are clips of one of `stems`, or packages that hold such.
pub fn clip_files(root: &Path, stems: &HashSet<String>) -> Vec<PathBuf> {
    let cache = AnyCache::new(CACHED_VALUES);
    let under_root = Folder::at(root).files_in(&Files::of_scan(&cache), "", ANY_DEPTH);
    let mut taken = HashSet::new();
    let mut files = BTreeSet::new();
    for extension in ANIMATION_EXTENSIONS {
        for (key, file) in &under_root {
            let stem = path::stem(key);
            if path::extension(key) == extension && stems.contains(stem) && taken.insert(stem) {
                files.extend(match &file.location {
                    Location::Loose(path) => Some(path.clone()),
                    Location::Packed(member) => member.file().map(|package| package.path.clone()),
                });
            }
        }
    }
    files.into_iter().collect()
}
