//! The branches of the browser's trees: which ones lead to a clip or a model, and which are open.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::cache::key_of;
use crate::catalog::{Archive, Asset, ClipEntry};
use crate::library::Library;
use crate::storage::{Source, has_extension};

/// A path in a package is untrusted, and each folder of it takes a level of recursion.
const MOST_FOLDERS: usize = 64;

/// Stands for a branch. It is made from the way to the branch, so it survives a search or a reload.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct BranchKey(u64);

/// What a branch stands for.
#[derive(Debug, Clone)]
pub enum BranchKind {
    /// An installed game, with the path that it was opened by.
    Game(PathBuf),
    /// A `.mgsv` mod, with the identity of its file.
    Mod {
        file: u64,
        path: PathBuf,
    },
    /// All the loose files. This branch has no row of its own.
    Disk,
    Folder,
    Archive(Arc<Archive>),
}

/// One branch on the way from the root to an item.
pub struct Step<'a> {
    pub name: &'a str,
    pub kind: BranchKind,
}

impl<'a> Step<'a> {
    pub fn folder(name: &'a str) -> Self {
        Self {
            name,
            kind: BranchKind::Folder,
        }
    }
}

impl BranchKey {
    pub const ROOT: Self = Self(0);

    pub fn child(self, step: &Step) -> Self {
        Self(match &step.kind {
            BranchKind::Game(path) => key_of((self, path)),
            BranchKind::Mod { file, .. } => key_of((self, file)),
            BranchKind::Disk | BranchKind::Folder => key_of((self, step.name)),
            BranchKind::Archive(archive) => key_of((self, archive.id)),
        })
    }

    /// The key of each branch on a way from the root.
    pub fn along(steps: &[Step]) -> Vec<Self> {
        let mut keys = Vec::new();
        let mut key = Self::ROOT;
        for step in steps {
            key = key.child(step);
            keys.push(key);
        }
        keys
    }

    /// The keys of the branches that a clip is under.
    pub fn above_clip(library: &Library, entry: &ClipEntry) -> Vec<Self> {
        let Some(archive) = library.archive(entry.id.archive) else {
            return Vec::new();
        };
        let mut steps = steps_to_archive(library, archive);
        steps.extend(steps_within_archive(entry));
        Self::along(&steps)
    }

    /// The keys of the branches that a model or another asset is under.
    pub fn above_asset(library: &Library, asset: &Asset) -> Vec<Self> {
        let place = asset.source.to_string();
        Self::along(&steps_to_file(library, &asset.source, &place))
    }
}

/// The way to the folder of a file: by its path in its game or mod, or else by its `place` on disk.
pub fn steps_to_file<'a>(
    library: &'a Library,
    source: &'a Source,
    place: &'a str,
) -> Vec<Step<'a>> {
    let Some(install) = library.catalog().install_of(source) else {
        return steps_in_mod(source).unwrap_or_else(|| steps_on_disk(place));
    };
    let mut steps = vec![Step {
        name: &install.title,
        kind: BranchKind::Game(install.path.clone()),
    }];
    steps.extend(folders_of(source.game_file().unwrap_or_default()));
    steps
}

/// The way to the clips of an archive. A file of a game that is just one clip has no branch.
pub fn steps_to_archive<'a>(library: &'a Library, archive: &'a Arc<Archive>) -> Vec<Step<'a>> {
    let mut steps = match archive.source() {
        Some(_) if archive.is_demo() => Vec::new(),
        Some(source) => steps_to_file(library, source, &archive.place),
        None => steps_on_disk(&archive.place),
    };
    if !is_clip_file_of_game(library, archive) {
        steps.push(Step {
            name: &archive.name,
            kind: BranchKind::Archive(archive.clone()),
        });
    }
    steps
}

/// The folders of an unpacked clip, which lie between its archive and itself.
pub fn steps_within_archive(entry: &ClipEntry) -> Vec<Step<'_>> {
    folders_of(entry.game_path.as_deref().unwrap_or_default())
}

pub fn is_clip_file_of_game(library: &Library, archive: &Archive) -> bool {
    match &archive.clips[..] {
        [only] => only.own_name.is_some() && library.catalog().install_of(&only.source).is_some(),
        _ => false,
    }
}

/// The way through a mod, if `source` is in one. Its packages are left out, as a game's are.
fn steps_in_mod(source: &Source) -> Option<Vec<Step<'_>>> {
    let path = &source.file()?.path;
    if !has_extension(path, &["mgsv"]) {
        return None;
    }
    let mut steps = vec![Step {
        name: path.file_name()?.to_str()?,
        kind: BranchKind::Mod {
            file: source.file_identity(),
            path: path.clone(),
        },
    }];
    steps.extend(folders_of(source.name()));
    Some(steps)
}

fn steps_on_disk(place: &str) -> Vec<Step<'_>> {
    let mut steps = vec![Step {
        name: "",
        kind: BranchKind::Disk,
    }];
    steps.extend(folders_of(place));
    steps
}

/// All the parts of `path` but the last.
fn folders_of(path: &str) -> Vec<Step<'_>> {
    let parts = path.split(['/', '\\']).filter(|part| !part.is_empty());
    let mut steps: Vec<Step> = parts.take(MOST_FOLDERS).map(Step::folder).collect();
    steps.pop();
    steps
}

/// Which branches the user has opened or closed. Each search starts with all of its branches open,
/// and leaves the tree as it found it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Expansion {
    while_browsing: HashMap<BranchKey, bool>,
    while_searching: Option<HashMap<BranchKey, bool>>,
}

impl Expansion {
    /// Takes note that the text of the search has changed.
    pub fn follow_search(&mut self, text: &str) {
        self.while_searching = if text.trim().is_empty() {
            None
        } else {
            Some(HashMap::new())
        };
    }

    pub fn is_searching(&self) -> bool {
        self.while_searching.is_some()
    }

    /// Whether the branch is open, if the user has opened or closed it, or gone to something in it.
    pub fn chosen(&self, key: BranchKey) -> Option<bool> {
        let choices = self.while_searching.as_ref();
        choices.unwrap_or(&self.while_browsing).get(&key).copied()
    }

    pub fn set_open(&mut self, key: BranchKey, is_open: bool) {
        let choices = self.while_searching.as_mut();
        choices
            .unwrap_or(&mut self.while_browsing)
            .insert(key, is_open);
    }

    pub fn open_all(&mut self, keys: Vec<BranchKey>) {
        for key in keys {
            self.set_open(key, true);
        }
    }
}
