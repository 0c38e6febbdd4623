//! Keeps the Database tab in line with the sequence's setup, and previews its fragments.

use super::previewing;
use crate::app::preview::Subject;
use crate::app::state::State;
use crate::app::state::centre::CentreTab;
use crate::app::state::database::DatabaseAction;
use crate::sequence::FragmentPlace;

pub fn apply(state: &mut State, action: DatabaseAction) {
    let view = &mut state.database;
    match action {
        DatabaseAction::Filter(text) => {
            view.filter = text;
            view.list();
        }
        DatabaseAction::ToggleOnlyIncomplete => {
            view.only_incomplete = !view.only_incomplete;
            view.list();
        }
        DatabaseAction::Select(id) => select(state, id),
        DatabaseAction::Preview(place) => preview(state, place),
        DatabaseAction::Revealed => view.wants_reveal = false,
    }
}

/// Selects the FragmentID that is `distance` rows from the selected one.
pub fn select_neighbour(state: &mut State, distance: isize) {
    if let Some(id) = state.database.neighbour(distance) {
        state.database.wants_reveal = true;
        select(state, id);
    }
}

fn select(state: &mut State, id: usize) {
    state.database.selected = Some(id);
    match state.database.first_fragment(id) {
        Some(place) => preview(state, place),
        // Another FragmentID's fragment must not play on as if it were this one's.
        None => leave_fragment(state),
    }
}

fn preview(state: &mut State, place: FragmentPlace) {
    state.database.selected = Some(place.id);
    previewing::show(state, Subject::Fragment(place));
    // The fragment may be the one that is shown already, and paused.
    state.playback.start(state.playback.timing);
}

fn leave_fragment(state: &mut State) {
    if state.viewer.current_fragment().is_some() {
        previewing::show(state, Subject::Sequence);
    }
}

/// Catches up with the setup of the sequence that is open now.
pub fn keep_up(state: &mut State) {
    let editor = state.editing.editor();
    let outline = editor.and_then(|editor| editor.outline.as_ref());
    if state.database.shows(outline) {
        return;
    }
    let title_before = shown_title(state);
    state.database.replace(outline.cloned());
    if state.database.outline.is_none() && state.centre == CentreTab::Database {
        state.centre = CentreTab::Viewport;
    }
    // The place of the fragment that is shown may now be another's.
    if title_before != shown_title(state) {
        leave_fragment(state);
    } else if title_before.is_some() {
        previewing::rebuild(state);
    }
}

fn shown_title(state: &State) -> Option<String> {
    let outline = state.database.outline.as_ref()?;
    outline.title(state.viewer.current_fragment()?)
}
