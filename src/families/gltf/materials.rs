//! The materials of a glTF file, and their images.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};

use super::buffers::Buffers;
use super::file::GltfFile;
use crate::anim::{AlphaUse, Image, Material, Texture, UvSet, Wrap};
use crate::cache::key_of;
use crate::families::context::Context;
use crate::families::image_file::decode_bytes;
use crate::formats::gltf::accessor::Extent;
use crate::formats::gltf::uri::Uri;
use crate::formats::gltf::{damaged, item};
use crate::formats::limits;
use crate::formats::text::{shortened, some_of};
use crate::storage::{Bytes, ReadError};

const UNREADABLE_IMAGE: &str = "it is damaged, too large, or neither PNG nor JPEG";
/// How much of an image's name a message shows.
const SHOWN_LETTERS: usize = 60;

/// Which texture coordinates of a mesh a material reads.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Mapping {
    pub base_set: u32,
    /// It moves the coordinates of the base colour.
    pub base_matrix: Affine2,
    /// The set of the normal map, if there is one.
    pub normal_set: Option<u32>,
}

/// Loads the images of one file.
pub struct Textures<'a> {
    context: &'a Context<'a>,
    buffers: Buffers<'a>,
    longest_side: u32,
    /// The images that have been tried, by their positions in the file.
    tried: HashMap<usize, Option<Arc<Image>>>,
    /// For each image that could not be loaded, its name and why.
    missing: Vec<String>,
}

impl Mapping {
    pub fn of(material: &json::Material) -> Self {
        let mut mapping = Self {
            normal_set: material.normal_texture.as_ref().map(|map| map.tex_coord),
            ..Self::default()
        };
        let Some(base) = base_texture(material) else {
            return mapping;
        };
        mapping.base_set = base.tex_coord;
        if let Some(extensions) = &base.extensions
            && let Some(moved) = &extensions.texture_transform
        {
            mapping.base_set = moved.tex_coord.unwrap_or(base.tex_coord);
            let scale = Vec2::from(moved.scale.0);
            let offset = Vec2::from(moved.offset.0);
            mapping.base_matrix =
                Affine2::from_scale_angle_translation(scale, -moved.rotation.0, offset);
        }
        mapping
    }

    /// The set of a vertex that holds the coordinates of the normal map.
    fn normal_uv_set(self) -> UvSet {
        if self.normal_set == Some(self.base_set) {
            UvSet::First
        } else {
            UvSet::Second
        }
    }
}

/// Converts all but the textures.
pub fn material(stored: &json::Material) -> Material {
    Material {
        name: shortened(stored.name.as_deref().unwrap_or_default(), SHOWN_LETTERS),
        colour: Some(srgb(stored.pbr_metallic_roughness.base_color_factor.0)),
        alpha: match stored.alpha_mode {
            Valid(AlphaMode::Blend) => AlphaUse::Blended,
            Valid(AlphaMode::Mask) => AlphaUse::CutOut(stored.alpha_cutoff.unwrap_or_default().0),
            _ => AlphaUse::Ignored,
        },
        needs_lighting: true,
        is_one_sided: !stored.double_sided,
        ..Material::default()
    }
}

/// Encodes a linear colour. Its alpha stays linear.
pub fn srgb([red, green, blue, alpha]: [f32; 4]) -> [u8; 4] {
    let encoded = |linear: f32| {
        if linear <= 0.003_130_8 {
            12.92 * linear
        } else {
            1.055 * linear.powf(1.0 / 2.4) - 0.055
        }
    };
    [encoded(red), encoded(green), encoded(blue), alpha].map(|part| (part * 255.0).round() as u8)
}

/// Older files have their colour in the extension for specular and glossiness.
fn base_texture(material: &json::Material) -> Option<Info> {
    if let Some(info) = &material.pbr_metallic_roughness.base_color_texture {
        return Some(info.clone());
    }
    let extensions = &material.extensions.as_ref()?.others;
    let older = extensions.get("KHR_materials_pbrSpecularGlossiness")?;
    serde_json::from_value(older.get("diffuseTexture")?.clone()).ok()
}

impl<'a> Textures<'a> {
    pub fn new(context: &'a Context<'a>, file: &'a GltfFile) -> Self {
        let count = file.document.root.images.len();
        Self {
            context,
            buffers: file.buffers(),
            longest_side: context.texture_quality.longest_side(count) as u32,
            tried: HashMap::new(),
            missing: Vec::new(),
        }
    }

    /// Gives `material` the textures of `stored`.
    pub fn fill(&mut self, material: &mut Material, stored: &json::Material) {
        if let Some(base) = base_texture(stored) {
            material.texture = self.texture(base.index);
        }
        if let Some(map) = &stored.normal_texture
            && let Some(mut texture) = self.texture(map.index)
        {
            texture.uv_set = Mapping::of(stored).normal_uv_set();
            material.normal_map = Some(texture);
        }
    }

    pub fn note_on_missing(&self) -> Option<String> {
        if self.missing.is_empty() {
            return None;
        }
        Some(format!("textures are left out: {}", some_of(&self.missing)))
    }

    fn texture(&mut self, index: Index<json::Texture>) -> Option<Texture> {
        let root = self.buffers.root;
        let stored = root.get(index)?;
        let mut texture = Texture {
            name: image_name(root, stored.source),
            ..Texture::default()
        };
        if let Some(sampler) = stored.sampler.and_then(|sampler| root.get(sampler)) {
            texture.wrap = [sampler.wrap_s, sampler.wrap_t].map(wrap);
        }
        if let Some(known) = self.tried.get(&stored.source.value()) {
            texture.image = known.clone();
            return Some(texture);
        }
        match self.load(stored.source) {
            Ok(image) => texture.image = Some(image),
            Err(error) => self.missing.push(format!("{} ({error})", texture.name)),
        }
        self.tried
            .insert(stored.source.value(), texture.image.clone());
        Some(texture)
    }

    fn load(&mut self, index: Index<json::Image>) -> Result<Arc<Image>, ReadError> {
        limits::MATERIALS.check(self.tried.len())?;
        let root = self.buffers.root;
        let Some(stored) = root.get(index) else {
            return Err(ReadError::explained(UNREADABLE_IMAGE));
        };
        let mut version = key_of((self.buffers.source.version(), index.value()));
        let bytes: Bytes = match (stored.buffer_view, &stored.uri) {
            (Some(view), _) => self.buffers.bytes(&Extent::of_view(root, view)?)?,
            (None, Some(uri)) => match Uri::read(uri)? {
                Uri::Data(bytes) => bytes.into(),
                Uri::Relative(path) => {
                    let file = self.buffers.side_files.find(&path)?;
                    version = file.version();
                    file.read()?
                }
            },
            (None, None) => return Err(damaged("it has no data").into()),
        };
        let key = key_of((version, self.longest_side));
        let decode = || decode_within(&bytes, self.longest_side);
        self.context.textures.get_or_decode(key, decode)
    }
}

fn decode_within(bytes: &[u8], longest_side: u32) -> Result<Image, ReadError> {
    let format = image::guess_format(bytes).ok();
    let Some(mut image) = format.and_then(|format| decode_bytes(bytes, format)) else {
        return Err(ReadError::explained(UNREADABLE_IMAGE));
    };
    while image.longest_side() > longest_side {
        image = image.halved();
    }
    Ok(image)
}

fn image_name(root: &json::Root, index: Index<json::Image>) -> String {
    let Ok(image) = item(&root.images, index, "image") else {
        return "an image".into();
    };
    match (&image.name, &image.uri) {
        (Some(name), _) => shortened(name, SHOWN_LETTERS),
        (None, Some(uri)) if !uri.starts_with("data:") => shortened(uri, SHOWN_LETTERS),
        _ => format!("image {index}"),
    }
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
