use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::tags::{FamilyId, Format};
use crate::anim::Timing;
use crate::storage::{Source, extend_digest};

/// Stands for an archive. It is made from the archive's path, so it survives a reload.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ArchiveId(pub(super) u64);

/// Stands for a clip. It is made from names and keys, not positions, so it survives a reload.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ClipId {
    pub archive: ArchiveId,
    pub(super) clip: u64,
}

/// What is known of a clip without decoding it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ClipEntry {
    pub id: ClipId,
    /// The clip's position in its archive.
    pub index: usize,
    /// What modders call the clip: its rank by where its bytes lie in its file, which is how
    /// `MtarTool -n` counts. A clip in a folder has one only if its file's name starts with it.
    pub number: Option<usize>,
    pub format: Format,
    /// The number by which the game finds the clip.
    pub key: Option<u64>,
    /// The file's stem, or a name that is stored with the clip.
    pub own_name: Option<String>,
    /// The clip's path in the game, if its place on disk tells that.
    pub game_path: Option<String>,
    pub source: Arc<Source>,
    /// Where the clip's main bytes lie in `source`.
    pub body: Range<u64>,
    /// Other files that hold parts of the clip.
    pub sidecars: Vec<Arc<Source>>,
    /// The number of the last model that is stored before the clip in the same file.
    pub model_before: Option<usize>,
    /// Whether the clip is made for a skeleton, and not for textures.
    pub moves_bones: bool,
    /// Whether its file marks it as a difference, to be laid over another clip.
    pub is_additive: bool,
    /// Whether it is a table of directions for aiming or looking, which a sequence must not play.
    /// No game's index has one.
    #[serde(skip)]
    pub is_aim_pose: bool,
    /// Whether it blends other clips by some parameters. Its timing is then only an estimate.
    #[serde(default)]
    pub is_blend_space: bool,
    /// The clip's length and rate, or why they could not be read.
    pub timing: Result<Timing, String>,
}

impl ClipEntry {
    /// Describes a clip that fills `source`. Its id and index are set when an archive takes it.
    pub fn new(
        source: &Arc<Source>,
        format: Format,
        timing: Result<Timing, impl ToString>,
    ) -> Self {
        Self {
            id: ClipId {
                archive: ArchiveId(0),
                clip: 0,
            },
            index: 0,
            number: None,
            format,
            key: None,
            own_name: None,
            game_path: None,
            source: source.clone(),
            body: 0..source.length(),
            sidecars: Vec::new(),
            model_before: None,
            moves_bones: true,
            is_additive: false,
            is_aim_pose: false,
            is_blend_space: false,
            timing: timing.map_err(|error| error.to_string()),
        }
    }

    pub fn family(&self) -> FamilyId {
        self.format.family
    }

    /// Tells whether an additive clip could be laid over it.
    pub fn can_be_base(&self) -> bool {
        self.moves_bones && !self.is_additive && !self.is_aim_pose && self.timing.is_ok()
    }

    /// Returns the key as 16 hexadecimal digits.
    pub fn key_text(&self) -> Option<String> {
        self.key.map(|key| format!("{key:016x}"))
    }

    /// Returns a number that stands for the clip as its files hold it now.
    pub fn version(&self) -> u64 {
        let mut version = extend_digest(self.source.version(), self.id.clip.to_le_bytes());
        for sidecar in &self.sidecars {
            version = extend_digest(version, sidecar.version().to_le_bytes());
        }
        version
    }
}
