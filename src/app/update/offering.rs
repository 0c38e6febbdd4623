//! Offers a glTF file that is opened as a replacement for the clip that was playing.

use std::path::{Path, PathBuf};

use crate::app::draft_edit::GLTF_EXTENSIONS;
use crate::app::state::State;
use crate::app::state::drafts::Offer;
use crate::storage::has_extension;

/// Remembers the clip that plays, if `paths` are about to put a glTF file's clip in its place.
pub fn prepare(state: &mut State, paths: &[PathBuf]) {
    let is_gltf = |path: &Path| has_extension(path, &GLTF_EXTENSIONS);
    if let [file] = paths
        && is_gltf(file)
        && let Some(preview) = &state.viewer.preview
        && let Some(entry) = &preview.entry
        && state.can_edit(entry)
    {
        state.drafts.offer = Some(Offer {
            clip: entry.id,
            figure: preview.bound().figure.clone(),
            file: file.clone(),
        });
    }
}
