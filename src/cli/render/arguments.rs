//! The arguments of `render`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::analysis::Query;
use crate::anim::{RootMode, Timing};
use crate::cli::actor_flags::ActorFlags;
use crate::cli::arguments::{Inputs, ModelFlag, moment, number};
use crate::render::Palette;
use crate::storage::has_extension;

/// The pixels that a side of a picture may have.
const SIDES: RangeInclusive<u32> = 16..=4096;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("what"))]
#[command(group = clap::ArgGroup::new("subject").required(true).multiple(true)
    .args(["clip", "sequence", "sheet", "model"]))]
pub struct Arguments {
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub model: ModelFlag,
    #[command(flatten)]
    pub actors: ActorFlags,
    /// A position in the list, a key in hexadecimal, a name, a game path, or MtarTool's file name
    /// or number (n:15)
    #[arg(long, group = "what")]
    pub clip: Option<String>,
    /// The Mannequin sequence among the files
    #[arg(long, group = "what")]
    pub sequence: bool,
    /// A labelled picture of every clip, in one PNG
    #[arg(long, group = "what")]
    pub sheet: bool,
    /// With --sheet: only the clips that match, as in `list`
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["clip", "sequence"])]
    pub filter: Option<Query>,
    /// A .png, or a .gif of the whole clip
    #[arg(long, value_name = "PATH", value_parser = picture_path)]
    pub out: PathBuf,
    /// The frame to draw [default: the middle one]
    #[arg(long, conflicts_with = "time", value_parser = moment())]
    pub frame: Option<f32>,
    /// The time to draw, in seconds
    #[arg(long, value_parser = moment())]
    pub time: Option<f32>,
    /// In pixels [default: 800x600; 480x480 for a GIF; 220x240 for each tile of a sheet]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Where the camera stands, in degrees round from the front
    #[arg(long, value_name = "DEGREES", default_value_t = 40.0)]
    #[arg(allow_hyphen_values = true, value_parser = number(-360.0, 360.0))]
    pub angle: f32,
    /// What to do with root motion; the camera follows
    #[arg(long, value_enum, default_value_t)]
    pub root: RootMode,
    /// Swap left and right
    #[arg(long)]
    pub mirror: bool,
    /// Draw the bones over the figure
    #[arg(long)]
    pub bones: bool,
    /// Leave out the textures
    #[arg(long)]
    pub clay: bool,
    /// Take z as up, as GTA models do
    #[arg(long)]
    pub z_up: bool,
    /// Use the light theme
    #[arg(long)]
    pub light: bool,
    /// Replace an existing file
    #[arg(long)]
    pub force: bool,
}

impl Arguments {
    pub fn wants_gif(&self) -> bool {
        has_extension(&self.out, &["gif"])
    }

    pub fn palette(&self) -> Palette {
        if self.light {
            Palette::LIGHT
        } else {
            Palette::DARK
        }
    }

    /// The time that a still shows of a motion with this `timing`.
    pub fn still_time(&self, timing: Timing) -> f32 {
        if let Some(time) = self.time {
            time
        } else if let Some(frame) = self.frame {
            timing.time_of(frame)
        } else {
            timing.duration / 2.0
        }
    }
}

fn picture_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    if has_extension(&path, &["png", "gif"]) {
        Ok(path)
    } else {
        Err("the name must end in .png or .gif")
    }
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    if let Some((width, height)) = text.split_once(['x', 'X'])
        && let Ok(width) = width.parse()
        && let Ok(height) = height.parse()
        && SIDES.contains(&width)
        && SIDES.contains(&height)
    {
        Ok([width, height])
    } else {
        Err("give a size such as 800x600, each side from 16 to 4096")
    }
}
