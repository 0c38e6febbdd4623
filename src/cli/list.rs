use std::borrow::Cow;

use serde::Serialize;

use super::arguments::Inputs;
use super::session::{Failure, Session, table, with_progress};
use crate::library::query::Query;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Words of the name or key, and terms: is:loop is:pose is:forward duration>2 speed>1.5 turn>45 event:NAME point:NAME #12. A leading - negates
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true)]
    filter: Option<Query>,
}

#[derive(Serialize)]
struct Listing<'a> {
    clips: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    source: String,
    index: usize,
    key: Option<String>,
    name: Cow<'a, str>,
    frames: Option<u32>,
    fps: Option<f32>,
    duration: Option<f32>,
    loops: bool,
    /// What `--clip` takes: its place among all the clips, whatever the filter.
    position: usize,
}

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    session.open(&arguments.inputs.paths);
    let library = &session.library;
    let hits = arguments
        .filter
        .as_ref()
        .map(|query| with_progress("Searching", |progress| library.search(query, progress)));
    let hits: Option<std::collections::HashSet<_>> =
        hits.map(|hits| hits.iter().map(|entry| entry.id).collect());
    let rows = library
        .clips()
        .enumerate()
        .filter(|(_, entry)| hits.as_ref().is_none_or(|hits| hits.contains(&entry.id)))
        .map(|(position, entry)| {
            let timing = entry.timing.as_ref().ok();
            Row {
                source: entry.source.to_string(),
                index: entry.index,
                key: entry.key_text(),
                name: library.name(entry),
                frames: timing.and_then(|timing| timing.frames()),
                fps: timing.and_then(|timing| timing.frame_rate),
                duration: timing.map(|timing| timing.duration),
                loops: timing.is_some_and(|timing| timing.loops),
                position,
            }
        });
    let listing = Listing {
        clips: rows.collect(),
    };
    session.print(&listing, || {
        table(
            [">clip", "name", ">frames", ">seconds", "loop", "file"],
            listing.clips.iter().map(cells),
        )
    })
}

fn cells(row: &Row) -> [String; 6] {
    [
        row.position.to_string(),
        row.name.to_string(),
        row.frames
            .map(|frames| frames.to_string())
            .unwrap_or_default(),
        row.duration
            .map_or_else(|| "damaged".into(), |seconds| format!("{seconds:.2}")),
        if row.loops { "loop" } else { "" }.into(),
        row.source
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or_default()
            .into(),
    ]
}
