use std::sync::Arc;

use super::stand_in;
use crate::anim::Mesh;
use crate::library::{Content, Library, ResolvedClip};
use crate::problem::Problem;

/// What a figure can be drawn with. Meshes are shared so that the renderer uploads each only once.
#[derive(Debug)]
pub struct CharacterMeshes {
    pub meshes: Vec<Arc<Mesh>>,
    pub stand_in: Arc<Mesh>,
    /// Whether the meshes are a whole figure, and not just a head on a bare skeleton.
    is_whole: bool,
}

impl CharacterMeshes {
    pub fn new(library: &Library, resolved: &ResolvedClip) -> (Self, Vec<Problem>) {
        let (meshes, problems) = library.load_meshes(resolved);
        let character = &resolved.character;
        let is_body = |model: &Arc<crate::library::Asset>| {
            matches!(model.content, Content::PesModel)
                || character
                    .skeleton
                    .as_ref()
                    .and_then(|skeleton| skeleton.asset())
                    .is_some_and(|own| own.id == model.id)
        };
        let is_whole = meshes.iter().any(|mesh| !mesh.surfaces.is_empty())
            && character.models.iter().any(is_body);
        (
            Self {
                meshes: meshes.into_iter().map(Arc::new).collect(),
                stand_in: Arc::new(stand_in::build(&character.figure.skeleton)),
                is_whole,
            },
            problems,
        )
    }

    /// The meshes to draw, each with its position in `meshes`; the stand-in has none.
    pub fn worn(&self, show_meshes: bool) -> impl Iterator<Item = (Option<usize>, &Arc<Mesh>)> {
        let show_meshes = show_meshes || self.stand_in.surfaces.is_empty();
        let meshes = self
            .meshes
            .iter()
            .enumerate()
            .filter(move |_| show_meshes)
            .map(|(index, mesh)| (Some(index), mesh));
        meshes
            .chain((!show_meshes || !self.is_whole).then_some((None, &self.stand_in)))
            .filter(|(_, mesh)| !mesh.surfaces.is_empty())
    }
}
