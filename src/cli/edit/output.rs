//! What `edit` prints.

use serde::Serialize;

use crate::edit::save::{NOT_RUN_IN_A_GAME, Saved};
use crate::edit::{Accuracy, Applied, Change, Mark};
use crate::families::Hazard;
use crate::library::Library;

#[derive(Serialize)]
pub struct Output {
    written: Vec<String>,
    /// The game's paths of the packages that a mod changes.
    packages: Vec<String>,
    changes: Vec<ChangeOutput>,
    hazards: Vec<Hazard>,
    /// The furthest that any bone of a written clip is from its source, in metres.
    worst_error: f32,
}

#[derive(Serialize)]
pub struct ChangeOutput {
    change: &'static str,
    clip: String,
    key: String,
    /// The line that a dictionary needs for an added clip.
    game_path: Option<String>,
    source: Option<String>,
    /// A clip that was copied has none.
    error: Option<ErrorOutput>,
    losses: Vec<String>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct ErrorOutput {
    metres: f32,
    degrees: f32,
    /// The two figures, with the bones and frames where they are.
    text: String,
}

impl ErrorOutput {
    fn of(accuracy: &Accuracy) -> Self {
        Self {
            metres: accuracy.distance.amount,
            degrees: accuracy.angle.amount,
            text: accuracy.to_string(),
        }
    }
}

impl ChangeOutput {
    pub fn new(library: &Library, change: &Change, applied: &Applied) -> Self {
        let key = format!("{:016x}", applied.key);
        let mut game_path = None;
        let mark = match change {
            Change::Replace { .. } => Mark::Replaced,
            Change::Remove { .. } => Mark::Removed,
            Change::Reshape { .. } => Mark::Reshaped,
            Change::Add { .. } => {
                game_path = applied.draft.added_path(applied.key).map(String::from);
                Mark::Added
            }
        };
        let mut old_clips = applied.draft.original().clips.iter();
        let old_clip = old_clips.find(|entry| entry.key == Some(applied.key));
        let clip = match (&game_path, old_clip) {
            (Some(path), _) => path.rsplit('/').next().unwrap_or(path).into(),
            (None, Some(entry)) => library.name(entry).into(),
            (None, None) => key.clone(),
        };
        let report = &applied.report;
        Self {
            change: mark.label(),
            clip,
            key,
            game_path,
            source: report.source_name.clone(),
            error: report.accuracy.as_ref().map(ErrorOutput::of),
            losses: report.losses.clone(),
            notes: report.notes.clone(),
        }
    }

    fn describe(&self) -> String {
        let mut text = format!("{} {}", self.change, self.clip);
        if let Some(source) = &self.source {
            text += &format!(", from {source}");
        }
        text += "\n";
        if let Some(error) = &self.error {
            text += &format!("  Largest error: {}.\n", error.text);
        }
        if let Some(path) = &self.game_path {
            text += &format!("  Its line for a dictionary: {path}\n");
        }
        for sentence in self.losses.iter().chain(&self.notes) {
            text += &format!("  {sentence}\n");
        }
        text
    }
}

impl Output {
    pub fn new(saved: &Saved, changes: Vec<ChangeOutput>, hazards: Vec<Hazard>) -> Self {
        let errors = changes.iter().filter_map(|change| change.error.as_ref());
        Self {
            written: vec![saved.path.display().to_string()],
            packages: saved.packages.clone(),
            worst_error: errors.map(|error| error.metres).fold(0.0, f32::max),
            changes,
            hazards,
        }
    }

    pub fn describe(&self) -> String {
        let mut text: String = self.changes.iter().map(ChangeOutput::describe).collect();
        for hazard in &self.hazards {
            text += &format!("breaks the game: {hazard}\n");
        }
        for path in &self.written {
            text += &format!("wrote {path}\n");
        }
        for package in &self.packages {
            text += &format!("  changes {package}\n");
        }
        text + NOT_RUN_IN_A_GAME + "\n"
    }
}
