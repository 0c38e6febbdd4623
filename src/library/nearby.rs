//! Where to look for a clip's companions: among what is open, then in its folder, then in its `Assets` tree.

use std::path::Path;
use std::sync::Arc;

use super::cache::Companions;
use super::open::Opener;
use super::scan::{folder_of, walk};
use super::unpacked::{FOLDER_SUFFIX, Layouts};
use super::{Asset, Found, Library, Rank, Request, Source};
use crate::progress::Progress;

const COMPANION_EXTENSIONS: [&str; 6] = ["frig", "fmdl", "frdv", "ask", "skl", "dff"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Open,
    Folder,
    Tree,
}

impl Library {
    /// The assets within `reach` of `source`: those that are open first, the latest leading.
    pub(super) fn assets_near(&self, source: &Source, reach: Reach) -> Vec<Arc<Asset>> {
        let mut assets: Vec<Arc<Asset>> = self.assets.iter().rev().cloned().collect();
        assets.sort_by_key(|asset| asset.rank);
        let Some(file) = source
            .file()
            .and_then(|(path, _)| std::path::absolute(path).ok())
        else {
            return assets;
        };
        let tree = file.ancestors().find(|folder| {
            folder
                .file_name()
                .is_some_and(|name| name.eq_ignore_ascii_case("Assets"))
        });
        // An unpacked archive stands for the file that it came from.
        let unpacked = file
            .ancestors()
            .find(|folder| folder.to_string_lossy().ends_with(FOLDER_SUFFIX));
        let outer_tree = unpacked
            .and_then(|folder| folder.ancestors().find(|folder| folder.ends_with("Assets")));
        let folders = [Some(folder_of(&file)), unpacked.map(folder_of)]
            .into_iter()
            .flatten()
            .filter(|_| reach != Reach::Open);
        let trees = [tree, outer_tree]
            .into_iter()
            .flatten()
            .filter(|_| reach == Reach::Tree);

        let mut known: std::collections::HashSet<_> = assets.iter().map(|asset| asset.id).collect();
        for (folder, recursive) in folders
            .map(|folder| (folder, false))
            .chain(trees.map(|tree| (tree, true)))
        {
            let found = self.caches.nearby.get((folder.into(), recursive), || {
                companions_in(folder, recursive)
            });
            assets.extend(found.iter().filter(|asset| known.insert(asset.id)).cloned());
        }
        assets
    }
}

fn companions_in(folder: &Path, recursive: bool) -> Companions {
    let is_companion = |path: &std::path::PathBuf| {
        path.extension().is_some_and(|own| {
            COMPANION_EXTENSIONS
                .iter()
                .any(|known| own.eq_ignore_ascii_case(known))
        })
    };
    let (layouts, progress) = (Layouts::default(), Progress::default());
    let files = walk(folder, if recursive { usize::MAX } else { 1 })
        .flatten()
        .filter(is_companion);
    let found = files.flat_map(|path| {
        Opener::open(
            &Request {
                path,
                rank: Rank::Nearby,
            },
            &layouts,
            &progress,
        )
    });
    found
        .filter_map(|item| {
            if let Found::Asset(asset) = item {
                Some(Arc::new(asset))
            } else {
                None
            }
        })
        .collect()
}
