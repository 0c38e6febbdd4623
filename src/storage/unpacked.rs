//! Keeps the members that were unpacked last in memory, since their neighbours are read next.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};

use bytes::Bytes;

use super::error::ReadError;
use crate::cache::lock;

/// The members kept stay within both of these bounds. The latest is kept whatever its size.
const MOST_MEMBERS: usize = 16;
const MOST_BYTES: usize = 96 << 20;

static RECENT: Mutex<VecDeque<Arc<Vec<u8>>>> = Mutex::new(VecDeque::new());

/// The content of one packed member, for as long as it is in use or among the latest.
#[derive(Debug, Default)]
pub(super) struct Unpacked {
    content: Mutex<Weak<Vec<u8>>>,
}

/// Lets [`Bytes`] share a buffer to which a weak reference is kept.
struct Shared(Arc<Vec<u8>>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Unpacked {
    /// Returns the content. If it is gone, one thread runs `unpack` while the others wait.
    pub fn get_or_unpack(
        &self,
        unpack: impl FnOnce() -> Result<Vec<u8>, ReadError>,
    ) -> Result<Bytes, ReadError> {
        let mut slot = lock(&self.content);
        let content = match slot.upgrade() {
            Some(content) => content,
            None => {
                let content = Arc::new(unpack()?);
                *slot = Arc::downgrade(&content);
                keep(content.clone());
                content
            }
        };
        Ok(Bytes::from_owner(Shared(content)))
    }
}

fn keep(content: Arc<Vec<u8>>) {
    let mut recent = lock(&RECENT);
    recent.push_back(content);
    while recent.len() > 1 {
        let bytes: usize = recent.iter().map(|content| content.len()).sum();
        if recent.len() <= MOST_MEMBERS && bytes <= MOST_BYTES {
            break;
        }
        recent.pop_front();
    }
}
