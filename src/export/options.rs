//! The formats, and the choices that go with an export.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::anim::{PoseOptions, RootMode};

/// A file format that can be written. The comments on the variants are the text of `--help`.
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

/// How to export. The window keeps these in its settings, less the range and `force`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub format: Format,
    pub root: RootMode,
    /// The rate to resample to. With none, each clip keeps its own.
    pub frame_rate: Option<f32>,
    /// The start and the end of the part to export, in seconds.
    #[serde(skip)]
    pub range: Option<[f32; 2]>,
    pub mirror: bool,
    /// The factor on every length.
    pub scale: f32,
    /// Whether each bone's frame is turned so that +y points along its limb.
    pub orient_bones: bool,
    /// Whether the rest pose is lifted to stand on the floor.
    pub rest_on_floor: bool,
    /// Whether glTF gets the character's meshes.
    pub mesh: bool,
    /// Whether existing files may be replaced.
    #[serde(skip)]
    pub force: bool,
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
            orient_bones: false,
            rest_on_floor: false,
            mesh: true,
            force: false,
        }
    }
}

impl Options {
    /// What a length in metres is multiplied by on its way into the file.
    pub(super) fn length_factor(&self) -> f32 {
        self.scale
    }

    /// How the main actor is posed. Only glTF has joints for motion points.
    pub(super) fn pose_options(&self) -> PoseOptions {
        PoseOptions {
            root: self.root,
            mirror: self.mirror,
            points: self.format == Format::Glb,
            ..PoseOptions::default()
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

    /// The format whose extension `path` has, in any letter case.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL
            .into_iter()
            .find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// Whether the format is baked from poses, so that rate, root, mirror and scale apply.
    pub fn is_posed(self) -> bool {
        matches!(self, Self::Glb | Self::Bvh | Self::Smd)
    }

    /// Whether each bone has axes of its own, which can be oriented.
    pub fn has_bone_frames(self) -> bool {
        matches!(self, Self::Glb | Self::Smd)
    }

    /// Whether the format holds a rest pose beside the animation.
    pub fn has_rest_pose(self) -> bool {
        matches!(self, Self::Glb | Self::Bvh)
    }

    /// Whether the format holds props and partners, and not just the main actor.
    pub fn holds_scenes(self) -> bool {
        self == Self::Glb
    }

    pub fn holds_many_clips(self) -> bool {
        matches!(self, Self::Glb | Self::Csv | Self::Mtar)
    }
}
