//! Finds the pictures that a model's materials name, among ordinary image files.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::{tags, test_pattern};
use crate::anim::{BlendFactors, Image, Material};
use crate::families::context::Context;
use crate::families::image_file::{IMAGE_EXTENSIONS, decode_image};
use crate::storage::{Source, files_with_extension, folder_of};

/// Images are looked for in the model's folder, and in the folders directly in that.
const FOLDER_DEPTH: usize = 2;
const MOST_NAMES_QUOTED: usize = 4;

static BASE_PATTERN: LazyLock<Arc<Image>> = LazyLock::new(|| Arc::new(test_pattern::base()));
static OVERLAY_PATTERN: LazyLock<Arc<Image>> = LazyLock::new(|| Arc::new(test_pattern::overlay()));

/// Looks up textures by name, among the images that the user named and those near the model.
pub struct TextureFinder<'a> {
    context: &'a Context<'a>,
    model: Option<&'a Source>,
    /// The image files. They are listed when the first texture is asked for.
    files: Option<Vec<Arc<Source>>>,
    /// Every name that has been asked for, with its image if there is one.
    by_name: BTreeMap<String, Option<Arc<Image>>>,
}

impl<'a> TextureFinder<'a> {
    pub fn new(context: &'a Context<'a>, model: Option<&'a Source>) -> Self {
        Self {
            context,
            model,
            files: None,
            by_name: BTreeMap::new(),
        }
    }

    /// Gives a material its images. A moving one gets a test pattern in place of any that it lacks.
    pub fn fill(&mut self, material: &mut Material, is_moving: bool) {
        if is_moving {
            material.texture.get_or_insert_default();
        }
        if let Some(texture) = &mut material.texture {
            texture.image = self.image(&texture.name);
            if texture.image.is_none() && is_moving {
                texture.image = Some(BASE_PATTERN.clone());
            }
        }
        if let Some(second) = &mut material.second {
            second.texture.image = self.image(&second.texture.name);
            if second.texture.image.is_none() && is_moving {
                second.texture.image = Some(OVERLAY_PATTERN.clone());
                // The material's own blend is made for its own image, and could hide the pattern.
                second.blend = BlendFactors::ALPHA;
            }
        }
    }

    fn image(&mut self, name: &str) -> Option<Arc<Image>> {
        if name.is_empty() {
            return None;
        }
        if let Some(known) = self.by_name.get(name) {
            return known.clone();
        }
        let files = self
            .files
            .get_or_insert_with(|| image_files(self.context, self.model));
        let file = files
            .iter()
            .find(|file| file.stem().eq_ignore_ascii_case(name));
        let image = file.and_then(|file| decode_image(file)).map(Arc::new);
        self.by_name.insert(name.into(), image.clone());
        image
    }

    /// Names the textures that were not found, in one message.
    pub fn note_on_missing(&self) -> Option<String> {
        let mut missing = Vec::new();
        for (name, image) in &self.by_name {
            if image.is_none() {
                missing.push(format!("\"{name}\""));
            }
        }
        if missing.is_empty() {
            return None;
        }
        let unquoted = missing.len().saturating_sub(MOST_NAMES_QUOTED);
        missing.truncate(MOST_NAMES_QUOTED);
        let mut list = missing.join(", ");
        if unquoted > 0 {
            list += &format!(" and {unquoted} more");
        }
        Some(format!(
            "no image was found for the texture {list}. \
             Put a PNG, BMP, TGA or JPEG of that name beside the model"
        ))
    }
}

fn image_files(context: &Context, model: Option<&Source>) -> Vec<Arc<Source>> {
    let mut files = Vec::new();
    for asset in context.catalog.assets().named() {
        if asset.format == tags::IMAGE {
            files.push(asset.source.clone());
        }
    }
    if let Some(path) = model.and_then(Source::own_path) {
        for path in files_with_extension(folder_of(path), FOLDER_DEPTH, &IMAGE_EXTENSIONS) {
            files.extend(Source::disk(&path));
        }
    }
    files
}
