//! What all the files of one export share.

use std::sync::{Arc, Mutex, OnceLock};

use super::destination::Destination;
use super::images::PngCache;
use super::options::Options;
use crate::anim::Mesh;
use crate::cache::lock;
use crate::families::TextureQuality;
use crate::library::{Library, ResolvedClip};
use crate::problem::Problem;
use crate::progress::Progress;
use crate::scene::AddedActors;

/// One run of an export. Its files may be written on several threads.
pub struct Job<'a> {
    pub library: &'a Library,
    /// The actors that join the main one in each animation.
    pub added: &'a AddedActors,
    pub options: &'a Options,
    pub progress: &'a Progress,
    pub destination: Destination,
    pub pngs: PngCache,
    /// Neighbouring clips nearly always share their meshes, so the last ones are kept.
    last_meshes: Mutex<Option<Arc<SharedMeshes>>>,
}

/// Meshes that the first thread to need them loads, while the others wait.
struct SharedMeshes {
    loaded_for: ResolvedClip,
    meshes: OnceLock<Arc<[Mesh]>>,
}

impl<'a> Job<'a> {
    pub fn new(
        library: &'a Library,
        added: &'a AddedActors,
        options: &'a Options,
        progress: &'a Progress,
    ) -> Self {
        Self {
            library,
            added,
            options,
            progress,
            destination: Destination::new(library, options.format.extension(), options.force),
            pngs: PngCache::default(),
            last_meshes: Mutex::default(),
        }
    }

    /// The meshes that `resolved` is shown with. Problems in loading them go to `warnings`.
    pub fn meshes(&self, resolved: &ResolvedClip, warnings: &mut Vec<Problem>) -> Arc<[Mesh]> {
        let shared = self.shared_meshes(resolved);
        let meshes = shared.meshes.get_or_init(|| {
            let loaded = self
                .library
                .load_meshes_at(resolved, TextureQuality::Export);
            warnings.extend(loaded.problems);
            loaded.meshes.into()
        });
        meshes.clone()
    }

    fn shared_meshes(&self, resolved: &ResolvedClip) -> Arc<SharedMeshes> {
        let mut last = lock(&self.last_meshes);
        if let Some(shared) = &*last
            && shared.loaded_for.has_same_meshes(resolved)
        {
            return shared.clone();
        }
        let shared = Arc::new(SharedMeshes {
            loaded_for: resolved.clone(),
            meshes: OnceLock::new(),
        });
        *last = Some(shared.clone());
        shared
    }
}
