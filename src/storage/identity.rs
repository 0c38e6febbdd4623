//! Numbers that stand for files and their versions. They are the same in every run and release,
//! so they may be stored.

use std::fs;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

/// Sums up some bytes in one number.
pub fn digest(bytes: impl AsRef<[u8]>) -> u64 {
    extend_digest(0, bytes)
}

/// Sums up some bytes together with an earlier digest.
pub fn extend_digest(earlier: u64, bytes: impl AsRef<[u8]>) -> u64 {
    xxh64(bytes.as_ref(), earlier)
}

/// Returns a number that is the same for every spelling of a path.
pub fn identity_of(path: &Path) -> u64 {
    let canonical = fs::canonicalize(path);
    let path = canonical.as_deref().unwrap_or(path);
    digest(path.as_os_str().as_encoded_bytes())
}

/// What tells one version of a file from the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub length: u64,
    /// When the file was last written, in nanoseconds from 1970.
    modified: u128,
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        // Reading a pipe or a device might never end.
        if !metadata.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let modified = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
        let since_1970 = match modified.duration_since(SystemTime::UNIX_EPOCH) {
            Ok(after) => after,
            Err(before) => before.duration(),
        };
        Ok(Self {
            length: metadata.len(),
            modified: since_1970.as_nanos(),
        })
    }

    /// Sums up this version of whatever has `identity`.
    pub fn version_of(self, identity: u64) -> u64 {
        let with_length = extend_digest(identity, self.length.to_le_bytes());
        extend_digest(with_length, self.modified.to_le_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored choices and indexes refer to files by these numbers.
    #[test]
    fn digests_never_change() {
        assert_eq!(digest(""), 0xEF46_DB37_51D8_E999);
        assert_eq!(digest("abc"), 0x44BC_2CF5_AD77_0999);
    }
}
