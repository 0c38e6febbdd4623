//! What the library remembers between calls.
//!
//! Snapshots share each cache until one of them changes what that cache depends on.

use std::sync::{Arc, Mutex, OnceLock};

use lru::LruCache;

use super::graphs::OpenGraphs;
use super::nearby::NearbyFolders;
use crate::anim::Clip;
use crate::cache::{AnyCache, Memo};
use crate::catalog::ArchiveId;
use crate::families::{AssetRef, Binding, CharacterCache, TextureCache};

/// Decoded clips are kept up to this many keys in all, which is about 40 MB.
const MOST_KEYS: usize = 2_000_000;
/// What a clip costs beyond its keys, counted in keys.
const CLIP_OVERHEAD: usize = 500;
/// Tables, skeletons and rigs take some tens of kilobytes each.
const MOST_PARSED: usize = 512;
/// Summaries take about a hundred bytes each, and a search needs those of a whole game at once.
const MOST_SUMMARIES: usize = 500_000;
/// The listing of an unpacked game's textures takes some tens of megabytes.
const MOST_FOLDERS: usize = 8;
/// A blend space holds the decoded clips of all its examples.
const MOST_BLEND_SPACES: usize = 32;
/// The names of an archive's clips take some hundreds of kilobytes at most.
const MOST_BASE_INDEXES: usize = 32;

/// An archive, and the number by which its family groups clips that must get the same binding.
pub type BindingKey = (ArchiveId, u64);

#[derive(Debug, Clone)]
pub struct Caches {
    /// What the families have parsed. It depends only on the files.
    pub parsed: Arc<AnyCache>,
    /// Decoded textures, which depend only on the files.
    pub textures: Arc<TextureCache>,
    /// Decoded clips, which depend on the names and the position scale too.
    pub clips: Arc<Mutex<ClipCache>>,
    /// Blend spaces. The examples of one that was opened alone depend on which assets are open.
    pub blend_spaces: Arc<AnyCache>,
    /// Small results of analysis, which depend on the position scale.
    pub summaries: Arc<AnyCache>,
    /// Whatever depends on which assets are open.
    pub assets: Arc<AssetCaches>,
    /// Bindings, which depend on the user's choices too.
    pub bindings: Arc<Memo<BindingKey, Binding>>,
    /// Small results of analysis that depend on the bindings.
    pub bound_summaries: Arc<AnyCache>,
    /// The motion graphs, which depend on everything in the catalog.
    pub graphs: Arc<OnceLock<Arc<OpenGraphs>>>,
    /// For each archive, the clips that could be bases. They too depend on the whole catalog.
    pub base_indexes: Arc<AnyCache>,
}

#[derive(Debug)]
pub struct AssetCaches {
    pub characters: CharacterCache,
    pub nearby: NearbyFolders,
    pub folders: AnyCache,
    pub alternatives: Memo<BindingKey, Arc<[AssetRef]>>,
}

impl Default for AssetCaches {
    fn default() -> Self {
        Self {
            characters: CharacterCache::default(),
            nearby: NearbyFolders::default(),
            folders: AnyCache::new(MOST_FOLDERS),
            alternatives: Memo::default(),
        }
    }
}

impl Default for Caches {
    fn default() -> Self {
        Self {
            parsed: Arc::new(AnyCache::new(MOST_PARSED)),
            textures: Arc::default(),
            clips: Arc::default(),
            blend_spaces: Arc::new(AnyCache::new(MOST_BLEND_SPACES)),
            summaries: Arc::new(AnyCache::new(MOST_SUMMARIES)),
            assets: Arc::default(),
            bindings: Arc::default(),
            bound_summaries: Arc::new(AnyCache::new(MOST_SUMMARIES)),
            graphs: Arc::default(),
            base_indexes: Arc::new(AnyCache::new(MOST_BASE_INDEXES)),
        }
    }
}

impl Caches {
    pub fn catalog_changed(&mut self) {
        self.graphs = Arc::default();
        self.base_indexes = Arc::new(AnyCache::new(MOST_BASE_INDEXES));
    }

    pub fn choice_changed(&mut self) {
        self.bindings = Arc::default();
        self.bound_summaries = Arc::new(AnyCache::new(MOST_SUMMARIES));
    }

    pub fn assets_changed(&mut self) {
        self.assets = Arc::default();
        self.blend_spaces = Arc::new(AnyCache::new(MOST_BLEND_SPACES));
        self.choice_changed();
    }

    /// Clips and figures hold the names of their tracks and bones, so both must be made again.
    pub fn names_changed(&mut self) {
        self.clips = Arc::default();
        self.assets_changed();
    }
}

/// Decoded clips by the version of their entry. The least recently used make room.
#[derive(Debug)]
pub struct ClipCache {
    clips: LruCache<u64, Arc<Clip>>,
    /// The summed cost of the clips.
    cost: usize,
}

impl Default for ClipCache {
    fn default() -> Self {
        Self {
            clips: LruCache::unbounded(),
            cost: 0,
        }
    }
}

impl ClipCache {
    pub fn get(&mut self, version: u64) -> Option<Arc<Clip>> {
        self.clips.get(&version).cloned()
    }

    pub fn put(&mut self, version: u64, clip: Arc<Clip>) {
        self.cost += cost_of(&clip);
        if let Some(replaced) = self.clips.put(version, clip) {
            self.cost -= cost_of(&replaced);
        }
        while self.cost > MOST_KEYS
            && let Some((_, oldest)) = self.clips.pop_lru()
        {
            self.cost -= cost_of(&oldest);
        }
    }
}

fn cost_of(clip: &Clip) -> usize {
    clip.key_count() + CLIP_OVERHEAD
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::{Curve, CurveKind};

    #[test]
    fn the_least_recently_used_clip_makes_room() {
        let key_count = MOST_KEYS * 2 / 5;
        let values = vec![glam::Vec4::ZERO; key_count];
        let large = Arc::new(Clip {
            curves: vec![Curve::new(CurveKind::Scalar, vec![0.0; key_count], values)],
            ..Clip::default()
        });
        let mut cache = ClipCache::default();
        cache.put(0, large.clone());
        cache.put(1, large.clone());
        cache.get(0);
        cache.put(2, large);

        let kept = [0, 1, 2].map(|version| cache.get(version).is_some());
        assert_eq!(kept, [true, false, true]);
    }
}
