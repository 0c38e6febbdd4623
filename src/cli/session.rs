//! What every command shares: opening files, finding clips, progress, output and the exit status.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::formats::text::shortened;
use crate::library::{ClipEntry, Library, PositionScale, Request, scan};
use crate::problem::Problem;
use crate::progress::Progress;

/// Why a command could not finish.
pub type Failure = Box<dyn std::error::Error>;

/// Work that is over sooner shows no bar.
const PROGRESS_TICK: Duration = Duration::from_millis(200);
/// A name from a file can be of any length, and would pad every other row to it.
const WIDEST_CELL: usize = 120;

pub struct Session {
    pub library: Library,
    pub problems: Vec<Problem>,
    /// Bad input that is already on standard output.
    pub failed: bool,
    json: bool,
}

#[derive(Serialize)]
struct WithWarnings<'a, T> {
    #[serde(flatten)]
    result: &'a T,
    warnings: Vec<String>,
}

/// Runs `work`, with a progress bar if it takes a while and someone is watching.
pub fn with_progress<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !std::io::stderr().is_terminal() {
        return work(progress);
    }
    std::thread::scope(|scope| {
        let (running, finished) = channel::<()>();
        scope.spawn(move || {
            let bar = ProgressBar::no_length().with_message(label);
            while finished.recv_timeout(PROGRESS_TICK) == Err(RecvTimeoutError::Timeout) {
                let (done, total) = progress.counts();
                let template = if total > 0 {
                    "{msg} {wide_bar} {pos}/{len}"
                } else {
                    "{msg} {pos} files"
                };
                bar.set_style(
                    ProgressStyle::with_template(template)
                        .unwrap_or_else(|_| ProgressStyle::default_bar()),
                );
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            }
            bar.finish_and_clear();
        });
        let result = work(progress);
        drop(running);
        result
    })
}

/// Names come from files, and must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() && character != '\n',
        "\u{fffd}",
    )
}

impl Session {
    pub fn new(json: bool, position_scale: PositionScale) -> Self {
        let mut library = Library::default();
        library.set_position_scale(position_scale);
        Self {
            library,
            problems: Vec::new(),
            failed: false,
            json,
        }
    }

    pub fn open(&mut self, paths: &[PathBuf]) {
        let requests: Vec<Request> = paths.iter().map(Request::named).collect();
        with_progress("Opening", |progress| {
            scan(&requests, progress, &mut |found| {
                self.problems.extend(self.library.add(found))
            })
        });
        self.problems.extend(
            paths
                .iter()
                .filter_map(|path| self.library.idle_dictionary(path)),
        );
    }

    /// By position in the list, key or name.
    pub fn find_clip(&self, wanted: &str) -> Result<Arc<ClipEntry>, Failure> {
        let library = &self.library;
        let by_position = wanted
            .parse()
            .ok()
            .filter(|_| wanted.len() < 10)
            .and_then(|position: usize| library.clips().nth(position));
        let key = u64::from_str_radix(wanted.trim_start_matches("0x"), 16).ok();
        let found = by_position
            .or_else(|| library.clips().find(|entry| library.name(entry) == wanted))
            .or_else(|| {
                library
                    .clips()
                    .find(|entry| key.is_some() && entry.key == key)
            })
            .or_else(|| {
                library.clips().find(|entry| {
                    library.name(entry).eq_ignore_ascii_case(wanted)
                        || library.game_path(entry) == Some(wanted)
                })
            });
        found.cloned().ok_or_else(|| {
            let places: Vec<&str> = library.archives().iter().take(3).map(|archive| archive.place.as_str()).collect();
            match library.clips().count() {
                0 => format!("there is no clip {wanted}: the files hold no clips").into(),
                count => format!("{}: there is no clip {wanted}. Give a position from 0 to {}, a key or a name, as `list` prints them", places.join(", "), count - 1).into(),
            }
        })
    }

    /// Prints `result` as JSON, or else the text that `table` makes.
    pub fn print<T: Serialize>(
        &self,
        result: &T,
        table: impl FnOnce() -> String,
    ) -> Result<(), Failure> {
        let text = match self.json {
            true => {
                serde_json::to_string(&WithWarnings {
                    result,
                    warnings: self.problems.iter().map(Problem::to_string).collect(),
                })? + "\n"
            }
            false => printable(&table()),
        };
        match std::io::stdout().lock().write_all(text.as_bytes()) {
            // Whoever reads us has seen enough.
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }

    pub fn finish(self, outcome: Result<(), Failure>) -> ExitCode {
        let problems = self.problems.iter().map(|problem| {
            format!(
                "{}: {problem}\n",
                if problem.is_error { "error" } else { "warning" }
            )
        });
        let failure = outcome
            .as_ref()
            .err()
            .map(|failure| format!("error: {failure}\n"));
        std::io::stderr()
            .write_all(printable(&problems.chain(failure).collect::<String>()).as_bytes())
            .ok();
        if self.failed || outcome.is_err() || self.problems.iter().any(|problem| problem.is_error) {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        }
    }
}

/// Lines up `rows` under `header`. A title that starts with `>` aligns its column to the right.
pub fn table<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> String {
    let mut lines = vec![header.map(|title| title.trim_start_matches('>').to_owned())];
    for row in rows {
        lines.push(row.map(|cell| shortened(&cell, WIDEST_CELL)));
    }
    let mut widths = [0; COLUMNS];
    for line in &lines {
        for (width, cell) in widths.iter_mut().zip(line) {
            *width = cell.chars().count().max(*width);
        }
    }

    let line = |row: &[String; COLUMNS]| {
        let cells = row
            .iter()
            .zip(widths)
            .zip(header)
            .map(|((cell, width), title)| {
                if title.starts_with('>') {
                    format!("{cell:>width$}")
                } else {
                    format!("{cell:width$}")
                }
            });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    lines.iter().map(line).collect()
}

pub fn numbers(values: &[f32]) -> String {
    values
        .iter()
        .map(|value| format!("{value:9.4}"))
        .collect::<Vec<_>>()
        .join(" ")
}
