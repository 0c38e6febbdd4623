//! Loads the meshes of a RenderWare character, with what textures can be found.

use super::textures::TextureFinder;
use super::{assets, model};
use crate::anim::{Clip, Mesh, Skeleton};
use crate::catalog::Asset;
use crate::families::character::{Character, LoadedMeshes};
use crate::families::context::Context;
use crate::problem::Problem;
use crate::storage::ReadError;

pub fn load(context: &Context, character: &Character, clip: &Clip) -> LoadedMeshes {
    let mut loaded = LoadedMeshes::default();
    let model = character.models.first();
    if let Some(model) = model {
        match read(model, &character.figure.skeleton) {
            Ok(meshes) => loaded.meshes = meshes,
            Err(error) => loaded.problems.push(Problem::error(&model.source, error)),
        }
    }
    // A UV animation that has no mesh is given a square to move.
    if loaded.meshes.is_empty()
        && let Some(animation) = clip.uv_binding()
    {
        let moves_second_texture = clip.uv_targets().any(|target| target.channel == 1);
        loaded
            .meshes
            .push(model::uv_square(animation, moves_second_texture));
    }

    let mut finder = TextureFinder::new(context, model.map(|model| &*model.source));
    for mesh in &mut loaded.meshes {
        for material in mesh.materials_mut() {
            let is_moving = clip.binding_of(material).is_some();
            finder.fill(material, is_moving);
        }
    }
    if let Some(model) = model
        && let Some(note) = finder.note_on_missing()
    {
        loaded.problems.push(Problem::warning(&model.source, note));
    }
    loaded
}

pub fn read(asset: &Asset, skeleton: &Skeleton) -> Result<Vec<Mesh>, ReadError> {
    Ok(model::meshes(&assets::read_clump(asset)?, skeleton)?)
}
