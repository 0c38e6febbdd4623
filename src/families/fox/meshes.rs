//! Loads the meshes of a Fox character.

use std::sync::Arc;

use super::assets::{self, MeshPose};
use super::install::read_asset;
use super::missing_parts::missing_parts;
use super::model::{self, MeshOptions, PlainMesh};
use super::textures::{self, Tally};
use super::{descriptions, tags};
use crate::anim::Skeleton;
use crate::catalog::{Asset, Role};
use crate::families::character::{Character, LoadedMeshes};
use crate::families::context::Context;
use crate::formats::fox::fmdl::Fmdl;
use crate::problem::Problem;
use crate::storage::ReadError;

/// How many parts a model lacks. The cache finds a value by its type.
struct MissingParts(usize);

pub fn load(context: &Context, character: &Character) -> LoadedMeshes {
    let mut loaded = LoadedMeshes::default();
    let mut warnings = Vec::new();
    for model in &character.models {
        match read_mesh(context, model, &character.figure.skeleton, &mut warnings) {
            Ok(PlainMesh { mut mesh, sources }) => {
                let mut tally = Tally::default();
                textures::fill(context, model, &mut mesh, &sources, &mut tally);
                if let Some(note) = tally.note() {
                    warnings.push(Problem::warning(&model.source, note));
                }
                loaded.is_provisional |= tally.is_incomplete;
                loaded.meshes.push(mesh);
            }
            Err(error) => loaded.problems.push(Problem::error(&model.source, error)),
        }
    }
    if character.has_body && loaded.problems.is_empty() {
        loaded.missing_parts = missing_parts(&character.figure.skeleton, &loaded.meshes);
    }
    loaded.problems.extend(warnings);

    loaded
}

/// Reads a model's mesh, and none of its textures.
pub fn check(context: &Context, model: &Arc<Asset>) -> Result<(), ReadError> {
    let model = read_asset(context, model)?;
    read_mesh(context, &model, &Skeleton::default(), &mut Vec::new())?;
    Ok(())
}

/// Counts what a model by itself lacks of a head and two hands, through the cache. Only the mesh of
/// a person has to be read for that.
pub fn count_missing_parts(context: &Context, model: &Asset) -> Result<usize, ReadError> {
    let skeleton = assets::skeleton_of(context, model)?;
    if skeleton.humanoid().is_none() {
        return Ok(0);
    }
    let read = || -> Result<MissingParts, ReadError> {
        let mesh = read_mesh(context, model, &skeleton, &mut Vec::new())?.mesh;
        Ok(MissingParts(missing_parts(&skeleton, &[mesh]).len()))
    };
    Ok(context.parsed.get_or_read(model.version(), read)?.0)
}

/// Reads a model's mesh, and binds it to `skeleton`.
fn read_mesh(
    context: &Context,
    model: &Asset,
    skeleton: &Skeleton,
    warnings: &mut Vec<Problem>,
) -> Result<PlainMesh, ReadError> {
    let pose = match model.format {
        tags::PES_MESH => mesh_pose(context, model).unwrap_or_default(),
        _ => MeshPose::new(),
    };
    let data = model.source.read()?;
    let fmdl = Fmdl::read(&data)?;
    let materials = fmdl.materials().unwrap_or_else(|error| {
        let message = format!("it is drawn without its materials: {error}");
        warnings.push(Problem::warning(&model.source, message));
        Vec::new()
    });
    let hidden_groups = match descriptions::of_model(context, model) {
        Some(description) => description.hidden_groups,
        None => Vec::new(),
    };
    let options = MeshOptions {
        name: model.source.stem(),
        skeleton,
        rest_positions: &pose,
        hidden_groups: &hidden_groups,
        names: context.names(),
    };
    Ok(model::mesh(&fmdl, materials, &options)?)
}

/// Reads the `.skl` of the model's stem, or else any: the pieces of a footballer share one.
fn mesh_pose(context: &Context, model: &Asset) -> Option<MeshPose> {
    let near = assets::beside(context, &model.source);
    // A whole game has skeletons for balls and trophies too, so there not just any will do.
    let is_in_game = context.catalog.install_of(&model.source).is_some();
    let package_of = |asset: &Asset| asset.source.package().map(|package| package.identity());
    let others = near
        .with_role(Role::Companion)
        .filter(|file| !is_in_game || package_of(file) == package_of(model));
    let file = near
        .with_stem(model.source.stem())
        .chain(near.named())
        .chain(others)
        .chain(context.catalog.assets().with_stem("body"))
        .find(|file| file.format == tags::SKL)?;
    assets::read_mesh_pose(&file.source).ok()
}
