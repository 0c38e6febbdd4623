//! What can be done to an archive, and what is said about it afterwards.

use std::fmt;
use std::sync::Arc;

use super::encode::Accuracy;
use super::reshape::Reshape;
use crate::anim::Motion;
use crate::catalog::ClipEntry;

/// Where the motion of a new or replaced clip comes from.
#[derive(Clone)]
pub enum ClipSource {
    /// An open clip. One of Fox Engine is copied, and any other is converted to the archive's rig.
    Clip(Arc<ClipEntry>),
    /// Any other motion, such as a sequence, which is converted. Messages call it by `name`.
    Motion {
        name: String,
        motion: Arc<dyn Motion>,
    },
}

/// One step of editing an archive. A clip is named by its key, which no change alters.
#[derive(Debug, Clone)]
pub enum Change {
    /// Gives a clip another motion. It keeps its loop flag, events and motion points.
    Replace {
        key: u64,
        source: ClipSource,
    },
    /// Adds a clip whose key is made from `game_path`, which may end in `.gani`.
    Add {
        game_path: String,
        source: ClipSource,
    },
    Remove {
        key: u64,
    },
    /// Mirrors, reverses, trims or retimes a clip, with its events and motion points.
    Reshape {
        key: u64,
        reshape: Reshape,
    },
}

/// How a clip of a draft differs from the original archive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// The original has no clip with its key. It stays so through later changes.
    Added,
    Replaced,
    Reshaped,
    /// Only the original has it.
    Removed,
}

/// What the user should know about one change.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ChangeReport {
    /// The name of the clip, file or motion that was put in, if one was.
    pub source_name: Option<String>,
    /// What was done to the clip's own motion, if it was reshaped.
    pub reshape: Option<Reshape>,
    /// How far the written clip is from its source. A clip that was copied has none.
    pub accuracy: Option<Accuracy>,
    /// What the written clip lacks of its source, or does badly, each as a sentence.
    pub losses: Vec<String>,
    /// What else was done or is worth a look, each as a sentence.
    pub notes: Vec<String>,
}

impl Mark {
    /// Returns the word by which lists and reports show it.
    pub fn label(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Replaced => "replaced",
            Self::Reshaped => "reshaped",
            Self::Removed => "removed",
        }
    }
}

impl fmt::Debug for ClipSource {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Clip(entry) => formatter.debug_tuple("Clip").field(&entry.id).finish(),
            Self::Motion { name, .. } => formatter.debug_tuple("Motion").field(name).finish(),
        }
    }
}
