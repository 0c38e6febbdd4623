use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::bone_layout::BoneLayout;
use super::tags::{FamilyId, Format, Rank};
use crate::formats::text::counted;
use crate::storage::{Source, extend_digest};

/// Stands for an asset. It is made from the asset's path, so it survives a reload.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AssetId(u64);

/// What an asset does for a clip.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    /// It has meshes, and usually bones.
    Model,
    /// It has bones and no meshes.
    Skeleton,
    /// It says what a clip's curves mean.
    Rig,
    /// It adds to a model, as help bones or a texture do.
    Companion,
    /// It says which state of a character plays which clips.
    Graph,
}

/// A file, or a part of one, that clips play on or with.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Asset {
    pub id: AssetId,
    pub format: Format,
    pub role: Role,
    pub source: Arc<Source>,
    /// The other packages of its game that hold a copy of it.
    pub also_in: Box<[Arc<Source>]>,
    /// Which of its file's models it is, from 0.
    pub part: usize,
    pub rank: Rank,
    /// A few words for lists, such as "53 bones".
    pub summary: String,
    /// Its bones, if clips can play on them. A model of a game lacks them until it has been read.
    pub bones: Option<Arc<BoneLayout>>,
    /// The names of the UV animations that its materials ask for.
    pub uv_animations: Vec<String>,
}

impl Asset {
    /// Describes an asset that fills its file and has no bones.
    pub fn new(
        source: &Arc<Source>,
        format: Format,
        role: Role,
        rank: Rank,
        summary: &str,
    ) -> Self {
        Self {
            id: AssetId(source.identity()),
            format,
            role,
            source: source.clone(),
            also_in: Box::default(),
            part: 0,
            rank,
            summary: summary.into(),
            bones: None,
            uv_animations: Vec::new(),
        }
    }

    /// Gives the asset its bones, and a summary that counts them.
    pub fn with_bones(mut self, bones: Arc<BoneLayout>) -> Self {
        self.summary = counted(bones.bone_count(), "bone");
        self.bones = Some(bones);
        self
    }

    /// Makes the asset one of several models in its file.
    pub fn with_part(mut self, part: usize) -> Self {
        self.id = AssetId(extend_digest(self.id.0, (part as u64).to_le_bytes()));
        self.part = part;
        self
    }

    pub fn family(&self) -> FamilyId {
        self.format.family
    }

    pub fn name(&self) -> String {
        match self.part {
            0 => self.source.file_name().into(),
            part => format!("{} (model {})", self.source.file_name(), part + 1),
        }
    }

    /// Returns a number that stands for the asset as its file holds it now.
    pub fn version(&self) -> u64 {
        extend_digest(self.source.version(), self.id.0.to_le_bytes())
    }

    pub fn can_be_shown(&self) -> bool {
        matches!(self.role, Role::Model | Role::Skeleton)
    }

    /// Lists the packages that hold it, starting with the one that it is read from.
    pub fn packages(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.source.package().into_iter().chain(&self.also_in)
    }

    /// Tells whether its package stores it under `path`, in any letter case.
    pub fn is_at_game_path(&self, path: &str) -> bool {
        let own = self.source.game_file();
        own.is_some_and(|own| own.eq_ignore_ascii_case(path))
    }

    pub fn has_stem(&self, stem: &str) -> bool {
        self.source.stem().eq_ignore_ascii_case(stem)
    }
}
