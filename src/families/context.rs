//! What the library lends a family while it decodes, binds and loads.

use std::path::Path;
use std::sync::Arc;

use super::character::CharacterCache;
use super::texture_cache::{TextureCache, TextureQuality};
use crate::cache::AnyCache;
use crate::catalog::{Asset, AssetId, AssetIndex, Catalog, LayoutGroup, Names, Role};
use crate::storage::{Source, folder_of};

/// How to read 16-bit positions. Sources disagree about PES, so the user can choose.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum PositionScale {
    /// Go by the clip's own header
    #[default]
    Auto,
    /// A half float times 128
    Mgsv,
    /// A half float divided by 128
    Pes,
    /// A half float in centimetres, as some PES tools have it
    Centimetres,
}

/// Finds assets on disk that the user has not opened.
pub trait NearbyAssets: Sync {
    /// Indexes the assets in `folder`, down to `depth`, that `open` lacks.
    fn in_folder(&self, open: &Catalog, folder: &Path, depth: usize) -> Arc<AssetIndex>;
}

/// The open files, the user's settings and the library's caches.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub catalog: &'a Catalog,
    pub position_scale: PositionScale,
    /// Tables, skeletons and rigs that have been parsed, by the version of their file.
    pub parsed: &'a AnyCache,
    pub characters: &'a CharacterCache,
    pub nearby: &'a dyn NearbyAssets,
    /// What has been listed of folders. It is forgotten when the user opens more.
    pub folders: &'a AnyCache,
    pub textures: &'a TextureCache,
    pub texture_quality: TextureQuality,
}

impl<'a> Context<'a> {
    pub fn names(&self) -> &'a Names {
        self.catalog.names()
    }

    /// Returns the assets that are open.
    pub fn open_assets(&self) -> AssetSearch {
        AssetSearch {
            indexes: vec![self.catalog.assets().clone()],
        }
    }

    /// Returns the assets that are open, and those in the folder of `source`.
    pub fn assets_beside(&self, source: &Source) -> AssetSearch {
        let mut search = self.open_assets();
        // Nothing but the game's other containers lies beside one of them.
        if let Some(file) = source.file()
            && self.catalog.install_of(source).is_none()
        {
            self.add_folder(&mut search, folder_of(&file.path), 1);
        }
        search
    }

    /// Widens `search` by the assets in `folder`, down to `depth`.
    pub fn add_folder(&self, search: &mut AssetSearch, folder: &Path, depth: usize) {
        if let Ok(folder) = std::path::absolute(folder)
            && !self.catalog.covers(&folder)
        {
            let index = self.nearby.in_folder(self.catalog, &folder, depth);
            search.indexes.push(index);
        }
    }
}

/// Several indexes, searched as one: what is open comes first, then what lies nearby.
///
/// Each method is that of [`AssetIndex`]. Folders can overlap, so an asset may come up twice.
#[derive(Debug, Clone)]
pub struct AssetSearch {
    indexes: Vec<Arc<AssetIndex>>,
}

impl AssetSearch {
    pub fn get(&self, id: AssetId) -> Option<&Arc<Asset>> {
        self.indexes.iter().find_map(|index| index.get(id))
    }

    pub fn named(&self) -> impl Iterator<Item = &Arc<Asset>> {
        self.indexes.iter().flat_map(|index| index.named())
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Arc<Asset>> {
        let indexes = self.indexes.iter();
        indexes.flat_map(move |index| index.with_role(role))
    }

    pub fn in_place(&self, place: u64) -> impl Iterator<Item = &Arc<Asset>> {
        let indexes = self.indexes.iter();
        indexes.flat_map(move |index| index.in_place(place))
    }

    pub fn with_stem(&self, stem: &str) -> impl Iterator<Item = &Arc<Asset>> {
        self.indexes
            .iter()
            .flat_map(move |index| index.with_stem(stem))
    }

    pub fn at_game_path<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a Arc<Asset>> {
        self.indexes
            .iter()
            .flat_map(move |index| index.at_game_path(path))
    }

    pub fn with_prefix(&self, prefix: &str) -> impl Iterator<Item = &Arc<Asset>> {
        let indexes = self.indexes.iter();
        indexes.flat_map(move |index| index.with_prefix(prefix))
    }

    pub fn with_uv_animation(&self, name: &str) -> impl Iterator<Item = &Arc<Asset>> {
        let indexes = self.indexes.iter();
        indexes.flat_map(move |index| index.with_uv_animation(name))
    }

    pub fn groups(&self) -> impl Iterator<Item = &LayoutGroup> {
        self.indexes.iter().flat_map(|index| index.groups())
    }

    pub fn groups_with_bones(&self, hashes: &[u32]) -> Vec<(&LayoutGroup, usize)> {
        let indexes = self.indexes.iter();
        indexes
            .flat_map(|index| index.groups_with_bones(hashes))
            .collect()
    }
}
