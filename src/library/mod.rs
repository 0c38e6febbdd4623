//! Opens paths through the families, binds clips to characters, and owns the bounded caches.

mod caches;
mod graphs;
mod nearby;
mod open_file;
mod recognise;
mod resolved_clip;
mod scan;
mod snapshot;
mod watch;

pub use graphs::OpenGraph;
pub use recognise::opened_extensions;
pub use resolved_clip::ResolvedClip;
pub use scan::{Request, dictionaries_in, index_folder, install_in, opened_in_place_of, scan};
pub use snapshot::Library;
pub use watch::watchlist_of;

#[cfg(test)]
mod tests;
