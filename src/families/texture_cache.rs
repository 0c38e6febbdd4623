//! The decoded images that all characters share, and how good they should be.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use lru::LruCache;

use crate::anim::Image;
use crate::cache::{AnyCache, lock};

const MOST_BYTES: usize = 256 << 20;
/// What an image costs beyond its pixels.
const IMAGE_OVERHEAD: usize = 256;
/// There is a search for each game, mod or folder that a texture was missed in.
const MOST_SEARCHES: usize = 32;
/// However many textures a model has, none is made smaller than this.
const SMALLEST_SIDE: usize = 64;

/// What textures are loaded for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextureQuality {
    /// They should come soon.
    Preview,
    /// They should be complete and large.
    Export,
}

impl TextureQuality {
    /// The longest side that the textures of a model may have, if it has `count` of them.
    pub fn longest_side(self, count: usize) -> usize {
        let mut side = match self {
            Self::Preview => 1024,
            Self::Export => 2048,
        };
        while side > SMALLEST_SIDE && count * side * side * 4 > self.most_bytes_of_model() {
            side /= 2;
        }
        side
    }

    fn most_bytes_of_model(self) -> usize {
        match self {
            Self::Preview => 192 << 20,
            Self::Export => 1 << 30,
        }
    }

    /// For how long after the start of a search its result is waited for.
    pub fn longest_wait(self) -> Duration {
        match self {
            Self::Preview => Duration::from_millis(400),
            Self::Export => Duration::from_secs(60),
        }
    }
}

/// Images by a key that changes with their files. The least recently used make room.
#[derive(Debug)]
pub struct TextureCache {
    images: Mutex<Images>,
    /// The slow searches for textures, which must not be pushed out by what is cheap to read.
    pub searches: AnyCache,
}

#[derive(Debug)]
struct Images {
    by_key: LruCache<u64, Arc<Image>>,
    bytes: usize,
}

impl Default for TextureCache {
    fn default() -> Self {
        Self {
            images: Mutex::new(Images {
                by_key: LruCache::unbounded(),
                bytes: 0,
            }),
            searches: AnyCache::new(MOST_SEARCHES),
        }
    }
}

impl TextureCache {
    /// Returns the image of `key`, decoding it if need be. A failure is not kept.
    pub fn get_or_decode<E>(
        &self,
        key: u64,
        decode: impl FnOnce() -> Result<Image, E>,
    ) -> Result<Arc<Image>, E> {
        if let Some(image) = lock(&self.images).by_key.get(&key) {
            return Ok(image.clone());
        }
        let image = Arc::new(decode()?);
        let mut images = lock(&self.images);
        // Another thread may have been quicker, and the GPU tells images apart by address.
        if let Some(image) = images.by_key.get(&key) {
            return Ok(image.clone());
        }
        images.bytes += cost_of(&image);
        images.by_key.put(key, image.clone());
        while images.bytes > MOST_BYTES
            && let Some((_, oldest)) = images.by_key.pop_lru()
        {
            images.bytes -= cost_of(&oldest);
        }
        Ok(image)
    }
}

fn cost_of(image: &Image) -> usize {
    image.byte_count() + IMAGE_OVERHEAD
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_image_makes_room() {
        let cache = TextureCache::default();
        let large = || {
            let pixels = vec![[0; 4]; MOST_BYTES / 10];
            Ok::<_, ()>(Image {
                width: pixels.len() as u32,
                height: 1,
                pixels,
            })
        };
        for key in [0, 1, 0, 2] {
            cache.get_or_decode(key, large).unwrap();
        }
        let kept = [0, 1, 2].map(|key| cache.get_or_decode(key, || Err(())).is_ok());
        assert_eq!(kept, [true, false, true]);
    }

    #[test]
    fn a_model_with_many_textures_gets_smaller_ones() {
        let sides = [1, 48, 49].map(|count| TextureQuality::Preview.longest_side(count));
        assert_eq!(sides, [1024, 1024, 512]);
    }
}
