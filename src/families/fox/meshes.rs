//! Loads the meshes of a Fox character.

use std::sync::Arc;

use super::assets::{self, MeshPose};
use super::install::read_asset;
use super::missing_parts::missing_parts;
use super::{model, tags};
use crate::anim::{Mesh, Skeleton};
use crate::catalog::{Asset, Role};
use crate::families::character::{Character, LoadedMeshes};
use crate::families::context::Context;
use crate::formats::fox::fmdl::Fmdl;
use crate::problem::Problem;
use crate::storage::ReadError;

pub fn load(context: &Context, character: &Character) -> LoadedMeshes {
    let mut loaded = LoadedMeshes::default();
    for model in &character.models {
        match read_mesh(context, model, &character.figure.skeleton) {
            Ok(mesh) => loaded.meshes.push(mesh),
            Err(error) => loaded.problems.push(Problem::error(&model.source, error)),
        }
    }
    if character.has_body && loaded.problems.is_empty() {
        loaded.missing_parts = missing_parts(&character.figure.skeleton, &loaded.meshes);
    }
    loaded
}

pub fn check(context: &Context, model: &Arc<Asset>) -> Result<(), ReadError> {
    read_mesh(context, &*read_asset(context, model)?, &Skeleton::default())?;
    Ok(())
}

/// Reads a model's mesh, and binds it to `skeleton`.
fn read_mesh(context: &Context, model: &Asset, skeleton: &Skeleton) -> Result<Mesh, ReadError> {
    let pose = match model.format {
        tags::PES_MESH => mesh_pose(context, model).unwrap_or_default(),
        _ => MeshPose::new(),
    };
    let data = model.source.read()?;
    let stem = model.source.stem();
    Ok(model::mesh(
        &Fmdl::read(&data)?,
        stem,
        skeleton,
        &pose,
        context.names(),
    )?)
}

/// Reads the `.skl` of the model's stem, or else any: the pieces of a footballer share one.
fn mesh_pose(context: &Context, model: &Asset) -> Option<MeshPose> {
    let near = assets::beside(context, &model.source);
    let file = near
        .with_stem(model.source.stem())
        .chain(near.named())
        .chain(near.with_role(Role::Companion))
        .find(|file| file.format == tags::SKL)?;
    assets::read_mesh_pose(&file.source).ok()
}
