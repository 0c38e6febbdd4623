//! What the library remembers between calls. Snapshots share it until one of them changes what it depends on.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use lru::LruCache;

use super::binding::Binding;
use super::{ArchiveId, Asset, Character, ClipEntry, ClipId};
use crate::anim::Clip;

/// About 40 MB of decoded clips.
const CACHED_KEYS: usize = 2_000_000;
/// What a clip costs beyond its keys, counted in keys.
const CLIP_OVERHEAD: usize = 500;

/// A panic elsewhere is reported there; what the lock guards is only ever a cache.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Works out each value once, however many threads ask.
#[derive(Debug)]
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let cell = lock(&self.0).entry(key).or_default().clone();
        cell.get_or_init(compute).clone()
    }
}

#[derive(Debug)]
pub struct ClipCache {
    clips: LruCache<ClipId, (Arc<ClipEntry>, Arc<Clip>)>,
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
    /// Ids survive a reload, so the entry must be the very same too.
    pub fn get(&mut self, entry: &Arc<ClipEntry>) -> Option<Arc<Clip>> {
        self.clips
            .get(&entry.id)
            .filter(|(cached, _)| Arc::ptr_eq(cached, entry))
            .map(|(_, clip)| clip.clone())
    }

    pub fn put(&mut self, entry: &Arc<ClipEntry>, clip: &Arc<Clip>) {
        let cost = |clip: &Clip| clip.key_count() + CLIP_OVERHEAD;
        self.cost += cost(clip);
        self.cost -= self
            .clips
            .put(entry.id, (entry.clone(), clip.clone()))
            .map_or(0, |(_, old)| cost(&old));
        while self.cost > CACHED_KEYS
            && let Some((_, (_, old))) = self.clips.pop_lru()
        {
            self.cost -= cost(&old);
        }
    }
}

pub type Companions = Arc<[Arc<Asset>]>;

#[derive(Debug, Clone, Default)]
pub struct Caches {
    pub clips: Arc<Mutex<ClipCache>>,
    /// By archive and the shape of the clip.
    pub bindings: Arc<Memo<(ArchiveId, u64), Binding>>,
    /// By their ingredients, so that clips of different archives share one figure.
    pub characters: Arc<Memo<u64, Arc<Character>>>,
    /// By folder, and whether its subfolders count.
    pub nearby: Arc<Memo<(PathBuf, bool), Companions>>,
}

impl Caches {
    pub fn forget_bindings(&mut self) {
        *self = Self {
            clips: self.clips.clone(),
            ..Self::default()
        };
    }

    pub fn forget_all(&mut self) {
        *self = Self::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::{Curve, CurveKind};
    use crate::library::Library;

    #[test]
    fn the_least_recently_used_clip_makes_room() {
        let mut library = Library::default();
        library.add_demo();
        let entries: Vec<_> = library.clips().collect();
        let curve = Curve::new(
            CurveKind::Scalar,
            vec![0.0; CACHED_KEYS * 2 / 5],
            Vec::new(),
        );
        let (mut cache, large) = (
            ClipCache::default(),
            Arc::new(Clip {
                curves: vec![curve],
                ..Clip::default()
            }),
        );
        cache.put(entries[0], &large);
        cache.put(entries[1], &large);
        cache.get(entries[0]);
        cache.put(entries[2], &large);
        assert_eq!(
            [0, 1, 2].map(|index| cache.get(entries[index]).is_some()),
            [true, false, true]
        );
    }
}
