//! Tells what an edit would break in the game, before it is saved.

use crate::analysis::{ArchivePair, diff};
use crate::edit::Draft;
use crate::families::Hazard;
use crate::library::{ArchiveOverlay, Library};
use crate::progress::Progress;

/// Lists what `diff` would find between the original archive and the saved one.
///
/// This decodes every clip of both, so it is slow work.
pub fn hazards(library: &Library, draft: &Draft, progress: &Progress) -> Vec<Hazard> {
    let original = draft.original();
    // The original's file may have changed since, so the draft's copy of it is compared.
    let before = ArchiveOverlay::new(original, draft.original_bytes().clone(), &[]);
    let after = ArchiveOverlay::new(original, draft.bytes().clone(), &[]);
    match (before, after) {
        (Ok(before), Ok(after)) => {
            let pair = ArchivePair {
                old: Some(before.archive),
                new: Some(after.archive),
            };
            diff(library, &[pair], progress).hazards
        }
        (Err(problem), _) | (_, Err(problem)) => vec![Hazard::new("damaged", problem.message)],
    }
}
