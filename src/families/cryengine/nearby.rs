//! Finds the files around a clip that was opened alone: its project's characters, and other clips.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::asset_root::{Folder, FoundFile, USUAL_FOLDERS};
use super::character_file::{CharacterFile, EXTENSIONS};
use super::files::{Files, Location};
use crate::catalog::{AssetIndex, Catalog, Rank};
use crate::formats::cryengine::path;
use crate::storage::{ANY_DEPTH, Source};

/// Where the search for one file's neighbours goes. It never walks all that lies under a folder,
/// which could be the user's home.
struct Surroundings {
    /// The file's asset root, or if it has none, its own folder.
    top: Folder,
    is_project: bool,
}

impl Surroundings {
    fn of(files: &Files, source: &Source) -> Arc<Self> {
        let own = Folder::of(source);
        files.remember(own.key(), || match own.usual_root(files) {
            Some(top) => Self {
                top,
                is_project: true,
            },
            None => Self {
                top: own.clone(),
                is_project: false,
            },
        })
    }

    fn key(&self) -> impl std::hash::Hash {
        (self.top.key(), self.is_project)
    }

    /// Lists the files in the top folder, and in a project all that its usual folders hold.
    fn list(&self, files: &Files) -> BTreeMap<String, FoundFile> {
        let mut found = self.top.files_in(files, "", 1);
        if self.is_project {
            for folder in USUAL_FOLDERS {
                found.extend(self.top.files_in(files, folder, ANY_DEPTH));
            }
        }
        found
    }
}

/// Finds the clip file around `source` that has `stem`, in any letter case.
pub fn clip_near(files: &Files, source: &Source, stem: &str) -> Option<Arc<Source>> {
    let surroundings = Surroundings::of(files, source);
    let by_stem = files.remember(surroundings.key(), || {
        let mut by_stem: HashMap<String, Location> = HashMap::new();
        for (path, file) in surroundings.list(files) {
            if matches!(path::extension(&path), "caf" | "i_caf") {
                let stem = path::stem(&path).to_string();
                by_stem.entry(stem).or_insert(file.location);
            }
        }
        by_stem
    });
    by_stem.get(&stem.to_ascii_lowercase())?.source()
}

/// Indexes the characters around `clip` that are not open.
pub fn characters_near(files: &Files, open: &Catalog, clip: &Source) -> Arc<AssetIndex> {
    let surroundings = Surroundings::of(files, clip);
    if let Some(top) = &surroundings.top.on_disk
        && open.covers(top)
    {
        return Arc::default();
    }
    files.remember(surroundings.key(), || {
        let mut assets = Vec::new();
        // An index gives its latest first, and here the first by name should win a tie.
        for (path, file) in surroundings.list(files).iter().rev() {
            if EXTENSIONS.contains(&path::extension(path))
                && let Some(source) = file.location.source()
                && let Ok(character) = CharacterFile::open(files, &source)
                && let Ok(asset) = character.asset(files, Rank::Nearby)
                && open.assets().get(asset.id).is_none()
            {
                assets.push(asset);
            }
        }
        let mut index = AssetIndex::default();
        index.extend(assets);
        index
    })
}
