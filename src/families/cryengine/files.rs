//! Lists folders and packages, and reads files, each only once.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cache::{AnyCache, Memo, key_of};
use crate::families::context::Context;
use crate::formats::cryengine::path;
use crate::formats::{self, limits};
use crate::storage::{Members, ReadError, Source, has_extension, walk};

/// No more folders than this are taken to be one folder in several letter cases.
const MOST_SPELLINGS: usize = 8;

/// The caches of a scan, or those of the library.
pub struct Files<'a> {
    /// What depends only on one version of one file.
    parsed: &'a AnyCache,
    /// What depends on which files there are.
    listed: Arc<Listed>,
}

/// Values of any type, by a key that includes the type.
#[derive(Default)]
struct Listed(Memo<u64, Arc<dyn Any + Send + Sync>>);

/// What one folder on disk holds, by name in lower case.
#[derive(Debug, Default)]
pub struct Listing {
    pub folder: PathBuf,
    pub files: HashMap<String, PathBuf>,
    /// Its `.pak` files. A later name comes first, as a patch overrides what it patches.
    pub packages: Vec<Arc<Source>>,
    folders: HashMap<String, Vec<PathBuf>>,
}

/// Where a file is.
#[derive(Debug, Clone)]
pub enum Location {
    Loose(PathBuf),
    Packed(Arc<Source>),
}

impl Location {
    /// Addresses the file as it is now, unless it is gone.
    pub fn source(&self) -> Option<Arc<Source>> {
        match self {
            Self::Loose(path) => Source::disk(path).ok(),
            Self::Packed(source) => Some(source.clone()),
        }
    }
}

impl<'a> Files<'a> {
    pub fn of_scan(cache: &'a AnyCache) -> Self {
        Self {
            parsed: cache,
            listed: cache.get_or_default(0),
        }
    }

    pub fn of_library(context: &Context<'a>) -> Self {
        Self {
            parsed: context.parsed,
            listed: context.folders.get_or_default(0),
        }
    }

    /// Returns what `read` makes of the bytes of `source`. There is one such value of each type.
    pub fn parse<T: Any + Send + Sync>(
        &self,
        source: &Source,
        read: impl FnOnce(&[u8]) -> formats::Result<T>,
    ) -> Result<Arc<T>, ReadError> {
        let read = || Ok(read(&source.read()?)?);
        self.parsed.get_or_read(source.version(), read)
    }

    /// Returns the value of this type and `key`, which is worked out once until more is opened.
    ///
    /// `compute` must not ask for the same value, and must not wait for a thread pool.
    pub fn remember<T: Any + Send + Sync>(
        &self,
        key: impl Hash,
        compute: impl Fn() -> T,
    ) -> Arc<T> {
        let key = key_of((std::any::TypeId::of::<T>(), key));
        let value = self.listed.0.get(key, || Arc::new(compute()));
        value.downcast().unwrap_or_else(|_| Arc::new(compute()))
    }

    pub fn list(&self, folder: &Path) -> Arc<Listing> {
        self.remember(folder, || list(folder))
    }

    /// Lists the subfolders of `listings` whose name in lower case is `name`.
    pub fn step_into(&self, listings: &[Arc<Listing>], name: &str) -> Vec<Arc<Listing>> {
        let spellings = listings.iter().filter_map(|each| each.folders.get(name));
        let folders = spellings.flatten().take(MOST_SPELLINGS);
        folders.map(|folder| self.list(folder)).collect()
    }

    /// Lists the files under `folder`, down to `depth`.
    pub fn walk(&self, folder: &Path, depth: usize) -> Arc<Vec<PathBuf>> {
        self.remember((folder, depth), || {
            let paths = walk(folder, depth).filter_map(Result::ok);
            paths.take(limits::ARCHIVE_ENTRIES.most).collect()
        })
    }

    /// Lists a ZIP file's members by their paths in lower case. One that cannot be read has none.
    pub fn members(&self, package: &Arc<Source>) -> Arc<BTreeMap<String, Arc<Source>>> {
        self.parsed.get_or_compute(package.version(), || {
            let mut by_path = BTreeMap::new();
            let Ok(members) = Members::of_zip(package) else {
                return by_path;
            };
            let outer = package.member_path();
            for member in members.into_list().into_iter().flatten() {
                if let Some(own) = member.member_path().strip_prefix(&outer)
                    && !member.file_name().is_empty()
                {
                    by_path.entry(path::key(own)).or_insert(member);
                }
            }
            by_path
        })
    }
}

fn list(folder: &Path) -> Listing {
    let mut listing = Listing {
        folder: folder.into(),
        ..Listing::default()
    };
    let Ok(entries) = folder.read_dir() else {
        return listing;
    };
    let mut entries: Vec<_> = entries.flatten().collect();
    entries.sort_by_cached_key(|entry| entry.file_name());
    for entry in entries {
        let name = entry.file_name().to_string_lossy().to_ascii_lowercase();
        let path = entry.path();
        let is_plain_file = entry.file_type().is_ok_and(|kind| kind.is_file());
        if !is_plain_file && path.is_dir() {
            listing.folders.entry(name).or_default().push(path);
            continue;
        }
        if has_extension(&path, &["pak"]) {
            listing.packages.extend(Source::disk(&path));
        }
        listing.files.entry(name).or_insert(path);
    }
    listing.packages.reverse();
    listing
}
