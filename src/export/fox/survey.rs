//! Finds the folders that MtarTool has unpacked, and what they hold.

use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::files::{CHUNK_EXTENSION, CLIP_EXTENSION, TRACKS_EXTENSION};
use crate::export::outcome::Outcome;
use crate::formats::fox::layout::Layout;
use crate::formats::fox::wesys;
use crate::storage::{has_extension, read_file};

const FOLDER_SUFFIX: &str = "_mtar";

/// Where the archive `X.mtar` is unpacked: the folder `X_mtar`, with `X.mtar.xml` beside it.
pub struct UnpackedPaths {
    /// The `X` of those names.
    pub name: String,
    pub folder: PathBuf,
    pub manifest: PathBuf,
}

impl UnpackedPaths {
    pub fn new(parent: &Path, name: &str) -> Self {
        Self {
            name: name.into(),
            folder: parent.join(format!("{name}{FOLDER_SUFFIX}")),
            manifest: parent.join(format!("{name}.mtar.xml")),
        }
    }

    /// The unpacked folder that `path` is or lies in. The name alone does not make a folder one:
    /// it must have a manifest, or hold clips.
    pub fn enclosing(path: &Path) -> Option<Self> {
        plain_absolute(path)
            .ancestors()
            .filter_map(Self::of_folder)
            .find(|paths| paths.manifest.is_file() || paths.clip_files().next().is_some())
    }

    fn of_folder(folder: &Path) -> Option<Self> {
        Some(Self::new(folder.parent()?, archive_name(folder)?))
    }

    /// The stem of the `.trk` and the `.chnk`.
    pub fn layout_stem(&self) -> PathBuf {
        self.folder.join(&self.name)
    }

    /// The place that the clip file at `path` has, if it is inside the folder.
    pub fn place_of(&self, path: &Path) -> Option<String> {
        let path = plain_absolute(path);
        let inside = path.strip_prefix(plain_absolute(&self.folder)).ok()?;
        Some(place_at(inside))
    }

    /// The clips in the folder, in the order of their names.
    pub fn clips(&self) -> Vec<FoundClip> {
        let mut clips = Vec::new();
        for path in self.clip_files() {
            if let Ok(inside) = path.strip_prefix(&self.folder) {
                let place = place_at(inside);
                clips.push(FoundClip { place, path });
            }
        }
        clips
    }

    /// An unpacked folder inside this one is another archive, and is passed over.
    fn clip_files(&self) -> impl Iterator<Item = PathBuf> {
        WalkDir::new(&self.folder)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| archive_name(entry.path()).is_none())
            .filter_map(Result::ok)
            .map(|entry| entry.into_path())
            .filter(|path| has_extension(path, &[CLIP_EXTENSION]))
    }

    /// The track layout in the folder, if it has a `.trk`.
    pub fn read_layout(&self) -> Outcome<Option<Layout>> {
        let stem = self.layout_stem();
        let tracks_path = stem.with_added_extension(TRACKS_EXTENSION);
        if !tracks_path.exists() {
            return Ok(None);
        }
        let tracks = bytes_or_empty(&tracks_path);
        let chunk = bytes_or_empty(&stem.with_added_extension(CHUNK_EXTENSION));
        match Layout::read_unpacked(&tracks, &chunk) {
            Ok(layout) => Ok(Some(layout)),
            Err(_) => Err(self.wrong_layout_message().into()),
        }
    }

    pub fn wrong_layout_message(&self) -> String {
        let path = self.layout_stem().with_added_extension(TRACKS_EXTENSION);
        let path = path.display();
        format!("{path} is not the track layout of these clips. Export to another folder")
    }
}

/// A `.gani` that an unpacked folder holds.
pub struct FoundClip {
    pub place: String,
    pub path: PathBuf,
}

/// The content of a file, out of any PES wrapper. It is empty if the file cannot be read.
pub fn bytes_or_empty(path: &Path) -> Vec<u8> {
    let Ok(bytes) = read_file(path) else {
        return Vec::new();
    };
    if wesys::recognises(&bytes) {
        wesys::inflate(&bytes).unwrap_or_default()
    } else {
        bytes.to_vec()
    }
}

/// The `X` of a folder named `X_mtar`.
fn archive_name(folder: &Path) -> Option<&str> {
    folder.file_name()?.to_str()?.strip_suffix(FOLDER_SUFFIX)
}

fn place_at(path_in_folder: &Path) -> String {
    let stem = path_in_folder.with_extension("");
    stem.to_string_lossy().replace('\\', "/")
}

/// `path` from the root and without `..`, so that its ancestors are the folders that it lies in.
/// It need not exist.
fn plain_absolute(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let mut plain = PathBuf::new();
    for component in absolute.components() {
        if component == Component::ParentDir {
            // Above a link is the parent of where it leads.
            plain = plain.canonicalize().unwrap_or(plain);
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}
