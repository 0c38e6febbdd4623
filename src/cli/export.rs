use std::path::{Path, PathBuf};

use serde::Serialize;

use super::arguments::{Inputs, moment, number};
use super::session::{Failure, Session, with_progress};
use crate::anim::RootMode;
use crate::export::{Format, Options, Selection, Skipped, export};
use crate::library::query::Query;
use crate::problem::Problem;

/// Formats that people may ask for, and that are not written.
const OTHER_MODEL_EXTENSIONS: [&str; 26] = [
    "3ds", "abc", "anim", "anm", "blend", "caf", "dae", "dff", "dmx", "fbx", "fmdl", "fpk", "gltf",
    "ma", "max", "mb", "mdl", "obj", "ply", "psa", "stl", "usd", "usda", "usdc", "usdz", "x3d",
];
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true))]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Positions in the list, keys in hexadecimal, or names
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
    /// Multiply lengths, by 39.37 for Source's inches, say
    #[arg(long, default_value_t = 1.0, value_parser = number(1e-4, 1e4))]
    scale: f32,
    /// Leave the mesh out of glTF
    #[arg(long)]
    no_mesh: bool,
    /// Replace existing files
    #[arg(long)]
    force: bool,
}

#[derive(Serialize)]
struct Outcome<'a> {
    written: Vec<String>,
    skipped: &'a [Skipped],
}

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    let range = arguments.from.or(arguments.to).map(|_| {
        [
            arguments.from.unwrap_or(0.0),
            arguments.to.unwrap_or(f32::MAX),
        ]
    });
    if range.is_some_and(|[start, end]| start > end) {
        clap::Error::raw(
            clap::error::ErrorKind::ValueValidation,
            "--from must not be later than --to\n",
        )
        .exit();
    }
    let format = arguments
        .format
        .or_else(|| Format::of_path(&arguments.out))
        .unwrap_or_default();
    if let Some(complaint) = misleading_extension(&arguments.out, format) {
        clap::Error::raw(clap::error::ErrorKind::ValueValidation, complaint + "\n").exit();
    }

    session.open(&arguments.inputs.paths);
    let selection = select(session, arguments)?;
    let options = Options {
        format,
        root: arguments.root,
        frame_rate: arguments.fps,
        range,
        mirror: arguments.mirror,
        scale: arguments.scale,
        mesh: !arguments.no_mesh,
        force: arguments.force,
    };
    let report = with_progress("Exporting", |progress| {
        export(
            &session.library,
            &selection,
            &arguments.out,
            &options,
            progress,
        )
    });
    session.problems.extend(report.warnings);
    for Skipped {
        clip,
        reason,
        exists,
    } in &report.skipped
    {
        session.problems.push(Problem::error(
            format_args!("skipped {clip}"),
            format_args!(
                "{reason}{}",
                if *exists {
                    ". Use --force to replace it"
                } else {
                    ""
                }
            ),
        ));
    }
    let outcome = Outcome {
        written: report
            .written
            .iter()
            .map(|path| path.display().to_string())
            .collect(),
        skipped: &report.skipped,
    };
    session.print(&outcome, || {
        outcome
            .written
            .iter()
            .map(|path| format!("wrote {path}\n"))
            .collect()
    })
}

/// Why `out` will not do, if it is named like a file and would be made a folder.
fn misleading_extension(out: &Path, format: Format) -> Option<String> {
    let extension = out.extension()?.to_str()?.to_ascii_lowercase();
    let is_file_name =
        Format::of_path(out).is_some() || OTHER_MODEL_EXTENSIONS.contains(&extension.as_str());
    let is_meant_as_folder =
        out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator);
    if !is_file_name || is_meant_as_folder || extension == format.extension() {
        return None;
    }
    let cause = if Format::of_path(out).is_some() {
        format!("--format is {}", format.extension())
    } else {
        format!(
            "the formats are {}",
            Format::ALL.map(Format::extension).join(", ")
        )
    };
    Some(format!(
        "--out {} names a .{extension} file, but {cause}. Use such an extension, or name a folder",
        out.display()
    ))
}

fn select(session: &mut Session, arguments: &Arguments) -> Result<Selection, Failure> {
    if arguments.sequence {
        return Ok(Selection::Motion(super::sequence::subject(session)?));
    }
    let mut clips: Vec<_> = match &arguments.filter {
        Some(query) => with_progress("Searching", |progress| {
            session.library.search(query, progress)
        }),
        None if arguments.all => session.library.clips().cloned().collect(),
        None => arguments
            .clip
            .iter()
            .map(|wanted| session.find_clip(wanted))
            .collect::<Result<_, _>>()?,
    };
    let mut seen = std::collections::HashSet::new();
    clips.retain(|entry| seen.insert(entry.id));
    if clips.is_empty() {
        session.problems.push(Problem::warning(
            arguments.out.display(),
            "nothing was written, as no clip was selected",
        ));
    }
    Ok(Selection::Clips(clips))
}
