//! The folder from which a project's files name each other, and the files under it.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::files::{Files, Listing, Location};
use crate::formats::cryengine::path;
use crate::storage::{Source, folder_of};

/// The folders that lie directly in the asset root of nearly every project.
pub const USUAL_FOLDERS: [&str; 3] = ["objects", "animations", "characters"];

/// A folder of a project: one on disk, or one inside the packages that lie in that.
#[derive(Debug, Clone)]
pub struct Folder {
    pub on_disk: Option<PathBuf>,
    /// The rest of the way, in lower case. It is empty unless the folder was reached in a package.
    inner: String,
    /// The package that it was reached in, which need not be a `.pak`.
    package: Option<Arc<Source>>,
}

/// A file that a search has found.
#[derive(Debug, Clone)]
pub struct FoundFile {
    /// Its name, in its own letter case.
    pub name: String,
    pub location: Location,
}

/// Some packed files, and the path in them that a search has come to.
struct InPackage {
    members: Arc<BTreeMap<String, Arc<Source>>>,
    path: String,
}

impl Folder {
    /// Returns the folder that holds `source`. A package's files count as lying beside it.
    pub fn of(source: &Source) -> Self {
        let mut folder = Self {
            on_disk: source.file().map(|file| absolute(folder_of(&file.path))),
            inner: String::new(),
            package: source.package().cloned(),
        };
        if let Some(package) = &folder.package {
            let member_path = source.member_path();
            let own = member_path.strip_prefix(&package.member_path());
            folder.inner = path::folder(&path::key(own.unwrap_or_default())).into();
        }
        folder
    }

    pub fn at(folder: &Path) -> Self {
        Self {
            on_disk: Some(absolute(folder)),
            inner: String::new(),
            package: None,
        }
    }

    /// Finds the asset root of `source`: the nearest folder above it that has one of the files or
    /// folders that it names, or else the one that the usual layout suggests.
    pub fn asset_root(files: &Files, source: &Source, named: &[&str]) -> Self {
        let own = Self::of(source);
        for folder in own.ancestors() {
            if named.iter().any(|path| folder.has(files, path)) {
                return folder;
            }
        }
        own.usual_root(files).unwrap_or(own)
    }

    /// Returns the asset root, if this folder is in one of the [`USUAL_FOLDERS`].
    pub fn usual_root(&self, files: &Files) -> Option<Self> {
        let mut roots = Vec::new();
        for folder in self.ancestors() {
            if USUAL_FOLDERS.contains(&folder.name().as_str()) {
                roots.extend(folder.parent());
            }
        }
        // `Objects/Characters/Animations` has all three names, and only one root.
        let with_objects = roots.iter().find(|root| root.has(files, "objects"));
        with_objects.or(roots.first()).cloned()
    }

    fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), Self::parent)
    }

    fn parent(&self) -> Option<Self> {
        if self.inner.is_empty() {
            return Some(Self {
                on_disk: Some(self.on_disk.as_ref()?.parent()?.into()),
                inner: String::new(),
                package: None,
            });
        }
        Some(Self {
            inner: path::folder(&self.inner).into(),
            ..self.clone()
        })
    }

    fn name(&self) -> String {
        match &self.on_disk {
            Some(folder) if self.inner.is_empty() => {
                let name = folder.file_name().unwrap_or_default();
                name.to_string_lossy().to_ascii_lowercase()
            }
            _ => path::file_name(&self.inner).into(),
        }
    }

    /// Returns the way from this folder down to `source`, in lower case.
    pub fn path_of(&self, source: &Source) -> Option<String> {
        let mut way = source.file_name().to_ascii_lowercase();
        for folder in Self::of(source).ancestors() {
            if folder.on_disk == self.on_disk && folder.inner == self.inner {
                return Some(way);
            }
            way = format!("{}/{way}", folder.name());
        }
        None
    }

    /// Returns a value that tells this folder from any other.
    pub fn key(&self) -> impl std::hash::Hash {
        let package = self.package.as_ref().map(|package| package.version());
        (&self.on_disk, &self.inner, package)
    }

    /// Finds the file at `path`, in any letter case. A loose file wins over a packed one.
    pub fn find(&self, files: &Files, path: &str) -> Option<Arc<Source>> {
        let key = path::key(&path::join(&self.inner, &path::tidy(path)));
        for listing in self.listings(files, path::folder(&key)) {
            if let Some(file) = listing.files.get(path::file_name(&key)) {
                return Source::disk(file).ok();
            }
        }
        let packages = self.packages(files, &key);
        let mut members = packages.iter().map(|each| each.members.get(&each.path));
        members.find_map(|member| member.cloned())
    }

    /// Finds a file that `referrer` names. Files that were copied out of their project are found
    /// by name beside it.
    pub fn find_for(&self, files: &Files, path: &str, referrer: &Source) -> Option<Arc<Source>> {
        let beside = || Self::of(referrer).find(files, path::file_name(path));
        self.find(files, path).or_else(beside)
    }

    /// Tells whether there is a file or a folder at `path`.
    fn has(&self, files: &Files, path: &str) -> bool {
        if path.is_empty() {
            return false;
        }
        let key = path::key(&path::join(&self.inner, path));
        !self.listings(files, &key).is_empty()
            || self.find(files, path).is_some()
            || (self.packages(files, &key).iter()).any(|each| each.below().next().is_some())
    }

    /// Lists the files in the subfolder `folder`, down to `depth`, by their paths from this folder
    /// in lower case. At a depth of 1 those are its own.
    pub fn files_in(
        &self,
        files: &Files,
        folder: &str,
        depth: usize,
    ) -> BTreeMap<String, FoundFile> {
        let key = path::key(&path::join(&self.inner, folder));
        let mut found = BTreeMap::new();
        let mut add = |below: &str, name: &str, location: Location| {
            if below.split('/').count() <= depth {
                let name = name.into();
                let path = path::key(&path::join(folder, below));
                found.entry(path).or_insert(FoundFile { name, location });
            }
        };
        for listing in self.listings(files, &key) {
            for file in files.walk(&listing.folder, depth).iter() {
                let below = file.strip_prefix(&listing.folder).unwrap_or(file);
                let below = path::tidy(&below.to_string_lossy());
                add(
                    &below,
                    path::file_name(&below),
                    Location::Loose(file.clone()),
                );
            }
        }
        for package in self.packages(files, &key) {
            for (below, member) in package.below() {
                add(below, member.file_name(), Location::Packed(member.clone()));
            }
        }
        found
    }

    /// Lists the folders on disk that `key` leads to. Where letter case counts, there may be two.
    fn listings(&self, files: &Files, key: &str) -> Vec<Arc<Listing>> {
        let mut listings: Vec<_> = self.on_disk.iter().map(|top| files.list(top)).collect();
        for part in key.split_terminator('/') {
            listings = files.step_into(&listings, part);
        }
        listings
    }

    /// Lists the packages that could hold `key`: its own, and those in the folders on the way.
    fn packages(&self, files: &Files, key: &str) -> Vec<InPackage> {
        let mut packages = Vec::new();
        let mut add = |package: &Arc<Source>, path: &str| {
            let members = files.members(package);
            let path = path.into();
            packages.push(InPackage { members, path });
        };
        if let Some(package) = &self.package {
            add(package, key);
        }
        let mut listings = self.listings(files, "");
        let mut rest = key;
        while !listings.is_empty() {
            for package in listings.iter().flat_map(|listing| &listing.packages) {
                add(package, rest);
            }
            let (part, after) = rest.split_once('/').unwrap_or((rest, ""));
            listings = files.step_into(&listings, part);
            rest = after;
        }
        packages
    }
}

impl InPackage {
    /// Lists the members in the folder at its path, each with the rest of its own path.
    fn below(&self) -> impl Iterator<Item = (&str, &Arc<Source>)> {
        let mut prefix = self.path.clone();
        if !prefix.is_empty() {
            prefix.push('/');
        }
        let members = self.members.range(prefix.clone()..);
        members.map_while(move |(path, member)| Some((path.strip_prefix(&prefix)?, member)))
    }
}

/// Returns a path whose ancestors are the folders above it. Links are left as they are if possible.
fn absolute(folder: &Path) -> PathBuf {
    let climbs = folder.components().any(|part| part == Component::ParentDir);
    let absolute = if climbs {
        folder.canonicalize()
    } else {
        std::path::absolute(folder)
    };
    absolute.unwrap_or_else(|_| folder.into())
}
