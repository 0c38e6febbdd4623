//! Writes clips and sequences for other tools. Posed formats all come from the one pose function.

mod bake;
mod batch;
mod bvh;
mod csv;
mod destination;
mod exporter;
mod gani;
mod gltf;
mod manifest;
mod mtar;
mod naming;
#[cfg(feature = "gui")]
pub mod picture;
mod report;
mod smd;

use std::path::PathBuf;
use std::sync::Arc;

pub use batch::export;
pub use naming::safe_name;
pub use report::{Report, Skipped};
use serde::{Deserialize, Serialize};

use crate::anim::{Motion, RootMode};
use crate::library::{ClipEntry, ResolvedClip};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;
/// Paths, each with what to write there.
type Files = Vec<(PathBuf, Vec<u8>)>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// glTF, for Blender, Unity, Unreal and Godot
    #[default]
    Glb,
    /// Biovision hierarchy, for motion capture tools
    Bvh,
    /// Studiomdl data, for Source Filmmaker
    Smd,
    /// The stored keys, for a spreadsheet
    Csv,
    /// The original bytes, laid out as MtarTool unpacks them
    Gani,
    /// A Fox archive of the chosen clips
    Mtar,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub format: Format,
    pub root: RootMode,
    /// With none, each clip's own.
    pub frame_rate: Option<f32>,
    /// In seconds.
    #[serde(skip)]
    pub range: Option<[f32; 2]>,
    pub mirror: bool,
    pub scale: f32,
    pub mesh: bool,
    /// Whether existing files may be replaced.
    #[serde(skip)]
    pub force: bool,
}

/// Something posed, with a name.
#[derive(Clone)]
pub struct Subject {
    pub name: String,
    pub motion: Arc<dyn Motion>,
    /// Supplies the cast, and so the meshes.
    pub resolved: ResolvedClip,
}

#[derive(Clone)]
pub enum Selection {
    Clips(Vec<Arc<ClipEntry>>),
    /// A sequence, or one clip over another.
    Motion(Subject),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: Format::Glb,
            root: RootMode::Origin,
            frame_rate: None,
            range: None,
            mirror: false,
            scale: 1.0,
            mesh: true,
            force: false,
        }
    }
}

impl Format {
    pub const ALL: [Self; 6] = [
        Self::Glb,
        Self::Bvh,
        Self::Smd,
        Self::Csv,
        Self::Gani,
        Self::Mtar,
    ];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Glb => "glb",
            Self::Bvh => "bvh",
            Self::Smd => "smd",
            Self::Csv => "csv",
            Self::Gani => "gani",
            Self::Mtar => "mtar",
        }
    }

    pub fn of_path(path: &std::path::Path) -> Option<Self> {
        Self::ALL.into_iter().find(|format| {
            path.extension()
                .is_some_and(|own| own.eq_ignore_ascii_case(format.extension()))
        })
    }

    /// Whether it is baked from poses, so that rate, root, mirror and scale apply.
    pub fn is_posed(self) -> bool {
        matches!(self, Self::Glb | Self::Bvh | Self::Smd)
    }

    /// Whether at least some of `selection` can be written in this format.
    pub fn can_hold(self, selection: &Selection) -> bool {
        let Selection::Clips(entries) = selection else {
            return self.is_posed();
        };
        match self {
            Self::Glb | Self::Csv => true,
            Self::Bvh | Self::Smd => entries.iter().any(|entry| !entry.is_uv()),
            Self::Gani | Self::Mtar => entries.iter().any(|entry| entry.is_fox()),
        }
    }

    pub fn holds_many_clips(self) -> bool {
        matches!(self, Self::Glb | Self::Csv | Self::Mtar)
    }
}

#[cfg(test)]
mod tests;
