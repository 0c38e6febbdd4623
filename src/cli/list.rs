//! `list`: prints a row for each clip.

use std::borrow::Cow;
use std::collections::HashSet;

use serde::Serialize;

use super::arguments::Inputs;
use super::session::{Failure, Session};
use super::table::table;
use crate::analysis::Query;
use crate::catalog::{ClipEntry, ClipId};
use crate::families::Depth;
use crate::library::Library;

/// A title that starts with `>` aligns its column to the right.
const HEADER: [&str; 8] = [
    ">clip", "name", ">frames", ">seconds", "loop", "file", ">number", "note",
];

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Words of the name, key or note; a file name from MtarTool; a path in the game; a movement
    /// (stand, crouch, prone, idle, walk, run, fall, throw); and terms: starts:STANCE ends:STANCE
    /// (standing, crouching or lying) is:loop is:pose is:additive is:blend is:forward is:noted
    /// duration>2 frames:90
    /// speed>1.5 turn>45 event:NAME point:NAME state:NAME in:ARCHIVE n:15 #12. A leading - negates
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true)]
    filter: Option<Query>,
}

#[derive(Serialize)]
struct Output<'a> {
    clips: Vec<Row<'a>>,
}

/// One clip in the JSON. Scripts rely on these fields, so none may be renamed or removed.
#[derive(Serialize)]
struct Row<'a> {
    source: String,
    /// The path of the clip's file inside its package, if it is in one.
    game_file: Option<&'a str>,
    /// The clip's position in its own archive.
    index: usize,
    /// The number that `MtarTool -n` gives the clip.
    number: Option<usize>,
    /// The number by which the game finds the clip, as 16 hexadecimal digits.
    key: Option<String>,
    name: Cow<'a, str>,
    frames: Option<u32>,
    fps: Option<f32>,
    /// The length in seconds, unless the clip is damaged.
    duration: Option<f32>,
    loops: bool,
    /// Whether its file marks it as a difference, to be laid over another clip.
    additive: bool,
    blend_space: bool,
    /// What a notes file says of it.
    note: Option<&'a str>,
    /// The clip's position among all the clips, whatever the filter. `--clip` takes this.
    position: usize,
    /// This is only for the table.
    #[serde(skip)]
    file_name: &'a str,
}

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    session.open(&arguments.inputs.paths, Depth::Clips);
    let library = &session.library;
    let wanted: HashSet<ClipId> = match &arguments.filter {
        Some(query) => session.search(query).iter().map(|entry| entry.id).collect(),
        None => library.clips().map(|entry| entry.id).collect(),
    };
    let mut output = Output { clips: Vec::new() };
    for (position, entry) in library.clips().enumerate() {
        if wanted.contains(&entry.id) {
            output.clips.push(row(library, entry, position));
        }
    }
    session.print(&output, || table(HEADER, output.clips.iter().map(cells)))
}

fn row<'a>(library: &'a Library, entry: &'a ClipEntry, position: usize) -> Row<'a> {
    let timing = if entry.is_blend_space {
        // Its entry has only an estimate.
        library.clip(entry).ok().map(|clip| clip.timing)
    } else {
        entry.timing.as_ref().ok().copied()
    };
    Row {
        source: entry.source.to_string(),
        game_file: entry.source.game_file(),
        index: entry.index,
        number: entry.number,
        key: entry.key_text(),
        name: library.name(entry),
        frames: timing.and_then(|timing| timing.frames()),
        fps: timing.and_then(|timing| timing.frame_rate),
        duration: timing.map(|timing| timing.duration),
        loops: timing.is_some_and(|timing| timing.loops),
        additive: entry.is_additive,
        blend_space: entry.is_blend_space,
        note: library.note(entry),
        position,
        file_name: entry.source.file_name(),
    }
}

fn cells(row: &Row) -> [String; 8] {
    let frames = match row.frames {
        Some(frames) => frames.to_string(),
        None => String::new(),
    };
    let seconds = match row.duration {
        Some(seconds) => format!("{seconds:.2}"),
        None => "damaged".into(),
    };
    let number = match row.number {
        Some(number) => number.to_string(),
        None => String::new(),
    };
    let kind = if row.blend_space {
        "blend"
    } else if row.additive {
        "additive"
    } else if row.loops {
        "loop"
    } else {
        ""
    };
    [
        row.position.to_string(),
        row.name.to_string(),
        frames,
        seconds,
        kind.into(),
        row.file_name.into(),
        number,
        row.note.unwrap_or_default().into(),
    ]
}
