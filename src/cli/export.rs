//! `export`: writes clips, a sequence or a model for other tools.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::actor_flags::ActorFlags;
use super::arguments::{Inputs, ModelFlag, exit_for_bad_usage, moment, number};
use super::progress_bar::with_progress;
use super::session::{Failure, Session};
use crate::analysis::Query;
use crate::anim::{Clip, RootMode};
use crate::export::{Format, Options, Preset, Report, Selection, export_scenes, names_a_folder};
use crate::problem::Problem;
use crate::scene::SequenceActors;

/// Whatever is longer than this, after the last dot of a name, is not taken for an extension.
const LONGEST_EXTENSION: usize = 6;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("what"))]
#[command(group = clap::ArgGroup::new("subject").required(true).multiple(true)
    .args(["clip", "filter", "all", "sequence", "model"]))]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    model: ModelFlag,
    #[command(flatten)]
    actors: ActorFlags,
    /// Positions in the list, keys in hexadecimal, names, game paths, or MtarTool's file names or
    /// numbers (n:15)
    #[arg(long, group = "what", num_args = 1..)]
    clip: Vec<String>,
    /// The clips that match, as in `list`
    #[arg(long, group = "what", value_name = "QUERY", allow_hyphen_values = true)]
    filter: Option<Query>,
    /// Every clip
    #[arg(long, group = "what")]
    all: bool,
    /// The Mannequin sequence among the files, as one animation
    #[arg(long, group = "what")]
    sequence: bool,
    /// A file with the format's extension, for all the clips; or a folder, for a file each
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Start from the format, scale, rate and rest pose that suit a tool. Other flags override them
    #[arg(long, value_enum)]
    preset: Option<Preset>,
    /// [default: the extension of --out, else glb]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// What to do with root motion
    #[arg(long, value_enum, default_value = "origin")]
    root: RootMode,
    /// Resample to this many frames a second
    #[arg(long, value_parser = number(1.0, 1000.0))]
    fps: Option<f32>,
    /// Start at this time
    #[arg(long, value_name = "SECONDS", value_parser = moment())]
    from: Option<f32>,
    /// End at this time
    #[arg(long, value_name = "SECONDS", value_parser = moment())]
    to: Option<f32>,
    /// Swap left and right
    #[arg(long)]
    mirror: bool,
    /// Multiply lengths, by 39.37 for Source's inches, say [default: 1]
    #[arg(long, value_parser = number(1e-4, 1e4))]
    scale: Option<f32>,
    /// Turn each bone's frame so that +y points at its child. Nothing moves
    #[arg(long)]
    orient_bones: bool,
    /// Lift the rest pose to stand on the floor. The animation stays where it is
    #[arg(long)]
    rest_on_floor: bool,
    /// Leave the mesh out of glTF and FBX
    #[arg(long)]
    no_mesh: bool,
    /// Replace existing files
    #[arg(long)]
    force: bool,
}

#[derive(Serialize)]
struct Output<'a> {
    written: Vec<String>,
    skipped: Vec<SkippedClip<'a>>,
}

#[derive(Serialize)]
struct SkippedClip<'a> {
    clip: &'a str,
    reason: &'a str,
    /// Whether `--force` would have helped.
    exists: bool,
}

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    let options = match arguments.options() {
        Ok(options) => options,
        Err(complaint) => exit_for_bad_usage(&complaint),
    };
    let model = session.open_to_play(&arguments.inputs.paths, &arguments.model)?;
    let mut characters = SequenceActors::default();
    let selection = match model {
        _ if arguments.sequence => {
            let replayed = super::sequence::replay(session)?;
            characters = replayed.characters;
            Selection::Motion(replayed.subject)
        }
        Some(model) if !arguments.chooses_motion() => Selection::Model(model),
        _ => select(session, arguments)?,
    };
    let mut added = arguments
        .actors
        .requests(session, &first_clip(session, &selection))?;
    added.characters = characters;
    let library = &session.library;
    let report = with_progress("Exporting", |progress| {
        export_scenes(
            library,
            &selection,
            &added,
            &arguments.out,
            &options,
            progress,
        )
    });

    session.problems.extend(problems_of(&report));
    let output = output_of(&report);
    session.print(&output, || {
        let lines = output.written.iter().map(|path| format!("wrote {path}\n"));
        lines.collect()
    })
}

impl Arguments {
    fn chooses_motion(&self) -> bool {
        !self.clip.is_empty() || self.filter.is_some() || self.all || self.sequence
    }

    /// The options that the flags ask for, or what is wrong with the flags.
    fn options(&self) -> Result<Options, String> {
        let mut range = None;
        if self.from.is_some() || self.to.is_some() {
            let start = self.from.unwrap_or(0.0);
            let end = self.to.unwrap_or(f32::MAX);
            if start > end {
                return Err("--from must not be later than --to".into());
            }
            range = Some([start, end]);
        }
        let mut defaults = Options::default();
        if let Some(preset) = self.preset {
            preset.apply(&mut defaults);
        }
        let format = self.format.or(Format::of_path(&self.out));
        let format = format.unwrap_or(defaults.format);
        require_fitting_extension(&self.out, format)?;
        Ok(Options {
            format,
            root: self.root,
            frame_rate: self.fps.or(defaults.frame_rate),
            range,
            mirror: self.mirror,
            scale: self.scale.unwrap_or(defaults.scale),
            orient_bones: self.orient_bones || defaults.orient_bones,
            rest_on_floor: self.rest_on_floor || defaults.rest_on_floor,
            mesh: !self.no_mesh,
            force: self.force,
        })
    }
}

/// Fails if `out` is named like a file of another type, as it would then be made a folder.
fn require_fitting_extension(out: &Path, format: Format) -> Result<(), String> {
    let Some(extension) = file_extension(out) else {
        return Ok(());
    };
    if extension == format.extension() || names_a_folder(out) {
        return Ok(());
    }
    let cause = if Format::of_path(out).is_some() {
        format!("--format is {}", format.extension())
    } else {
        let extensions = Format::ALL.map(Format::extension);
        format!("the formats are {}", extensions.join(", "))
    };
    Err(format!(
        "--out {} names a .{extension} file, but {cause}. \
         Use such an extension, or end a folder's name with /",
        out.display()
    ))
}

/// The extension of `path` in lower case, if it reads as a type of file: a short word of letters,
/// with fewer digits among them. So `3ds` is one, and the end of `mod v1.2` or `mod.v2` is not.
fn file_extension(path: &Path) -> Option<String> {
    let ending = path.extension()?.to_str()?;
    let letters = ending.bytes().filter(u8::is_ascii_alphabetic).count();
    let digits = ending.bytes().filter(u8::is_ascii_digit).count();
    let is_word = letters + digits == ending.len() && letters > digits;
    if is_word && ending.len() <= LONGEST_EXTENSION {
        Some(ending.to_ascii_lowercase())
    } else {
        None
    }
}

fn select(session: &mut Session, arguments: &Arguments) -> Result<Selection, Failure> {
    let mut clips = Vec::new();
    if let Some(query) = &arguments.filter {
        clips = session.search(query);
    } else if arguments.all {
        clips.extend(session.library.clips().cloned());
    } else {
        for wanted in &arguments.clip {
            clips.push(session.find_clip(wanted)?);
        }
    }
    let mut seen = HashSet::new();
    clips.retain(|entry| seen.insert(entry.id));
    if clips.is_empty() {
        let message = "nothing was written, as no clip was selected";
        let warning = Problem::warning(arguments.out.display(), message);
        session.problems.push(warning);
    }
    Ok(Selection::Clips(clips))
}

/// The clip that tells what kind of main actor `selection` has. It is empty for a model at rest.
fn first_clip(session: &Session, selection: &Selection) -> Arc<Clip> {
    match selection {
        Selection::Clips(entries) => {
            let mut clips = entries.iter().flat_map(|entry| session.library.clip(entry));
            clips.next().unwrap_or_default()
        }
        Selection::Motion(subject) => subject.resolved.bound.clip.clone(),
        Selection::Model(_) => Arc::default(),
    }
}

/// The report's warnings, then an error for each reason why clips were skipped.
fn problems_of(report: &Report) -> Vec<Problem> {
    let mut problems = report.warnings.clone();
    for skipped in &report.skipped {
        let mut message = skipped.reason.clone();
        if skipped.exists {
            message += ". Use --force to replace it";
        }
        problems.push(Problem::error(format!("skipped {}", skipped.clip), message));
    }
    problems
}

/// Scripts get a row for each skipped clip, even where several have the same reason.
fn output_of(report: &Report) -> Output<'_> {
    let mut skipped_clips = Vec::new();
    for skipped in &report.skipped {
        for name in &skipped.names {
            skipped_clips.push(SkippedClip {
                clip: name,
                reason: &skipped.reason,
                exists: skipped.exists,
            });
        }
    }
    let paths = report.written.iter();
    Output {
        written: paths.map(|path| path.display().to_string()).collect(),
        skipped: skipped_clips,
    }
}
