//! Finds and decodes the base colours that a character's materials name.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::asset_root::Folder;
use super::character_file::CharacterFile;
use super::files::Files;
use super::shortcomings::Shortcomings;
use crate::anim::{Image, Mesh};
use crate::cache::key_of;
use crate::families::context::Context;
use crate::families::image_file::{IMAGE_EXTENSIONS, decode_image};
use crate::formats::cryengine::dds::{Dds, Level};
use crate::formats::cryengine::path;
use crate::problem::Problem;
use crate::storage::{ReadError, Source};

const NO_LEVEL: &str = "it is cut short, or the numbered files with its pixels are missing";

/// Gives each texture of `meshes` its image, if the project has it.
pub fn fill(
    context: &Context,
    character: &CharacterFile,
    meshes: &mut [Mesh],
    shortcomings: &mut Shortcomings,
) {
    let files = Files::of_library(context);
    let mut names = BTreeSet::new();
    for material in meshes.iter().flat_map(|mesh| &mesh.materials) {
        names.extend(material.texture.iter().map(|texture| texture.name.clone()));
    }
    let side = context.texture_quality.longest_side(names.len());
    let mut images = HashMap::new();
    for name in names {
        let Some(source) = find(&files, character, &name) else {
            shortcomings.add_missing(&path::with_extension(&name, "dds"));
            continue;
        };
        match image(context, &files, &source, side) {
            Ok(image) => {
                images.insert(name, image);
            }
            Err(error) => shortcomings.add(Problem::warning(&source, error)),
        }
    }
    for material in meshes.iter_mut().flat_map(Mesh::materials_mut) {
        if let Some(texture) = &mut material.texture {
            texture.image = images.get(&texture.name).cloned();
        }
    }
}

/// A material often names the artist's image, of which the engine loads the compiled `.dds`.
fn find(files: &Files, character: &CharacterFile, name: &str) -> Option<Arc<Source>> {
    let written = path::extension(name);
    let mut images = IMAGE_EXTENSIONS;
    // The kind of image that it names goes before the other kinds.
    images.sort_by_key(|extension| !extension.eq_ignore_ascii_case(written));
    let mut extensions = ["dds", "dds.0"].iter().chain(&images);
    extensions.find_map(|extension| character.find(files, &path::with_extension(name, extension)))
}

/// Returns the image in `source`, with no side longer than `side`, through the cache.
fn image(
    context: &Context,
    files: &Files,
    source: &Source,
    side: usize,
) -> Result<Arc<Image>, ReadError> {
    let decode = || {
        let mut image = if IMAGE_EXTENSIONS.contains(&source.extension().as_str()) {
            let unreadable = || ReadError::explained("it is damaged, or too large");
            decode_image(source).ok_or_else(unreadable)?
        } else {
            decode_dds(files, source, side)?
        };
        while image.longest_side() as usize > side {
            image = image.halved();
        }
        Ok(image)
    };
    let key = key_of((source.version(), side));
    context.textures.get_or_decode(key, decode)
}

/// Decodes the largest level there is within `side`, or failing that the smallest.
fn decode_dds(files: &Files, source: &Source, side: usize) -> Result<Image, ReadError> {
    let data = source.read()?;
    let dds = Dds::read(&data)?;
    let mut numbered = Vec::new();
    if dds.is_split {
        let folder = Folder::of(source);
        let name = source.file_name().trim_end_matches(".0");
        for number in 1..=dds.levels.len() {
            numbered.extend(folder.find(files, &format!("{name}.{number}")));
        }
    }
    let too_large = dds
        .levels
        .partition_point(|each| each.longest_side() > side);
    let (larger, within) = dds.levels.split_at(too_large);
    for level in within.iter().chain(larger.iter().rev()) {
        if let Some(bytes) = level.bytes.clone().and_then(|range| data.get(range)) {
            return image_of(level, bytes);
        }
        // Its size tells which level a file holds, even if those of higher numbers are missing.
        let length = level.byte_count() as u64;
        if let Some(file) = numbered.iter().find(|file| file.length() == length) {
            return image_of(level, &file.read()?);
        }
    }
    Err(ReadError::explained(NO_LEVEL))
}

fn image_of(level: &Level, bytes: &[u8]) -> Result<Image, ReadError> {
    Ok(Image {
        width: level.width as u32,
        height: level.height as u32,
        pixels: level.decode(bytes)?,
    })
}
