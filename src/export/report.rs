//! What came of an export.

use std::collections::HashSet;
use std::error::Error;
use std::path::PathBuf;

use crate::formats::text::counted;
use crate::problem::Problem;
use crate::storage::atomic::WriteError;

/// A message names this many clips, and counts the rest.
const MOST_NAMES_QUOTED: usize = 3;

/// Clips in a row that were not written for one reason, which the user then reads once.
#[derive(Debug, Clone, PartialEq)]
pub struct Skipped {
    /// What a message calls the clips, such as "walk" or "walk, run, jump and 5 more".
    pub clip: String,
    /// The name of each clip.
    pub names: Vec<String>,
    pub reason: String,
    /// Whether it was only an existing file that stood in the way.
    pub exists: bool,
}

/// The files that an export wrote, and the clips that it did not.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub written: Vec<PathBuf>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<Problem>,
    pub cancelled: bool,
}

impl Report {
    /// One line for a status bar.
    pub fn summary(&self) -> String {
        let mut summary = String::new();
        if self.cancelled {
            summary += "Cancelled. ";
        }
        summary += &format!("Wrote {}", counted(self.written.len(), "file"));
        let skipped_clips = self.skipped.iter().map(|run| run.names.len()).sum();
        if skipped_clips > 0 {
            summary += &format!(", skipped {}", counted(skipped_clips, "clip"));
        }
        summary + "."
    }

    /// Adds the report of a later part of the same export.
    pub(super) fn append(&mut self, later: Self) {
        self.written.extend(later.written);
        self.warnings.extend(later.warnings);
        for skipped in later.skipped {
            self.add_skipped(skipped);
        }
    }

    /// Records that the clip called `name` was not written.
    pub(super) fn skip(&mut self, name: &str, error: &(dyn Error + 'static)) {
        self.add_skipped(Skipped {
            clip: name.into(),
            names: vec![name.into()],
            reason: error.to_string(),
            exists: matches!(error.downcast_ref(), Some(WriteError::Exists(_))),
        });
    }

    fn add_skipped(&mut self, skipped: Skipped) {
        match self.skipped.last_mut() {
            Some(last) if last.reason == skipped.reason => {
                last.names.extend(skipped.names);
                last.clip = listed(&last.names);
            }
            _ => self.skipped.push(skipped),
        }
    }

    pub(super) fn drop_repeated_warnings(&mut self) {
        let mut seen = HashSet::new();
        self.warnings.retain(|warning| seen.insert(warning.clone()));
    }
}

fn listed(names: &[String]) -> String {
    if names.len() <= MOST_NAMES_QUOTED {
        return names.join(", ");
    }
    let quoted = names[..MOST_NAMES_QUOTED].join(", ");
    format!("{quoted} and {} more", names.len() - MOST_NAMES_QUOTED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clips_skipped_for_one_reason_share_a_message() {
        let mut report = Report::default();
        for name in ["a", "b", "c", "d", "e"] {
            report.skip(name, &WriteError::Exists("all.mtar".into()));
        }
        report.skip("f", &WriteError::Exists("f.mtar".into()));

        assert_eq!(report.skipped.len(), 2);
        assert_eq!(report.skipped[0].clip, "a, b, c and 2 more");
        assert_eq!(report.summary(), "Wrote 0 files, skipped 6 clips.");
    }
}
