//! Where bytes come from: a file, or a member of a member of one.
//!
//! Files are read and closed at once, never mapped or held, so that other tools can rewrite them.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::SystemTime;

use zip::ZipArchive;

use super::cache::lock;
use crate::formats::fox::wesys;
use crate::formats::limits;

pub type Bytes = Arc<Vec<u8>>;

/// The files read last stay in memory, within both of these bounds; the rest are read again when needed.
const RECENT_FILES: usize = 6;
const RECENT_BYTES: usize = 128 << 20;
static RECENT: Mutex<VecDeque<Bytes>> = Mutex::new(VecDeque::new());

/// Tells one version of a file from the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub length: u64,
    modified: Option<SystemTime>,
}

#[derive(Debug, Clone)]
pub enum Step {
    Slice(Range<usize>),
    Zip(usize),
    Wesys,
}

#[derive(Debug)]
enum Origin {
    Disk(PathBuf, Stamp),
    Embedded(Cow<'static, [u8]>),
    Member(Arc<Source>, Step),
}

#[derive(Debug)]
pub struct Source {
    /// The file's name, or the member's path.
    name: String,
    identity: u64,
    origin: Origin,
    loaded: Mutex<Weak<Vec<u8>>>,
}

pub fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The same for every spelling of a path.
pub fn identity_of(path: &Path) -> u64 {
    hash_of(fs::canonicalize(path).as_deref().unwrap_or(path))
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        // Reading a pipe or a device might never end.
        if !metadata.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        Ok(Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
        })
    }
}

impl Source {
    fn new(name: String, identity: u64, origin: Origin) -> Arc<Self> {
        Arc::new(Self {
            name,
            identity,
            origin,
            loaded: Mutex::default(),
        })
    }

    pub fn disk(path: &Path) -> io::Result<Arc<Self>> {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Ok(Self::new(
            name,
            identity_of(path),
            Origin::Disk(path.into(), Stamp::of(path)?),
        ))
    }

    pub fn embedded(name: &str, bytes: Cow<'static, [u8]>) -> Arc<Self> {
        Self::new(name.into(), hash_of(name), Origin::Embedded(bytes))
    }

    /// `repeat` tells apart members of one name.
    pub fn member(self: &Arc<Self>, name: &str, repeat: usize, step: Step) -> Arc<Self> {
        Self::new(
            name.into(),
            hash_of((self.identity, name, repeat)),
            Origin::Member(self.clone(), step),
        )
    }

    /// What a WESYS wrapper holds. It goes by the wrapper's name.
    pub fn unwrapped(self: &Arc<Self>) -> Arc<Self> {
        Self::new(
            self.name.clone(),
            self.identity,
            Origin::Member(self.clone(), Step::Wesys),
        )
    }

    /// Stays the same when the file changes.
    pub fn identity(&self) -> u64 {
        self.identity
    }

    pub fn is_same_version(&self, other: &Self) -> bool {
        self.identity == other.identity
            && self.file().map(|file| file.1) == other.file().map(|file| file.1)
    }

    pub fn file_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    pub fn stem(&self) -> &str {
        self.file_name()
            .rsplit_once('.')
            .map_or(self.file_name(), |(stem, _)| stem)
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.file_name()
            .rsplit_once('.')
            .map_or_else(String::new, |(_, extension)| extension.to_ascii_lowercase())
    }

    /// The file on disk that holds it.
    pub fn file(&self) -> Option<(&Path, Stamp)> {
        match &self.origin {
            Origin::Disk(path, stamp) => Some((path, *stamp)),
            Origin::Embedded(_) => None,
            Origin::Member(parent, _) => parent.file(),
        }
    }

    /// The identity of the file on disk that holds it, or its own if there is none.
    pub fn file_identity(&self) -> u64 {
        match &self.origin {
            Origin::Member(parent, _) => parent.file_identity(),
            Origin::Disk(..) | Origin::Embedded(_) => self.identity,
        }
    }

    /// Its path inside that file, through every package; empty if it is the file itself.
    pub fn member_path(&self) -> String {
        match &self.origin {
            Origin::Member(wrapper, Step::Wesys) => wrapper.member_path(),
            Origin::Member(package, _) => format!(
                "{}/{}",
                package.member_path(),
                self.name.trim_start_matches('/')
            ),
            Origin::Disk(..) | Origin::Embedded(_) => String::new(),
        }
    }

    /// Its path, unless it is inside a package.
    pub fn own_path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Disk(path, _) => Some(path),
            Origin::Member(parent, Step::Wesys) => parent.own_path(),
            _ => None,
        }
    }

    /// Whether both are in one package, or else in one folder.
    pub fn is_beside(&self, other: &Self) -> bool {
        match (self.own_path(), other.own_path()) {
            (Some(own), Some(other)) => own.parent() == other.parent(),
            (None, None) => self
                .package()
                .zip(other.package())
                .is_some_and(|(own, other)| own.identity == other.identity),
            _ => false,
        }
    }

    /// The innermost package that holds it.
    fn package(&self) -> Option<&Self> {
        match &self.origin {
            Origin::Member(wrapper, Step::Wesys) => wrapper.package(),
            Origin::Member(package, _) => Some(package),
            Origin::Disk(..) | Origin::Embedded(_) => None,
        }
    }

    /// Fails if the file has changed since it was opened: offsets into the old version mean nothing in the new.
    pub fn read(&self) -> io::Result<Bytes> {
        let mut loaded = lock(&self.loaded);
        if let Some(bytes) = loaded.upgrade() {
            return Ok(bytes);
        }
        let bytes = match &self.origin {
            Origin::Embedded(bytes) => bytes.to_vec(),
            Origin::Disk(_, stamp) => read_exactly(
                self.stream()?,
                limits::FILE_BYTES
                    .check(stamp.length)
                    .map_err(io::Error::other)?,
            )?,
            Origin::Member(parent, Step::Wesys) => {
                wesys::inflate(&parent.read()?).map_err(io::Error::other)?
            }
            Origin::Member(parent, Step::Zip(index)) => {
                inflate_member(&mut ZipArchive::new(parent.stream()?)?, *index)?
            }
            Origin::Member(parent, Step::Slice(range)) => {
                let mut stream = parent.stream()?;
                stream.seek(SeekFrom::Start(range.start as u64))?;
                read_exactly(stream, range.len())?
            }
        };
        Ok(keep(&mut loaded, bytes))
    }

    /// Hands over bytes that the caller has already read.
    pub fn remember(&self, bytes: Vec<u8>) -> Bytes {
        keep(&mut lock(&self.loaded), bytes)
    }

    /// For reading a part without loading the whole.
    pub fn stream(&self) -> io::Result<Box<dyn Stream>> {
        match &self.origin {
            Origin::Disk(path, stamp) if Stamp::of(path)? == *stamp => {
                Ok(Box::new(File::open(path)?))
            }
            Origin::Disk(..) => Err(io::Error::other(
                "the file has changed since it was opened; open it again",
            )),
            _ => Ok(Box::new(Cursor::new(Shared(self.read()?)))),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.origin {
            Origin::Disk(path, _) => path.display().fmt(formatter),
            Origin::Embedded(_) => self.name.fmt(formatter),
            Origin::Member(parent, Step::Wesys) => parent.fmt(formatter),
            Origin::Member(parent, _) => {
                write!(formatter, "{parent}/{}", self.name.trim_start_matches('/'))
            }
        }
    }
}

pub trait Stream: Read + Seek {}

impl<T: Read + Seek> Stream for T {}

struct Shared(Bytes);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

fn keep(loaded: &mut Weak<Vec<u8>>, bytes: Vec<u8>) -> Bytes {
    let bytes = Arc::new(bytes);
    *loaded = Arc::downgrade(&bytes);
    let mut recent = lock(&RECENT);
    recent.push_back(bytes.clone());
    while recent.len() > RECENT_FILES
        || (recent.len() > 1
            && recent.iter().map(|bytes| bytes.len()).sum::<usize>() > RECENT_BYTES)
    {
        recent.pop_front();
    }
    bytes
}

fn read_exactly(stream: impl Read, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length)?;
    stream.take(length as u64).read_to_end(&mut bytes)?;
    if bytes.len() < length {
        Err(io::ErrorKind::UnexpectedEof.into())
    } else {
        Ok(bytes)
    }
}

pub fn inflate_member(zip: &mut ZipArchive<Box<dyn Stream>>, index: usize) -> io::Result<Vec<u8>> {
    let member = zip.by_index(index)?;
    let size = limits::INFLATED_BYTES
        .check(member.size())
        .map_err(io::Error::other)?;
    let mut bytes = Vec::new();
    // One byte more, so that the checksum is tested and a false size shows.
    member.take(size as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() == size {
        Ok(bytes)
    } else {
        Err(io::Error::other(
            "it does not unpack to the size that it declares",
        ))
    }
}
