//! Compares two open archives in the background.

use crate::analysis::{ArchivePair, Diff, diff};
use crate::app::state::State;
use crate::app::state::dialog::{ComparedArchives, Dialog};
use crate::app::tasks::TaskKind;
use crate::library::Library;
use crate::progress::Progress;

/// Compares the archive that was opened last with the one before it.
pub fn compare_latest(state: &mut State) {
    let mut latest_first = state
        .library()
        .archives()
        .iter()
        .rev()
        .map(|archive| archive.id);
    let changed = latest_first.next();
    let original = latest_first.next();
    compare(state, ComparedArchives { original, changed });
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
