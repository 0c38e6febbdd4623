//! The flags of `edit`.

use std::path::PathBuf;

use crate::cli::arguments::Inputs;
use crate::edit::Trim;
use crate::edit::save::{ModDetails, SaveFormat, check_archive_path, check_package_path};

const CHANGES: &str = "Changes";
const MOD: &str = "For a .mgsv";

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true)
    .args(["replace", "add", "remove", "mirror", "reverse", "trim", "retime"]))]
pub struct Arguments {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The .mtar, .fpk or .mgsv to write
    #[arg(long, value_name = "PATH", value_parser = output_path)]
    pub out: PathBuf,
    /// Replace an existing file, even an input
    #[arg(long)]
    pub force: bool,

    /// Give a clip another motion. CLIP is as for `export --clip`. SOURCE is a file, or FILE#CLIP:
    /// a Fox clip is copied, and a glTF animation is converted
    #[arg(long, value_name = "CLIP=SOURCE", value_parser = with_source, help_heading = CHANGES)]
    pub replace: Vec<Assignment<String>>,
    /// Add a clip under a new path, such as /Assets/tpp/motion/mine/walk
    #[arg(long, value_name = "GAME_PATH=SOURCE", value_parser = with_source, help_heading = CHANGES)]
    pub add: Vec<Assignment<String>>,
    /// Remove a clip
    #[arg(long, value_name = "CLIP", help_heading = CHANGES)]
    pub remove: Vec<String>,
    /// Swap a clip's left and right
    #[arg(long, value_name = "CLIP", help_heading = CHANGES)]
    pub mirror: Vec<String>,
    /// Make a clip play backwards
    #[arg(long, value_name = "CLIP", help_heading = CHANGES)]
    pub reverse: Vec<String>,
    /// Keep only these frames of a clip
    #[arg(long, value_name = "CLIP=FIRST-LAST", value_parser = with_trim, help_heading = CHANGES)]
    pub trim: Vec<Assignment<Trim>>,
    /// Stretch a clip to this many frames
    #[arg(long, value_name = "CLIP=FRAMES", value_parser = with_frames, help_heading = CHANGES)]
    pub retime: Vec<Assignment<u32>>,
    /// The archive that --add adds to, if there are several: its name or its path in the game
    #[arg(long, value_name = "NAME", requires = "add", help_heading = CHANGES)]
    pub archive: Option<String>,

    /// The package's path in the game, where that is not known
    #[arg(long, value_name = "GAME_PATH", value_parser = check_package_path, help_heading = MOD)]
    pub package_path: Option<String>,
    /// A loose archive's path in the game, where that is not known
    #[arg(long, value_name = "GAME_PATH", value_parser = check_archive_path, help_heading = MOD)]
    pub archive_path: Option<String>,
    /// [default: the archive's name]
    #[arg(long, value_name = "TEXT", help_heading = MOD)]
    mod_name: Option<String>,
    /// [default: 1.0]
    #[arg(long, value_name = "TEXT", help_heading = MOD)]
    mod_version: Option<String>,
    /// Who made the mod
    #[arg(long, value_name = "TEXT", help_heading = MOD)]
    mod_author: Option<String>,
    /// Where to read more about the mod
    #[arg(long, value_name = "TEXT", help_heading = MOD)]
    mod_website: Option<String>,
    /// What the mod changes
    #[arg(long, value_name = "TEXT", help_heading = MOD)]
    mod_description: Option<String>,
}

/// The two sides of a flag's `=`.
#[derive(Debug, Clone)]
pub struct Assignment<T> {
    /// A clip, or the game path of a new one.
    pub subject: String,
    pub value: T,
}

impl Arguments {
    /// Describes the mod by the flags, and by `usual` where they are silent.
    pub fn mod_details(&self, usual: ModDetails) -> ModDetails {
        ModDetails {
            name: self.mod_name.clone().unwrap_or(usual.name),
            version: self.mod_version.clone().unwrap_or(usual.version),
            author: self.mod_author.clone().unwrap_or(usual.author),
            website: self.mod_website.clone().unwrap_or(usual.website),
            description: self.mod_description.clone().unwrap_or(usual.description),
        }
    }
}

fn output_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    match SaveFormat::of_path(&path) {
        Some(_) => Ok(path),
        None => Err("give a name that ends in .mtar, .fpk or .mgsv".into()),
    }
}

fn with_source(text: &str) -> Result<Assignment<String>, String> {
    match text.split_once('=') {
        Some((subject, value)) if !subject.is_empty() && !value.is_empty() => Ok(Assignment {
            subject: subject.into(),
            value: value.into(),
        }),
        _ => Err("give two parts with = between them".into()),
    }
}

fn with_trim(text: &str) -> Result<Assignment<Trim>, String> {
    let Assignment { subject, value } = with_source(text)?;
    if let Some((first, last)) = value.split_once('-')
        && let Ok(first) = first.parse()
        && let Ok(last) = last.parse()
    {
        let value = Trim { first, last };
        return Ok(Assignment { subject, value });
    }
    Err("give the first and the last frame to keep, as in walk=10-40".into())
}

fn with_frames(text: &str) -> Result<Assignment<u32>, String> {
    let Assignment { subject, value } = with_source(text)?;
    match value.parse() {
        Ok(value) => Ok(Assignment { subject, value }),
        Err(_) => Err("give a whole number of frames, as in walk=90".into()),
    }
}
