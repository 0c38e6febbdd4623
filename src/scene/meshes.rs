//! What a character can be drawn with.

use std::sync::{Arc, LazyLock};

use super::stand_in::{self, Fineness};
use crate::anim::{Mesh, Skeleton};
use crate::library::{Library, ResolvedClip};
use crate::problem::Problem;

/// The meshes of one character. They are shared, so that a renderer uploads each only once.
#[derive(Debug)]
pub struct CharacterMeshes {
    /// The meshes of its models.
    pub meshes: Vec<Arc<Mesh>>,
    /// A solid figure made from its skeleton.
    pub stand_in: Arc<Mesh>,
    /// The parts of the body that no model covers, such as "head".
    pub missing_parts: Vec<&'static str>,
    /// Whether the models are a whole figure, and not just a head on a bare skeleton.
    is_whole: bool,
    /// Whether loading them again may give more textures.
    pub is_provisional: bool,
}

impl CharacterMeshes {
    /// `meshes` must be for `skeleton`. Unless one of them is the body, the stand-in shows too.
    pub fn new(meshes: Vec<Mesh>, has_body: bool, skeleton: &Skeleton) -> Self {
        Self {
            is_whole: has_body && meshes.iter().any(|mesh| !mesh.surfaces.is_empty()),
            meshes: meshes.into_iter().map(Arc::new).collect(),
            missing_parts: Vec::new(),
            stand_in: Arc::new(stand_in::build(skeleton, Fineness::FINE)),
            is_provisional: false,
        }
    }

    /// The meshes of an actor that is only posed, and never drawn.
    pub fn none() -> Arc<Self> {
        static NONE: LazyLock<Arc<CharacterMeshes>> = LazyLock::new(|| {
            let skeleton = Skeleton::default();
            Arc::new(CharacterMeshes::new(Vec::new(), false, &skeleton))
        });
        NONE.clone()
    }

    /// Loads the meshes of the character that `resolved` plays on, as far as they can be read.
    pub fn load(library: &Library, resolved: &ResolvedClip) -> (Self, Vec<Problem>) {
        let loaded = library.load_meshes(resolved);
        let character = &resolved.character;
        let mut meshes = Self::new(
            loaded.meshes,
            character.has_body,
            &character.figure.skeleton,
        );
        meshes.is_provisional = loaded.is_provisional;
        meshes.missing_parts = loaded.missing_parts;
        (meshes, loaded.problems)
    }

    /// Returns the meshes that an `earlier` clip was shown with, if they are right for `resolved`
    /// and complete. Otherwise it loads them.
    pub fn reuse_or_load(
        library: &Library,
        resolved: &ResolvedClip,
        earlier: Option<(&ResolvedClip, &Arc<Self>)>,
        problems: &mut Vec<Problem>,
    ) -> Arc<Self> {
        if let Some((clip, meshes)) = earlier
            && clip.has_same_meshes(resolved)
            && !meshes.is_provisional
        {
            return meshes.clone();
        }
        let (meshes, unreadable) = Self::load(library, resolved);
        problems.extend(unreadable);
        Arc::new(meshes)
    }

    /// A stand-in alone, with few enough triangles to be drawn small by the dozen.
    pub fn coarse_stand_in(skeleton: &Skeleton) -> Self {
        Self {
            meshes: Vec::new(),
            stand_in: Arc::new(stand_in::build(skeleton, Fineness::COARSE)),
            missing_parts: Vec::new(),
            is_whole: false,
            is_provisional: false,
        }
    }

    /// How many triangles of its models start shown.
    pub fn triangle_count(&self) -> usize {
        let mut count = 0;
        for mesh in &self.meshes {
            for surface in &mesh.surfaces {
                if !mesh.groups[surface.group].hidden {
                    count += surface.indices.len() / 3;
                }
            }
        }
        count
    }

    /// Whether the stand-in for `skeleton` has the build of a person, and is not rods and balls.
    pub fn stand_in_is_person(skeleton: &Skeleton) -> bool {
        stand_in::is_person(skeleton)
    }

    /// Whether the models are drawn. They are even when not `wanted`, if there is no stand-in.
    pub fn shows_models(&self, wanted: bool) -> bool {
        wanted || self.stand_in.surfaces.is_empty()
    }

    /// Whether the stand-in is drawn, given whether the models are `wanted`.
    pub fn shows_stand_in(&self, wanted: bool) -> bool {
        !(wanted && self.is_whole)
    }
}
