//! Has the gallery's tiles built in the background, as they come into sight.

use std::sync::Arc;

use crate::app::state::State;
use crate::app::state::centre::CentreTab;
use crate::app::state::gallery::Recipe;
use crate::app::tasks::TaskKind;
use crate::app::tile::TileBuilder;
use crate::catalog::{ClipEntry, ClipId};

/// Tiles are built this many at a time, so that little is wasted on those that are scrolled past.
const BATCH_SIZE: usize = 12;

/// Starts on the next tiles that are missing, unless some are being built.
pub fn build_missing_tiles(state: &mut State) {
    if state.centre != CentreTab::Gallery {
        state.gallery.clear();
        return;
    }
    if state.tasks.is_running(TaskKind::Gallery) {
        return;
    }
    let recipe = Recipe {
        library_revision: state.files.revision(),
        wants_all_models: state.settings.gallery.all_models,
    };
    let entries = next_batch(state, recipe);
    if entries.is_empty() {
        return;
    }
    // The textures that a provisional tile lacks may have been found since.
    let reusable = state.gallery.tiles().filter(|tile| !tile.is_provisional());
    let mut builder = TileBuilder {
        library: state.library().clone(),
        wants_all_models: recipe.wants_all_models,
        built: reusable.cloned().collect(),
    };
    state.gallery.forget_tiles_out_of_sight();
    for entry in &entries {
        state.gallery.start_build(entry.id, recipe);
    }
    state.tasks.spawn(TaskKind::Gallery, move |_, reporter| {
        for entry in entries {
            let tile = builder.build(&entry);
            reporter.send(move |state| state.gallery.finish_build(entry.id, tile));
        }
    });
}

fn next_batch(state: &State, recipe: Recipe) -> Vec<Arc<ClipEntry>> {
    let open_entry = |clip: ClipId| state.library().entry(clip).cloned();
    let missing = state.gallery.missing(recipe);
    missing.filter_map(open_entry).take(BATCH_SIZE).collect()
}
