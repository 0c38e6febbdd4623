//! Loads the meshes of a cast, with what textures can be found.

use std::collections::HashMap;
use std::error::Error;
use std::sync::{Arc, LazyLock};

use super::nearby::Reach;
use super::scan::{folder_of, walk};
use super::sniff::IMAGE_EXTENSIONS;
use super::{Asset, Content, Library, ResolvedClip, Source};
use crate::anim::{BlendFactors, Clip, Image, Mesh, Skeleton, Texture};
use crate::families::fox::model as fox_model;
use crate::families::renderware::model as renderware_model;
use crate::families::renderware::test_pattern;
use crate::formats::fox::fmdl::Fmdl;
use crate::formats::renderware::Contents;
use crate::problem::Problem;

static PATTERNS: LazyLock<[Arc<Image>; 2]> =
    LazyLock::new(|| [test_pattern::base(), test_pattern::overlay()].map(Arc::new));

impl Library {
    /// The meshes that `resolved` is shown with. A model that cannot be read is a problem, and the rest are still given.
    pub fn load_meshes(&self, resolved: &ResolvedClip) -> (Vec<Mesh>, Vec<Problem>) {
        let (mut meshes, mut problems) = (Vec::new(), Vec::new());
        let clip = &resolved.bound.clip;
        for model in &resolved.character.models {
            match self.meshes_of(model, &resolved.character.figure.skeleton) {
                Ok(own) => meshes.extend(own),
                Err(error) => problems.push(Problem::error(&model.source, error)),
            }
        }
        if let Some(binding) = clip.uv_binding()
            && meshes.is_empty()
        {
            let both_channels = clip.uv_targets().any(|target| target.channel == 1);
            meshes.push(renderware_model::uv_square(binding, both_channels));
        }
        let model = resolved
            .character
            .models
            .first()
            .map(|model| &*model.source);
        let missing = self.find_textures(&mut meshes, model, clip);
        if let Some(model) = model
            && !missing.is_empty()
        {
            problems.push(Problem::warning(model, missing_textures_note(&missing)));
        }
        (meshes, problems)
    }

    pub(super) fn meshes_of(
        &self,
        model: &Asset,
        skeleton: &Skeleton,
    ) -> Result<Vec<Mesh>, Box<dyn Error>> {
        let data = model.source.read()?;
        if let Content::Clump { index, .. } = model.content {
            return Ok(renderware_model::meshes(
                &Contents::read(&data)?.clump(index)?,
                skeleton,
            )?);
        }
        let assets = if matches!(model.content, Content::PesModel) {
            self.assets_near(&model.source, Reach::Folder)
        } else {
            Vec::new()
        };
        let poses = assets.iter().filter_map(|asset| {
            if let Content::MeshPose(pose) = &asset.content {
                Some((asset, pose))
            } else {
                None
            }
        });
        let pose = poses
            .min_by_key(|(asset, _)| !asset.has_stem(model.source.stem()))
            .map(|(_, pose)| pose);
        Ok(vec![fox_model::mesh(
            &Fmdl::read(&data)?,
            model.source.stem(),
            skeleton,
            pose.unwrap_or(&HashMap::new()),
            &self.names,
        )?])
    }

    /// Takes images that were named, or lie beside the model; a moving material with none gets a test pattern.
    /// Returns the names of the textures that were not found.
    fn find_textures(
        &self,
        meshes: &mut [Mesh],
        model: Option<&Source>,
        clip: &Clip,
    ) -> Vec<String> {
        let files = std::cell::LazyCell::new(|| {
            let folder = model
                .and_then(Source::own_path)
                .into_iter()
                .flat_map(|path| walk(folder_of(path), 2).flatten());
            let images = folder.filter(|path| {
                path.extension().is_some_and(|own| {
                    IMAGE_EXTENSIONS
                        .iter()
                        .any(|known| own.eq_ignore_ascii_case(known))
                })
            });
            let named = self
                .assets
                .iter()
                .filter(|asset| matches!(asset.content, Content::Image))
                .map(|asset| asset.source.clone());
            named
                .chain(images.filter_map(|path| Source::disk(&path).ok()))
                .collect::<Vec<_>>()
        });
        let mut loaded: HashMap<String, Option<Arc<Image>>> = HashMap::new();
        let mut fill = |texture: &mut Texture, stand_in: Option<&Arc<Image>>| {
            let load = || {
                files
                    .iter()
                    .find(|file| file.stem().eq_ignore_ascii_case(&texture.name))
                    .and_then(|file| decode_image(file))
            };
            texture.image = loaded
                .entry(texture.name.clone())
                .or_insert_with(load)
                .clone()
                .or_else(|| stand_in.cloned());
        };
        for material in meshes.iter_mut().flat_map(Mesh::materials_mut) {
            let is_moved = clip.binding_of(material).is_some();
            let [base, overlay] =
                [0, 1].map(|channel| is_moved.then(|| PATTERNS.get(channel)).flatten());
            if is_moved {
                material.texture.get_or_insert_default();
            }
            material
                .texture
                .iter_mut()
                .for_each(|texture| fill(texture, base));
            if let Some(second) = &mut material.second {
                fill(&mut second.texture, overlay);
                // The material's own blend is made for its own image, and could hide the pattern.
                if second
                    .texture
                    .image
                    .as_ref()
                    .zip(overlay)
                    .is_some_and(|(image, pattern)| Arc::ptr_eq(image, pattern))
                {
                    second.blend = BlendFactors::ALPHA;
                }
            }
        }
        loaded.retain(|name, image| image.is_none() && !name.is_empty());
        let mut missing: Vec<String> = loaded.into_keys().collect();
        missing.sort();
        missing
    }
}

fn missing_textures_note(names: &[String]) -> String {
    const MOST_QUOTED: usize = 4;
    let mut list = names
        .iter()
        .take(MOST_QUOTED)
        .map(|name| format!("\"{name}\""))
        .collect::<Vec<_>>()
        .join(", ");
    if names.len() > MOST_QUOTED {
        list += &format!(" and {} more", names.len() - MOST_QUOTED);
    }
    format!(
        "no image was found for the texture {list}. Put a PNG, BMP, TGA or JPEG of that name beside the model"
    )
}

fn decode_image(file: &Source) -> Option<Arc<Image>> {
    const LARGEST_SIDE: u32 = 4096;
    let data = file.read().ok()?;
    let mut reader = image::ImageReader::with_format(
        std::io::Cursor::new(&**data),
        image::ImageFormat::from_extension(file.extension())?,
    );
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LARGEST_SIDE), Some(LARGEST_SIDE));
    reader.limits(limits);
    let image = reader.decode().ok()?.into_rgba8();
    (!image.is_empty()).then(|| {
        Arc::new(Image {
            width: image.width(),
            height: image.height(),
            pixels: image.as_chunks().0.to_vec(),
        })
    })
}
