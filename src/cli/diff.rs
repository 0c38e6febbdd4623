use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::session::{Failure, Session, table, with_progress};
use crate::library::diff::{ClipChange, Side, pair_archives};
use crate::library::{Found, Request, scan};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The original archive, package or folder
    old: PathBuf,
    /// The changed one
    new: PathBuf,
    /// Dictionaries, to name the clips
    #[arg(value_name = "DICTIONARY")]
    dictionaries: Vec<PathBuf>,
    /// Exit with status 1 if anything would break in the game
    #[arg(long)]
    strict: bool,
}

fn open_side<'a>(session: &mut Session, path: &'a Path) -> Side<'a> {
    let mut ids = HashSet::new();
    with_progress("Opening", |progress| {
        scan(&[Request::named(path)], progress, &mut |found| {
            ids.extend(found.iter().filter_map(|item| {
                if let Found::Archive(archive) = item {
                    Some(archive.id)
                } else {
                    None
                }
            }));
            session.problems.extend(session.library.add(found));
        });
    });
    Side {
        path,
        archives: session
            .library
            .archives()
            .iter()
            .filter(|archive| ids.contains(&archive.id))
            .cloned()
            .collect(),
    }
}

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    session.open(&arguments.dictionaries);
    let [old, new] = [&arguments.old, &arguments.new].map(|path| open_side(session, path));
    if (old.archives.is_empty() || new.archives.is_empty())
        && session.problems.iter().any(|problem| problem.is_error)
    {
        return Err("there is nothing to compare".into());
    }
    let diff = with_progress("Comparing", |progress| {
        session.library.diff(&pair_archives(&old, &new), progress)
    });
    session.failed = arguments.strict && !diff.hazards.is_empty();
    session.print(&diff, || {
        let rows = |verb: &str, clips: &[ClipChange]| {
            clips
                .iter()
                .map(|clip| [verb.into(), clip.name.clone(), clip.changes.join(", ")])
                .collect::<Vec<_>>()
        };
        let rows = [
            rows("added", &diff.added),
            rows("removed", &diff.removed),
            rows("changed", &diff.changed),
        ]
        .concat();
        let changes = if rows.is_empty() {
            String::new()
        } else {
            table(["change", "clip", "what"], rows) + "\n"
        };
        let hazards: String = diff
            .hazards
            .iter()
            .map(|hazard| format!("breaks the game: {hazard}\n"))
            .collect();
        format!("{changes}{hazards}{}\n", diff.summary())
    })
}
