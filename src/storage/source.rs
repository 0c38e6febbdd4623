//! Where bytes come from: a file, or a member of a container at any depth.
//!
//! A file is opened for one job and closed again. It is never mapped, and stays open no longer than
//! its reader lives, so that other tools can rewrite it.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::error::ReadError;
use super::identity::{Stamp, digest, extend_digest, identity_of};
use super::packing::{Packing, read_up_to};
use super::range_reader::RangeReader;
use super::unpacked::Unpacked;
use crate::formats::{self, FormatError, limits};

/// Half of a game's packages have a table that is shorter than this.
const FIRST_UNPACKED_READ: usize = 384;
/// How many stored bytes are fetched at a time when only a member's start is wanted.
const SMALL_BUFFER: usize = 1024;

/// The address of some bytes, in one version of their file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Source {
    /// The file's name, or the member's path in its container.
    name: String,
    identity: u64,
    length: u64,
    origin: Origin,
    #[serde(skip)]
    unpacked: Unpacked,
}

#[derive(Debug, Serialize, Deserialize)]
enum Origin {
    Disk {
        file: DiskFile,
        /// Stands for the folder that the file is in.
        folder: u64,
    },
    /// Bytes that are part of the program, or that a test made.
    Memory { bytes: Bytes, version: u64 },
    Member {
        container: Arc<Source>,
        stored: Range<u64>,
        packing: Packing,
    },
    /// Bytes that have not been saved. They count as lying where the original does.
    Edited {
        original: Arc<Source>,
        bytes: Bytes,
        version: u64,
    },
}

/// A file on disk, as it was when it was opened.
#[derive(Debug, Serialize, Deserialize)]
pub struct DiskFile {
    pub path: PathBuf,
    pub stamp: Stamp,
}

/// What a container's table says of one member.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Member {
    /// Its path in the container. The text is untrusted.
    pub path: String,
    /// How many earlier members have the same path.
    pub repeat: usize,
    /// Where its stored bytes lie in the container.
    pub stored: Range<u64>,
    pub packing: Packing,
    /// The length of its content.
    pub length: u64,
}

impl Member {
    /// Describes a member that is stored as it is, and is the first of its path.
    pub fn plain(path: String, stored: Range<u64>) -> Self {
        Self {
            path,
            repeat: 0,
            length: stored.end.saturating_sub(stored.start),
            stored,
            packing: Packing::Plain,
        }
    }
}

impl Source {
    fn new(name: String, identity: u64, length: u64, origin: Origin) -> Arc<Self> {
        Arc::new(Self {
            name,
            identity,
            length,
            origin,
            unpacked: Unpacked::default(),
        })
    }

    /// Addresses the file at `path` as it is now.
    pub fn disk(path: &Path) -> io::Result<Arc<Self>> {
        let stamp = Stamp::of(path)?;
        let absolute = std::path::absolute(path)?;
        let folder = absolute.parent().unwrap_or(&absolute);
        let origin = Origin::Disk {
            file: DiskFile {
                path: path.into(),
                stamp,
            },
            folder: digest(folder.as_os_str().as_encoded_bytes()),
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self::new(
            name.into(),
            identity_of(path),
            stamp.length,
            origin,
        ))
    }

    /// Makes `bytes` stand in for a file called `name`.
    pub fn memory(name: &str, bytes: Bytes) -> Arc<Self> {
        let length = bytes.len() as u64;
        let version = digest(&bytes);
        let origin = Origin::Memory { bytes, version };
        Self::new(name.into(), digest(name), length, origin)
    }

    /// Addresses a member of this container.
    pub fn member(self: &Arc<Self>, member: Member) -> Arc<Self> {
        let by_path = extend_digest(self.identity, &member.path);
        let identity = extend_digest(by_path, (member.repeat as u64).to_le_bytes());
        let origin = Origin::Member {
            container: self.clone(),
            stored: member.stored,
            packing: member.packing,
        };
        Self::new(member.path, identity, member.length, origin)
    }

    /// Addresses the `length` bytes inside a WESYS wrapper. They go by the wrapper's name.
    pub fn unwrapped(self: &Arc<Self>, length: u64) -> Arc<Self> {
        let origin = Origin::Member {
            container: self.clone(),
            stored: 0..self.length,
            packing: Packing::Wesys,
        };
        Self::new(self.name.clone(), self.identity, length, origin)
    }

    /// Makes `bytes` stand in for its content: a new version, with the same name and place.
    pub fn edited(self: &Arc<Self>, bytes: Bytes) -> Arc<Self> {
        let original = match &self.origin {
            Origin::Edited { original, .. } => original,
            _ => self,
        };
        let length = bytes.len() as u64;
        let origin = Origin::Edited {
            original: original.clone(),
            version: extend_digest(original.version(), &bytes),
            bytes,
        };
        Self::new(self.name.clone(), self.identity, length, origin)
    }

    /// Returns a number that stays the same when the file changes.
    pub fn identity(&self) -> u64 {
        self.identity
    }

    /// Returns a number that changes with the file.
    pub fn version(&self) -> u64 {
        if let Origin::Edited { version, .. } = self.origin {
            return version;
        }
        match &self.outermost().origin {
            Origin::Disk { file, .. } => file.stamp.version_of(self.identity),
            Origin::Memory { version, .. } => extend_digest(self.identity, version.to_le_bytes()),
            Origin::Member { .. } | Origin::Edited { .. } => self.identity,
        }
    }

    /// Returns the length of the content. For an entry of a `.dat` it is only an upper bound.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// Returns a file's name, or a member's whole path in its container.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn file_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    pub fn stem(&self) -> &str {
        match self.file_name().rsplit_once('.') {
            Some((stem, _)) => stem,
            None => self.file_name(),
        }
    }

    /// Returns the extension in lower case.
    pub fn extension(&self) -> String {
        match self.file_name().rsplit_once('.') {
            Some((_, extension)) => extension.to_ascii_lowercase(),
            None => String::new(),
        }
    }

    /// Returns the file on disk that holds it, at whatever depth.
    pub fn file(&self) -> Option<&DiskFile> {
        match &self.outermost().origin {
            Origin::Disk { file, .. } => Some(file),
            _ => None,
        }
    }

    /// Returns the identity of the outermost file that holds it.
    pub fn file_identity(&self) -> u64 {
        self.outermost().identity
    }

    /// Returns its path on disk, unless it is inside a package.
    pub fn own_path(&self) -> Option<&Path> {
        match &self.with_wrapper().origin {
            Origin::Disk { file, .. } => Some(&file.path),
            _ => None,
        }
    }

    /// Returns the innermost package that holds it.
    pub fn package(&self) -> Option<&Arc<Self>> {
        match &self.with_wrapper().origin {
            Origin::Member { container, .. } => Some(container),
            _ => None,
        }
    }

    /// Returns how the innermost package that holds it stores it.
    pub fn packing(&self) -> Option<&Packing> {
        match &self.with_wrapper().origin {
            Origin::Member { packing, .. } => Some(packing),
            _ => None,
        }
    }

    /// Returns its path in the game, if it is in a package that stores that.
    pub fn game_file(&self) -> Option<&str> {
        match &self.with_wrapper().origin {
            Origin::Member {
                packing: Packing::Plain | Packing::Crilayla,
                ..
            } => Some(&self.name),
            _ => None,
        }
    }

    /// Returns its path inside its file, through every package. A file's own is empty.
    pub fn member_path(&self) -> String {
        match self.package() {
            Some(package) => {
                let own = self.name.trim_start_matches('/');
                format!("{}/{own}", package.member_path())
            }
            None => String::new(),
        }
    }

    /// Returns a number that it shares with everything else in its package, or else its folder.
    pub fn place(&self) -> u64 {
        match &self.with_wrapper().origin {
            Origin::Disk { folder, .. } => *folder,
            Origin::Member { container, .. } => container.identity,
            Origin::Memory { .. } | Origin::Edited { .. } => self.identity,
        }
    }

    fn outermost(&self) -> &Self {
        match &self.origin {
            Origin::Member { container, .. } => container.outermost(),
            Origin::Edited { original, .. } => original.outermost(),
            Origin::Disk { .. } | Origin::Memory { .. } => self,
        }
    }

    /// Steps out of any edit or wrappers, which are not packages, to the file as it is stored.
    fn with_wrapper(&self) -> &Self {
        match &self.origin {
            Origin::Member {
                container,
                packing: Packing::Wesys,
                ..
            } => container.with_wrapper(),
            Origin::Edited { original, .. } => original.with_wrapper(),
            _ => self,
        }
    }

    /// Opens it for reading by range. A packed member is unpacked whole, and kept for a while.
    ///
    /// This fails if the file has changed, as offsets into one version mean nothing in the next.
    pub fn open(&self) -> Result<RangeReader, ReadError> {
        match &self.origin {
            Origin::Disk { file, .. } => {
                if Stamp::of(&file.path)? != file.stamp {
                    let cause = "the file has changed since it was opened; open it again";
                    return Err(ReadError::explained(cause));
                }
                Ok(RangeReader::of_file(File::open(&file.path)?, self.length))
            }
            Origin::Memory { bytes, .. } | Origin::Edited { bytes, .. } => {
                Ok(RangeReader::of_bytes(bytes.clone()))
            }
            Origin::Member {
                container,
                stored,
                packing,
            } => {
                let open_stored =
                    || Ok::<_, ReadError>(container.open()?.part(stored.clone(), "member")?);
                if !packing.is_sequential() {
                    return packing.open_in_place(open_stored()?);
                }
                let unpack = || packing.unpack(open_stored()?, self.length);
                Ok(RangeReader::of_bytes(self.unpacked.get_or_unpack(unpack)?))
            }
        }
    }

    /// Reads all of it.
    pub fn read(&self) -> Result<Bytes, ReadError> {
        self.open()?.read_all()
    }

    /// Reads up to `count` bytes from its start, and unpacks no more than that takes.
    pub fn read_head(&self, count: u64) -> Result<Vec<u8>, ReadError> {
        Ok(read_up_to(self.stream()?, count)?)
    }

    /// Parses a table near its start, and unpacks little more than that needs: while `parse` finds
    /// its bytes cut short, it is given more.
    pub fn parse_start<T>(
        &self,
        parse: impl Fn(&[u8]) -> formats::Result<T>,
    ) -> Result<T, ReadError> {
        let mut stream = self.stream()?;
        let mut start = Vec::with_capacity(FIRST_UNPACKED_READ);
        loop {
            let wanted = limits::TEXT_BYTES.check(FIRST_UNPACKED_READ.max(2 * start.len()))?;
            let count = stream
                .by_ref()
                .take(wanted as u64)
                .read_to_end(&mut start)?;
            match parse(&start) {
                Err(FormatError::Truncated { .. }) if count == wanted => {}
                outcome => return Ok(outcome?),
            }
        }
    }

    /// Returns its content from the start, to be read in small amounts.
    fn stream(&self) -> Result<Box<dyn Read>, ReadError> {
        match &self.origin {
            // The other packings cannot be undone in part, so those members may as well be kept.
            Origin::Member {
                container,
                stored,
                packing: packing @ (Packing::Zip { .. } | Packing::Qar { .. }),
            } => {
                let stored = container.open()?.part(stored.clone(), "member")?;
                packing.stream(stored, SMALL_BUFFER)
            }
            _ => Ok(Box::new(self.open()?)),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(path) = self.own_path() {
            path.display().fmt(formatter)
        } else if let Some(package) = self.package() {
            write!(formatter, "{package}/{}", self.name.trim_start_matches('/'))
        } else {
            self.name.fmt(formatter)
        }
    }
}

/// Reads the whole file at `path`, within the limit on a file's size.
pub fn read_file(path: &Path) -> Result<Bytes, ReadError> {
    Source::disk(path)?.read()
}
