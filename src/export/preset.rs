//! The options that suit the tools that animators use.

use super::options::{Format, Options};

pub const INCHES_PER_METRE: f32 = 39.37;

/// A tool to export for. The comments on the variants are the text of `--help`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    /// glTF at 60 fps, with bones along limbs and a rest pose on the floor
    Blender,
    /// FBX at 60 fps, with bones along limbs and a rest pose on the floor
    Unity,
    /// FBX at 30 fps, with bones along limbs and a rest pose on the floor
    Unreal,
    /// SMD in inches at 30 fps, with the game's bone axes, for Source Filmmaker
    #[value(name = "sfm")]
    SourceFilmmaker,
}

impl Preset {
    pub const ALL: [Self; 4] = [
        Self::Blender,
        Self::Unity,
        Self::Unreal,
        Self::SourceFilmmaker,
    ];

    /// The name of the tool.
    pub fn name(self) -> &'static str {
        match self {
            Self::Blender => "Blender",
            Self::Unity => "Unity",
            Self::Unreal => "Unreal",
            Self::SourceFilmmaker => "Source Filmmaker",
        }
    }

    pub fn format(self) -> Format {
        match self {
            Self::Blender => Format::Glb,
            Self::Unity | Self::Unreal => Format::Fbx,
            Self::SourceFilmmaker => Format::Smd,
        }
    }

    /// Sets the format, the scale, the rate and the rest pose, and leaves the other options.
    pub fn apply(self, options: &mut Options) {
        options.format = self.format();
        options.frame_rate = match self {
            Self::Blender | Self::Unity => Some(60.0),
            Self::Unreal | Self::SourceFilmmaker => Some(30.0),
        };
        options.rest_on_floor = true;
        if self == Self::SourceFilmmaker {
            options.scale = INCHES_PER_METRE;
            // An SMD plays on a model that was ported before, and that has the game's axes.
            options.orient_bones = false;
        } else {
            options.scale = 1.0;
            options.orient_bones = true;
        }
    }

    /// The preset that `options` agree with, if any.
    pub fn of(options: &Options) -> Option<Self> {
        Self::ALL.into_iter().find(|preset| {
            let mut applied = options.clone();
            preset.apply(&mut applied);
            applied == *options
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_tell_their_preset_until_a_detail_of_it_changes() {
        let mut options = Options::default();
        assert_eq!(Preset::of(&options), None);
        for preset in Preset::ALL {
            preset.apply(&mut options);
            options.mirror = true;
            assert_eq!(Preset::of(&options), Some(preset));
            options.scale = 2.0;
            assert_eq!(Preset::of(&options), None);
        }
    }
}
