//! Compares two open archives, or an edited one with its file, in the background.

use std::sync::Arc;

use crate::analysis::{ArchivePair, Diff, diff};
use crate::app::state::State;
use crate::app::state::dialog::{ComparedArchives, Dialog};
use crate::app::tasks::TaskKind;
use crate::catalog::{Archive, ArchiveId};
use crate::library::Library;
use crate::progress::Progress;

/// Compares the two archives that the user is likeliest to mean.
pub fn compare_latest(state: &mut State) {
    let archives = likeliest_pair(state);
    compare(state, archives);
}

/// Prefers an edited archive that plays, against its own file; then the archive that was opened
/// last, against its namesake; then any edited archive.
fn likeliest_pair(state: &State) -> ComparedArchives {
    let library = state.library();
    let with_its_file = |id: ArchiveId| ComparedArchives {
        original: Some(id),
        changed: Some(id),
    };
    if let Some(playing) = state.viewer.current_clip()
        && library.has_overlay(playing.archive)
    {
        return with_its_file(playing.archive);
    }
    let Some((latest, earlier)) = library.archives().split_last() else {
        return ComparedArchives {
            original: None,
            changed: None,
        };
    };
    let namesake = namesake_of(latest, earlier);
    if namesake.is_none()
        && let Some(edited) = state.drafts.changed().last()
    {
        return with_its_file(edited.id);
    }
    ComparedArchives {
        original: namesake.or(earlier.last()).map(|archive| archive.id),
        changed: Some(latest.id),
    }
}

/// Looks only in other files, since a mod can hold several copies of its archive.
fn namesake_of<'a>(changed: &Archive, earlier: &'a [Arc<Archive>]) -> Option<&'a Arc<Archive>> {
    let file_of = |archive: &Archive| archive.source().map(|source| source.file_identity());
    earlier
        .iter()
        .rfind(|other| other.name == changed.name && file_of(other) != file_of(changed))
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

/// The original is taken as its file holds it, and the changed one with its edits.
fn difference(library: &Library, archives: ComparedArchives, progress: &Progress) -> Option<Diff> {
    let original = library.original_archive(archives.original?)?;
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
