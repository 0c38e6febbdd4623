//! Moves about in the browser's trees, and has their rows made in the background.

use super::previewing;
use crate::app::preview::Subject;
use crate::app::state::State;
use crate::app::state::branch::BranchKey;
use crate::app::state::browser::Tab;
use crate::app::state::listing::Order;
use crate::app::tasks::TaskKind;
use crate::catalog::{AssetId, ClipId};

pub fn show_tab(state: &mut State, tab: Tab) {
    state.browser.disk = None;
    state.browser.tab = tab;
}

/// Searches the tab that is shown. When the search is cleared, what it led to stays in view.
pub fn search(state: &mut State, text: String) {
    let is_cleared = text.is_empty();
    match state.browser.tab {
        Tab::Clips => {
            state.browser.listing.search(text);
            if is_cleared && let Some(id) = state.viewer.current_clip() {
                reveal_clip(state, id);
            }
        }
        Tab::Models => {
            state.browser.model_listing.search(text);
            if is_cleared && let Some(id) = state.viewer.current_model() {
                reveal_model(state, id);
            }
        }
    }
}

/// Has the clips listed again after a change that only a search can see, such as a note or a stance.
pub fn search_again(state: &mut State) {
    state.files.needs_listing |= !state.browser.listing.text.is_empty();
}

pub fn set_branch_open(state: &mut State, key: BranchKey, is_open: bool) {
    let browser = &mut state.browser;
    match browser.tab {
        Tab::Clips => browser.listing.expansion.set_open(key, is_open),
        Tab::Models => browser.model_listing.expansion.set_open(key, is_open),
    }
}

/// Opens the branches above a clip, and scrolls to it.
pub fn reveal_clip(state: &mut State, id: ClipId) {
    let library = state.files.library();
    if let Some(entry) = library.entry(id) {
        // A ranking has no branches, and any change to its listing would rank the clips again.
        if matches!(
            state.browser.listing.order,
            Order::Position | Order::Number | Order::Name
        ) {
            let keys = BranchKey::above_clip(library, entry);
            state.browser.listing.expansion.open_all(keys);
        }
        state.browser.clip_to_reveal = Some(id);
    }
}

/// Opens the branches above a model, and scrolls to it.
pub fn reveal_model(state: &mut State, id: AssetId) {
    let library = state.files.library();
    if let Some(asset) = library.asset(id) {
        let keys = BranchKey::above_asset(library, asset);
        state.browser.model_listing.expansion.open_all(keys);
        state.browser.model_to_reveal = Some(id);
    }
}

/// Shows the model that is `offset` places from the one in the viewport. Rigs and the like are skipped.
pub fn show_neighbouring_model(state: &mut State, offset: isize) {
    let outline = &state.browser.shown_models.outline;
    let current = state.viewer.current_model();
    let is_listed = outline
        .reachable
        .iter()
        .any(|asset| Some(asset.id) == current);
    let direction = if is_listed { offset } else { 1 };
    let mut from = current;
    while let Some(asset) = outline.neighbour(|asset| Some(asset.id) == from, direction) {
        let id = asset.id;
        if asset.can_be_shown() {
            reveal_model(state, id);
            previewing::show(state, Subject::Model(id));
            return;
        }
        from = Some(id);
    }
}

/// Makes the rows of the clips again, in place of any search that is under way.
pub fn list_clips(state: &mut State) {
    state.files.needs_listing = false;
    let library = state.library().clone();
    let listing = state.browser.listing.clone();
    state.tasks.replace(
        TaskKind::Search,
        move |progress| listing.rows(&library, progress),
        |state, rows| state.browser.shown = rows,
    );
}

/// Makes the rows of the models again, in place of any search that is under way.
pub fn list_models(state: &mut State) {
    state.files.needs_model_listing = false;
    let library = state.library().clone();
    let listing = state.browser.model_listing.clone();
    state.tasks.replace(
        TaskKind::ModelSearch,
        move |_| listing.rows(&library),
        |state, rows| state.browser.shown_models = rows,
    );
}
