//! Opens the built-in demo, and closes it when real files come.

use super::previewing;
use crate::app::state::State;
use crate::app::state::editor::Editor;

/// The clip of the demo that plays in a new window.
const FIRST_DEMO_CLIP: &str = "demo_walk_lp";

pub fn open(state: &mut State) {
    state.files.library_mut().add_demo();
    let library = state.library().clone();
    if state.editing.editor().is_none() {
        state.editing.replace(Editor::demo(&library).ok());
    }
    let first = library
        .clips()
        .find(|entry| library.name(entry) == FIRST_DEMO_CLIP);
    if let Some(entry) = first {
        previewing::play(state, entry.id);
    }
}

/// The demo makes way for real files, unless it is edited or the user's own sequence may be built
/// on it.
pub fn close(state: &mut State) {
    if state.editing.is_users_own() {
        return;
    }
    let archives = state.library().archives();
    if let Some(demo) = archives.iter().find(|archive| archive.is_demo())
        && !state.drafts.is_unsaved(demo.id)
    {
        let id = demo.id;
        state.editing.replace(None);
        state.files.library_mut().close_archive(id);
    }
}
