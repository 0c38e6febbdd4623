//! What a clip plays on, in terms that are the same for every engine.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use serde::{Deserialize, Serialize};

use crate::anim::{BoundClip, Figure, Mesh, Skeleton};
use crate::cache::lock;
use crate::catalog::{Asset, AssetId, FamilyId};
use crate::problem::Problem;

/// Where a rig or a skeleton comes from.
#[derive(Debug, Clone)]
pub enum AssetRef {
    /// It is part of the program, under this name.
    BuiltIn(&'static str),
    File(Arc<Asset>),
}

/// The user's own pick of skeleton for an archive.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    #[default]
    Automatic,
    BuiltIn,
    /// This model, for those clips of the archive that suit it.
    File(AssetId),
    /// This model, however poorly a clip suits it.
    Forced(AssetId),
}

/// What the user wants an archive's clips to play on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preference {
    pub choice: Choice,
    /// The heads, arms and hair to add. Any that does not attach to the body is left out.
    pub parts: Vec<AssetId>,
}

impl AssetRef {
    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(name) => (*name).into(),
            Self::File(asset) => asset.name(),
        }
    }

    pub fn asset(&self) -> Option<&Arc<Asset>> {
        match self {
            Self::BuiltIn(_) => None,
            Self::File(asset) => Some(asset),
        }
    }

    /// Returns the choice that picks it.
    pub fn choice(&self) -> Choice {
        match self {
            Self::BuiltIn(_) => Choice::BuiltIn,
            Self::File(asset) => Choice::File(asset.id),
        }
    }
}

/// A figure, and the files that make it up.
#[derive(Debug)]
pub struct Character {
    /// The family that loads its meshes. A character that stands for nothing has none.
    pub family: Option<FamilyId>,
    pub figure: Arc<Figure>,
    pub rig: Option<AssetRef>,
    pub skeleton: Option<AssetRef>,
    /// The files with meshes: the body, then what is attached to it.
    pub models: Vec<Arc<Asset>>,
    /// Whether the models make a whole figure, and not just a head on a bare skeleton.
    pub has_body: bool,
    /// The files that the figure's help bones come from.
    pub help_bones: Vec<Arc<Asset>>,
    pub warnings: Vec<String>,
}

impl Character {
    /// Makes a character with no bones and no meshes.
    pub fn empty(family: Option<FamilyId>) -> Self {
        Self {
            family,
            figure: Arc::new(Figure::new(Skeleton::default(), None)),
            rig: None,
            skeleton: None,
            models: Vec::new(),
            has_body: false,
            help_bones: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Lists every file that it is made of. One that serves twice is listed twice.
    pub fn assets(&self) -> impl Iterator<Item = &Arc<Asset>> {
        let rig_and_skeleton = self.rig.iter().chain(&self.skeleton);
        rig_and_skeleton
            .filter_map(AssetRef::asset)
            .chain(&self.models)
            .chain(&self.help_bones)
    }
}

/// What one of the several figures of a file does in a clip.
#[derive(Debug, Clone)]
pub struct FigureClip {
    /// What an animator's tool lists the figure as.
    pub name: String,
    /// The clip on a skeleton of that figure alone.
    pub bound: Arc<BoundClip>,
}

impl FigureClip {
    /// An export calls its main actor so, and any other after its clip.
    pub const MAIN_NAME: &str = "Armature";

    /// Passes over the number that Blender gives to a second object of one name, such as `.001`.
    pub fn is_called(&self, name: &str) -> bool {
        let stem = match self.name.rsplit_once('.') {
            Some((stem, number)) if number.bytes().all(|digit| digit.is_ascii_digit()) => stem,
            _ => &self.name,
        };
        stem.eq_ignore_ascii_case(name)
    }
}

/// The characters that are in use, so that clips of different archives share one figure.
#[derive(Debug, Default)]
pub struct CharacterCache {
    by_key: Mutex<HashMap<u64, Weak<Character>>>,
}

impl CharacterCache {
    /// Returns the character of `key`, which must stand for all that it is assembled from.
    pub fn get(&self, key: u64, assemble: impl FnOnce() -> Character) -> Arc<Character> {
        if let Some(character) = lock(&self.by_key).get(&key).and_then(Weak::upgrade) {
            return character;
        }
        let assembled = Arc::new(assemble());
        let mut by_key = lock(&self.by_key);
        // Another thread may have been quicker, and callers tell characters apart by address.
        if let Some(character) = by_key.get(&key).and_then(Weak::upgrade) {
            return character;
        }
        by_key.retain(|_, character| character.strong_count() > 0);
        by_key.insert(key, Arc::downgrade(&assembled));
        assembled
    }
}

/// A family's answer to what a clip plays on. Its messages have no capital and no full stop.
#[derive(Debug, Clone)]
pub struct Binding {
    pub character: Arc<Character>,
    /// What is missing and what to drop, if the clip has nothing to play on.
    pub need: Option<String>,
    /// Why the clip is unlikely to be made for the model that it was given.
    pub mismatch: Option<String>,
    /// What would show the clip better, although nothing is wrong.
    pub hint: Option<String>,
}

impl Binding {
    /// Makes a binding that has nothing to remark on.
    pub fn to(character: Arc<Character>) -> Self {
        Self {
            character,
            need: None,
            mismatch: None,
            hint: None,
        }
    }
}

/// The meshes of a character. A model that cannot be read is a problem, and the rest still load.
#[derive(Debug, Default)]
pub struct LoadedMeshes {
    pub meshes: Vec<Mesh>,
    /// The parts of a body that no mesh covers, such as "head". Other models may supply them.
    pub missing_parts: Vec<&'static str>,
    /// Whether a search for textures is still running, so that loading again may give more.
    pub is_provisional: bool,
    pub problems: Vec<Problem>,
}
