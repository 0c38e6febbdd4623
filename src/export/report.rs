//! What came of an export.

use std::collections::HashSet;
use std::error::Error;
use std::path::PathBuf;

use serde::Serialize;

use crate::problem::Problem;
use crate::storage::atomic::WriteError;

/// A clip that was not written, and why.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Skipped {
    pub clip: String,
    pub reason: String,
    /// Whether it was only an existing file that stood in the way.
    pub exists: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Report {
    pub written: Vec<PathBuf>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<Problem>,
    pub cancelled: bool,
}

impl Report {
    pub fn summary(&self) -> String {
        let files = if self.written.len() == 1 {
            "1 file".into()
        } else {
            format!("{} files", self.written.len())
        };
        let skipped = if self.skipped.is_empty() {
            String::new()
        } else {
            format!(", skipped {}", self.skipped.len())
        };
        format!(
            "{}Wrote {files}{skipped}.",
            if self.cancelled { "Cancelled. " } else { "" }
        )
    }

    pub(super) fn add(&mut self, other: Self) {
        self.written.extend(other.written);
        self.skipped.extend(other.skipped);
        self.warnings.extend(other.warnings);
    }

    pub(super) fn skip(&mut self, clip: &str, error: &(dyn Error + 'static)) {
        self.skipped.push(Skipped {
            clip: clip.into(),
            reason: error.to_string(),
            exists: matches!(error.downcast_ref(), Some(WriteError::Exists(_))),
        });
    }

    pub(super) fn drop_repeated_warnings(&mut self) {
        let mut seen = HashSet::new();
        self.warnings.retain(|warning| seen.insert(warning.clone()));
    }
}
