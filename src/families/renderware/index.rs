//! Lists what a RenderWare file holds. Such a file has no table of contents, so it is read whole.

use std::sync::Arc;

use super::{clip, model, tags};
use crate::catalog::{Archive, Asset, BoneLayout, ClipEntry, Role};
use crate::families::indexing::{IndexRequest, Indexed};
use crate::formats::renderware::animation::{Animation, Kind};
use crate::formats::renderware::{AnimationEntry, Contents};
use crate::problem::Problem;
use crate::storage::{ReadError, Source};

const NOTHING_TO_SHOW: &str =
    "this RenderWare file holds no animation and no model (only a world or textures, perhaps)";
const NATIVE_GEOMETRY: &str =
    "its geometry is in a console's native format and cannot be drawn; its skeleton still plays";

pub fn index(request: &IndexRequest) -> Result<Indexed, ReadError> {
    let source = request.source;
    match request.format {
        tags::IMAGE => {
            let image = Asset::new(
                source,
                tags::IMAGE,
                Role::Companion,
                request.rank,
                "texture",
            );
            Ok(image.into())
        }
        tags::SKA => {
            let timing = Animation::read_ska(&source.read()?).map(|read| clip::timing(&read));
            let mut entry = ClipEntry::new(source, tags::SKA, timing);
            entry.own_name = Some(source.stem().into());
            Ok(Archive::of_file(source, request.rank, vec![entry]).into())
        }
        _ => index_stream(request),
    }
}

fn index_stream(request: &IndexRequest) -> Result<Indexed, ReadError> {
    let source = request.source;
    let data = source.read()?;
    let contents = Contents::read(&data)?;
    if contents.animations.is_empty() && contents.clump_count() == 0 && request.is_named() {
        return Err(ReadError::explained(NOTHING_TO_SHOW));
    }

    let mut indexed = Indexed::default();
    for part in 0..contents.clump_count() {
        if let Err(error) = add_model(request, &contents, part, &mut indexed) {
            indexed.problems.push(Problem::error(source, error));
        }
    }
    let mut entries = Vec::new();
    for (position, stored) in contents.animations.iter().enumerate() {
        let fallback_name = match contents.animations.len() {
            1 => source.stem().into(),
            _ => format!("{}_{position}", source.stem()),
        };
        entries.push(entry(source, stored, fallback_name));
    }
    if !entries.is_empty() {
        indexed.archive = Some(Archive::of_file(source, request.rank, entries));
    }
    Ok(indexed)
}

/// Describes one animation. Only a UV animation stores a name; the others get `fallback_name`.
fn entry(source: &Arc<Source>, stored: &AnimationEntry, fallback_name: String) -> ClipEntry {
    let timing = stored.animation.as_ref().map(clip::timing);
    let mut entry = ClipEntry::new(source, tags::STREAM, timing);
    entry.body = stored.body.start as u64..stored.body.end as u64;
    entry.model_before = stored.clumps_before.checked_sub(1);
    entry.own_name = Some(fallback_name);
    if let Ok(animation) = &stored.animation
        && let Kind::Uv { name, .. } = &animation.kind
    {
        entry.moves_bones = false;
        if !name.is_empty() {
            entry.own_name = Some(name.clone());
        }
    }
    entry
}

fn add_model(
    request: &IndexRequest,
    contents: &Contents,
    part: usize,
    indexed: &mut Indexed,
) -> Result<(), ReadError> {
    let source = request.source;
    let clump = contents.clump(part)?;
    if clump.geometries.iter().any(|geometry| geometry.native) {
        indexed
            .problems
            .push(Problem::warning(source, NATIVE_GEOMETRY));
    }
    let layout = BoneLayout::of(&model::skeleton(&clump)?);
    let mut asset = Asset::new(source, tags::STREAM, Role::Model, request.rank, "")
        .with_part(part)
        .with_bones(Arc::new(layout));
    for geometry in &clump.geometries {
        for material in &geometry.materials {
            asset
                .uv_animations
                .extend_from_slice(&material.uv_animations);
        }
    }
    indexed.assets.push(asset);
    Ok(())
}
