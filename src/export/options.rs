//! The formats, and the choices that go with an export.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::anim::{PoseOptions, RootMode};

const CENTIMETRES_PER_METRE: f32 = 100.0;

/// A file format that can be written. The comments on the variants are the text of `--help`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// glTF, for Blender, Unity, Unreal and Godot
    #[default]
    Glb,
    /// Binary FBX, for Unity, Unreal, Maya and 3ds Max
    Fbx,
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
    /// Whether glTF and FBX get the character's meshes.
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
        match self.format {
            // The file states its unit, and this is the one that no importer has to convert.
            Format::Fbx => self.scale * CENTIMETRES_PER_METRE,
            _ => self.scale,
        }
    }

    /// How the main actor is posed. Only glTF and FBX have joints for motion points.
    pub(super) fn pose_options(&self) -> PoseOptions {
        PoseOptions {
            root: self.root,
            mirror: self.mirror,
            points: self.format.holds_scenes(),
            ..PoseOptions::default()
        }
    }
}

impl Format {
    pub const ALL: [Self; 7] = [
        Self::Glb,
        Self::Fbx,
        Self::Bvh,
        Self::Smd,
        Self::Csv,
        Self::Gani,
        Self::Mtar,
    ];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Glb => "glb",
            Self::Fbx => "fbx",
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
        matches!(self, Self::Glb | Self::Fbx | Self::Bvh | Self::Smd)
    }

    /// Whether each bone has axes of its own, which can be oriented.
    pub fn has_bone_frames(self) -> bool {
        matches!(self, Self::Glb | Self::Fbx | Self::Smd)
    }

    /// Whether the format holds a rest pose beside the animation.
    pub fn has_rest_pose(self) -> bool {
        matches!(self, Self::Glb | Self::Fbx | Self::Bvh)
    }

    /// Whether the format holds meshes, props and partners, and not just the main skeleton.
    pub fn holds_scenes(self) -> bool {
        matches!(self, Self::Glb | Self::Fbx)
    }

    pub fn holds_many_clips(self) -> bool {
        matches!(self, Self::Glb | Self::Fbx | Self::Csv | Self::Mtar)
    }
}
