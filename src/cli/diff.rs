//! `diff`: lists what changed between two archives, and what would break in the game.

use std::path::{Path, PathBuf};

use super::progress_bar::with_progress;
use super::session::{Failure, Session};
use super::table::table;
use crate::analysis::{self, ClipChange, Diff, Side, pair_archives};
use crate::families::Depth;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The original archive, package or folder
    old: PathBuf,
    /// The changed one
    new: PathBuf,
    /// Dictionaries, to name the clips, and motion graphs that lie elsewhere, to check against
    #[arg(value_name = "FILE")]
    other_files: Vec<PathBuf>,
    /// Exit with status 1 if anything would break in the game
    #[arg(long)]
    strict: bool,
}

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    session.open(&arguments.other_files, Depth::Clips);
    let old = open_side(session, &arguments.old);
    let new = open_side(session, &arguments.new);
    let is_one_empty = old.archives.is_empty() || new.archives.is_empty();
    if is_one_empty && session.has_errors() {
        return Err("there is nothing to compare".into());
    }
    let diff = with_progress("Comparing", |progress| {
        analysis::diff(&session.library, &pair_archives(&old, &new), progress)
    });
    session.failed = arguments.strict && !diff.hazards.is_empty();
    session.print(&diff, || describe(&diff))
}

/// Opens `path`, and notes which archives it holds.
fn open_side<'a>(session: &mut Session, path: &'a Path) -> Side<'a> {
    let archives = session.open_archives_of(path, Depth::Clips);
    Side { path, archives }
}

fn describe(diff: &Diff) -> String {
    let mut rows = Vec::new();
    rows.extend(diff.added.iter().map(|clip| cells("added", clip)));
    rows.extend(diff.removed.iter().map(|clip| cells("removed", clip)));
    rows.extend(diff.changed.iter().map(|clip| cells("changed", clip)));

    let mut text = String::new();
    if !rows.is_empty() {
        text += &table(["change", "clip", "what"], rows);
        text += "\n";
    }
    for hazard in &diff.hazards {
        text += &format!("breaks the game: {hazard}\n");
    }
    text + &diff.summary() + "\n"
}

fn cells(change: &str, clip: &ClipChange) -> [String; 3] {
    [change.into(), clip.name.clone(), clip.changes.join(", ")]
}
