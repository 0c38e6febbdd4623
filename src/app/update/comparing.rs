//! Compares two open archives in the background.

use std::sync::Arc;

use crate::analysis::{ArchivePair, Diff, diff};
use crate::app::state::State;
use crate::app::state::dialog::{ComparedArchives, Dialog};
use crate::app::tasks::TaskKind;
use crate::catalog::{Archive, ArchiveId};
use crate::library::Library;
use crate::progress::Progress;

/// Compares the archive that was opened last with its likeliest original.
pub fn compare_latest(state: &mut State) {
    let mut archives = ComparedArchives {
        original: None,
        changed: None,
    };
    if let Some((latest, earlier)) = state.library().archives().split_last() {
        archives.changed = Some(latest.id);
        archives.original = likeliest_original(latest, earlier);
    }
    compare(state, archives);
}

/// Prefers a namesake from another file, since a mod can hold several copies of its archive.
fn likeliest_original(changed: &Archive, earlier: &[Arc<Archive>]) -> Option<ArchiveId> {
    let file_of = |archive: &Archive| archive.source().map(|source| source.file_identity());
    let namesake = earlier
        .iter()
        .rfind(|other| other.name == changed.name && file_of(other) != file_of(changed));
    Some(namesake.or(earlier.last())?.id)
}

/// Shows the dialog at once, and the difference in it when that is known.
pub fn compare(state: &mut State, archives: ComparedArchives) {
    state.dialogs.show(Dialog::Compare {
        archives,
        diff: None,
    });
    let library = state.library().clone();
    state.tasks.replace(
        TaskKind::Compare,
        move |progress| difference(&library, archives, progress),
        finish,
    );
}

fn difference(library: &Library, archives: ComparedArchives, progress: &Progress) -> Option<Diff> {
    let original = library.archive(archives.original?)?;
    let changed = library.archive(archives.changed?)?;
    let pair = ArchivePair {
        old: Some(original.clone()),
        new: Some(changed.clone()),
    };
    Some(diff(library, &[pair], progress))
}

fn finish(state: &mut State, result: Option<Diff>) {
    if let Some(Dialog::Compare { diff, .. }) = &mut state.dialogs.open {
        *diff = result;
    }
}
