//! Finds the rigs and models that lie near a clip without having been opened.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::open_file::Opener;
use crate::cache::Memo;
use crate::catalog::{AssetIndex, Catalog, Found, Rank};
use crate::families::{FAMILIES, NearbyAssets};
use crate::progress::Progress;
use crate::storage::files_with_extension;

/// The assets of the folders that have been looked into, by folder and depth.
#[derive(Debug, Default)]
pub struct NearbyFolders(Memo<(PathBuf, usize), Arc<AssetIndex>>);

impl NearbyAssets for NearbyFolders {
    fn in_folder(&self, open: &Catalog, folder: &Path, depth: usize) -> Arc<AssetIndex> {
        let read = || Arc::new(read_folder(open, folder, depth));
        self.0.get((folder.into(), depth), read)
    }
}

fn read_folder(open: &Catalog, folder: &Path, depth: usize) -> AssetIndex {
    let mut extensions = Vec::new();
    for family in FAMILIES {
        extensions.extend(family.companion_extensions());
    }
    let progress = Progress::default();
    let opener = Opener::new(Vec::new(), &progress);
    let mut assets = Vec::new();
    for path in files_with_extension(folder, depth, &extensions) {
        for item in opener.open_path(&path, Rank::Nearby) {
            if let Found::Asset(asset) = item
                && open.assets().get(asset.id).is_none()
            {
                assets.push(asset);
            }
        }
    }
    // An index gives its latest first, and here the first by name should win a tie.
    assets.reverse();
    let mut index = AssetIndex::default();
    index.extend(assets);
    index
}
