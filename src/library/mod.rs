//! Opens paths through the families, binds clips to characters, and owns the bounded caches.

mod added_actors;
mod annotations;
mod base_clips;
mod caches;
mod clip_choices;
mod graphs;
mod nearby;
mod notes;
mod open_file;
mod open_path;
mod overlay;
mod recognise;
mod resolved_clip;
mod saved_models;
mod scan;
mod snapshot;
mod typed_name;
mod watch;

pub use annotations::{Annotation, Annotations, ClipKey};
pub use base_clips::BaseChoice;
pub use clip_choices::ClipChoices;
pub use graphs::{GraphId, OpenGraph, OpenGraphs, StateId, UseId};
pub use notes::NotesList;
pub use overlay::ArchiveOverlay;
pub use recognise::opened_extensions;
pub use resolved_clip::ResolvedClip;
pub use scan::{Request, dictionaries_in, index_folder, install_in, opened_in_place_of, scan};
pub use snapshot::Library;
pub use typed_name::TypedName;
pub use watch::watchlist_of;

#[cfg(test)]
mod tests;
