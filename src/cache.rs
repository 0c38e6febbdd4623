//! Caches that several threads share.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use lru::LruCache;
use xxhash_rust::xxh64::Xxh64;

/// Locks a cache even after a panic in another thread, which is reported where it happened.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a cache key of any value. It can differ between builds, so it must never be stored.
pub fn key_of(value: impl Hash) -> u64 {
    let mut hasher = Xxh64::new(0);
    value.hash(&mut hasher);
    hasher.finish()
}

/// A map that works out each value once, however many threads ask for it, and keeps them all.
#[derive(Debug)]
pub struct Memo<K, V> {
    cells: Mutex<HashMap<K, Arc<OnceLock<V>>>>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self {
            cells: Mutex::default(),
        }
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// Returns the value for `key`. A thread that asks while another computes it waits.
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let cell = Arc::clone(lock(&self.cells).entry(key).or_default());
        cell.get_or_init(compute).clone()
    }
}

/// A bounded cache for values of any type, so that its owner need not know who uses it.
///
/// A value is found by its type and a key. The least recently used one makes room.
#[derive(Debug)]
pub struct AnyCache {
    values: Mutex<LruCache<(TypeId, u64), Arc<dyn Any + Send + Sync>>>,
}

impl AnyCache {
    /// Makes a cache that holds up to `capacity` values.
    pub fn new(capacity: usize) -> Self {
        let capacity = NonZeroUsize::new(capacity).unwrap_or(NonZeroUsize::MIN);
        Self {
            values: Mutex::new(LruCache::sparse(capacity)),
        }
    }

    pub fn get<T: Any + Send + Sync>(&self, key: u64) -> Option<Arc<T>> {
        let value = lock(&self.values).get(&(TypeId::of::<T>(), key))?.clone();
        value.downcast().ok()
    }

    /// Returns the value for `key`, computing it if need be.
    pub fn get_or_compute<T: Any + Send + Sync>(
        &self,
        key: u64,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        match self.get(key) {
            Some(value) => value,
            None => self.insert(key, compute()),
        }
    }

    /// Returns the value for `key`, or a new one. Threads that ask together get the same.
    pub fn get_or_default<T: Any + Send + Sync + Default>(&self, key: u64) -> Arc<T> {
        let mut values = lock(&self.values);
        let value = values.get_or_insert((TypeId::of::<T>(), key), || Arc::new(T::default()));
        value.clone().downcast().unwrap_or_default()
    }

    /// Returns the value for `key`, reading it if need be. A failure is not kept.
    pub fn get_or_read<T: Any + Send + Sync, E>(
        &self,
        key: u64,
        read: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        match self.get(key) {
            Some(value) => Ok(value),
            None => Ok(self.insert(key, read()?)),
        }
    }

    fn insert<T: Any + Send + Sync>(&self, key: u64, value: T) -> Arc<T> {
        let value = Arc::new(value);
        lock(&self.values).put((TypeId::of::<T>(), key), value.clone());
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_of_different_types_share_a_key_and_the_oldest_makes_room() {
        let cache = AnyCache::new(2);
        cache.get_or_compute(1, || 'a');
        cache.get_or_compute(1, || 7u8);
        assert_eq!(*cache.get_or_compute(1, || 'b'), 'a');

        cache.get_or_compute(2, || 'c');
        assert_eq!(cache.get::<u8>(1), None);
        assert_eq!(cache.get::<char>(1).as_deref(), Some(&'a'));
    }

    #[test]
    fn a_failed_read_is_tried_again() {
        let cache = AnyCache::new(2);
        assert_eq!(cache.get_or_read::<u8, _>(1, || Err("busy")), Err("busy"));
        assert_eq!(cache.get_or_read(1, || Ok::<u8, ()>(7)), Ok(Arc::new(7)));
    }
}
