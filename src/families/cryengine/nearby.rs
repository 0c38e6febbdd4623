//! Finds the characters of a clip's project that have not been opened.

use std::sync::Arc;

use super::asset_root::{Folder, USUAL_FOLDERS};
use super::character_file::{CharacterFile, EXTENSIONS};
use super::files::Files;
use crate::catalog::{AssetIndex, Catalog, Rank};
use crate::formats::cryengine::path;
use crate::storage::{ANY_DEPTH, Source};

/// Indexes the characters under the asset root of `clip`, or if it has none, those beside it.
pub fn characters_near(files: &Files, open: &Catalog, clip: &Source) -> Arc<AssetIndex> {
    let own = Folder::of(clip);
    let root = files.remember(own.key(), || own.usual_root(files));
    let top = Option::as_ref(&root).unwrap_or(&own);
    if top.on_disk.as_ref().is_some_and(|top| open.covers(top)) {
        return Arc::default();
    }
    files.remember((top.key(), root.is_some()), || {
        let mut found = top.files_in(files, "", 1);
        if root.is_some() {
            for folder in USUAL_FOLDERS {
                found.extend(top.files_in(files, folder, ANY_DEPTH));
            }
        }
        let mut assets = Vec::new();
        // An index gives its latest first, and here the first by name should win a tie.
        for (path, file) in found.iter().rev() {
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
