//! The "Plays on" picker, whose lists are made only while it is open.

use std::sync::Arc;

use super::model_listing::WordSearch;
use crate::catalog::ClipEntry;
use crate::families::AssetRef;
use crate::library::Library;

/// What the picker lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PickerTab {
    /// The models and skeletons that the clip could play on.
    Bodies,
    /// The heads, arms and hair that attach to the body.
    Parts,
}

/// The picker while it is open.
#[derive(Debug)]
pub struct Picker {
    /// The clip that it was opened for. What is picked holds for its whole archive.
    pub entry: Arc<ClipEntry>,
    pub tab: PickerTab,
    /// The text of the search field.
    pub text: String,
    /// What matches the search, once that has been listed in the background.
    pub options: Option<Vec<AssetRef>>,
}

/// Lists what `tab` offers for a clip and matches `text`, which can take long.
pub fn options(library: &Library, entry: &ClipEntry, tab: PickerTab, text: &str) -> Vec<AssetRef> {
    let Ok(resolved) = library.resolve(entry) else {
        return Vec::new();
    };
    let mut options = match tab {
        PickerTab::Bodies => library.alternatives(entry, &resolved.bound.clip).to_vec(),
        PickerTab::Parts => {
            let mut parts = library.attachable_parts(&resolved.character);
            let added = &library.preference(entry.id.archive).parts;
            parts.retain(|part| !added.contains(&part.id));
            parts.extend(added.iter().filter_map(|id| library.asset(*id)).cloned());
            // In this order a part stays in its place when it is added.
            parts.sort_by_cached_key(|part| part.name().to_lowercase());
            parts.into_iter().map(AssetRef::File).collect()
        }
    };
    let search = WordSearch::new(text);
    options.retain(|option| match option {
        AssetRef::BuiltIn(name) => search.matches(name),
        AssetRef::File(asset) => search.matches_asset(asset),
    });
    options
}
