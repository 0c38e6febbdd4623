//! What one tile of the gallery shows, and how that is put together off the UI thread.

use std::sync::Arc;

use crate::catalog::ClipEntry;
use crate::library::{Library, ResolvedClip};
use crate::render::{Look, Thumbnail};
use crate::scene::{Actor, CharacterMeshes};

/// A clip that is ready to be drawn small.
pub struct Tile {
    pub resolved: ResolvedClip,
    pub thumbnail: Thumbnail,
    meshes: Arc<CharacterMeshes>,
    /// Whether its character's models were loaded. If not, it shows the stand-in.
    has_models: bool,
}

/// Builds tiles one after another, and shares between them what it can.
pub struct TileBuilder {
    pub library: Arc<Library>,
    /// Whether people are shown as their models. The stand-in is quicker and reads better small.
    pub wants_all_models: bool,
    /// The tiles that have been built, whose meshes may serve again.
    pub built: Vec<Arc<Tile>>,
}

impl TileBuilder {
    /// Builds the tile of a clip, unless the clip cannot be read. Problems are left for the
    /// viewport to report, as scrolling past a clip is not asking about it.
    pub fn build(&mut self, entry: &ClipEntry) -> Option<Arc<Tile>> {
        let resolved = self.library.resolve(entry).ok()?;
        let has_models = self.wants_all_models || !is_rigged_person(&resolved);
        let mut shared_meshes = None;
        for other in &self.built {
            if other.has_meshes_for(&resolved, has_models) {
                if Arc::ptr_eq(&other.resolved.bound.clip, &resolved.bound.clip)
                    && other.resolved.base == resolved.base
                {
                    return Some(other.clone());
                }
                shared_meshes = Some(other.meshes.clone());
            }
        }
        let meshes = match shared_meshes {
            Some(meshes) => meshes,
            None => Arc::new(self.load_meshes(&resolved, has_models)),
        };
        let actor = Actor::new(resolved.bound.clone(), meshes.clone());
        let tile = Arc::new(Tile {
            thumbnail: Thumbnail::new(actor, Look::default()),
            resolved,
            meshes,
            has_models,
        });
        self.built.push(tile.clone());
        Some(tile)
    }

    fn load_meshes(&self, resolved: &ResolvedClip, has_models: bool) -> CharacterMeshes {
        if has_models {
            let (meshes, _) = CharacterMeshes::load(&self.library, resolved);
            meshes
        } else {
            CharacterMeshes::coarse_stand_in(&resolved.character.figure.skeleton)
        }
    }
}

impl Tile {
    /// Whether building it again may give more textures.
    pub fn is_provisional(&self) -> bool {
        self.meshes.is_provisional
    }

    fn has_meshes_for(&self, resolved: &ResolvedClip, has_models: bool) -> bool {
        self.has_models == has_models && self.resolved.has_same_meshes(resolved)
    }
}

/// Whether the clip moves a whole person. A face has no rig, and shows only on its model.
fn is_rigged_person(resolved: &ResolvedClip) -> bool {
    let figure = &resolved.character.figure;
    figure.rig.is_some() && CharacterMeshes::stand_in_is_person(&figure.skeleton)
}
