//! Materials, with their textures embedded as PNG.

use std::collections::HashMap;

use gltf_json::Index;
use gltf_json::image::MimeType;
use gltf_json::material::{
    AlphaCutoff, AlphaMode, NormalTexture, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor,
};
use gltf_json::texture::{Info, Sampler, WrappingMode};
use gltf_json::validation::Checked::Valid;

use super::builder::Builder;
use crate::anim::{AlphaUse, Clip, Material, Mesh, Wrap};
use crate::export::images::{PngCache, Recipe, linear};
use crate::export::outcome::Outcome;
use crate::export::shading::{Opacity, Shading};

/// Adds the materials of one figure, and embeds each image once however many of them use it.
pub struct Materials<'a> {
    clip: &'a Clip,
    pngs: &'a PngCache,
    /// The images so far, by the key of their recipe.
    images: HashMap<u64, Index<gltf_json::Image>>,
    /// The materials so far whose texture the clip moves.
    pub animated: Vec<Index<gltf_json::Material>>,
}

impl<'a> Materials<'a> {
    pub fn new(clip: &'a Clip, pngs: &'a PngCache) -> Self {
        Self {
            clip,
            pngs,
            images: HashMap::new(),
            animated: Vec::new(),
        }
    }

    /// Adds the material at `position` among those of `mesh`.
    pub fn add(
        &mut self,
        builder: &mut Builder,
        mesh: &Mesh,
        position: usize,
    ) -> Outcome<Index<gltf_json::Material>> {
        let material = &mesh.materials[position];
        let shading = Shading::of(mesh, position);
        let mut texture_info = None;
        if let Some(texture) = &material.texture
            && let Some(image) = &texture.image
        {
            let image = self.embed(builder, &Recipe::of_base_colour(image, material))?;
            texture_info = Some(add_texture(builder, image, texture.wrap));
        }
        let normal_texture = self.add_normal_map(builder, material)?;
        let alpha_mode = match shading.opacity {
            Opacity::Opaque => AlphaMode::Opaque,
            Opacity::CutOut => AlphaMode::Mask,
            Opacity::Blended => AlphaMode::Blend,
        };
        let alpha_cutoff = match material.alpha {
            AlphaUse::CutOut(cutoff) if alpha_mode == AlphaMode::Mask => Some(AlphaCutoff(cutoff)),
            _ => None,
        };
        let index = builder.root.push(gltf_json::Material {
            name: Some(shading.name),
            alpha_mode: Valid(alpha_mode),
            alpha_cutoff,
            normal_texture,
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: colour_factor(shading.colour),
                base_color_texture: texture_info,
                metallic_factor: StrengthFactor(0.0),
                ..PbrMetallicRoughness::default()
            },
            double_sided: !material.is_one_sided,
            ..gltf_json::Material::default()
        });
        if self.clip.binding_of(material).is_some() {
            self.animated.push(index);
        }
        Ok(index)
    }

    fn add_normal_map(
        &mut self,
        builder: &mut Builder,
        material: &Material,
    ) -> Outcome<Option<NormalTexture>> {
        let Some(texture) = &material.normal_map else {
            return Ok(None);
        };
        let Some(image) = &texture.image else {
            return Ok(None);
        };
        let image = self.embed(builder, &Recipe::of_normal_map(image))?;
        Ok(Some(NormalTexture {
            index: add_texture(builder, image, texture.wrap).index,
            scale: 1.0,
            tex_coord: texture.uv_set as u32,
            extensions: None,
            extras: None,
        }))
    }

    fn embed(
        &mut self,
        builder: &mut Builder,
        recipe: &Recipe,
    ) -> Outcome<Index<gltf_json::Image>> {
        if let Some(index) = self.images.get(&recipe.key()) {
            return Ok(*index);
        }
        let view = builder.add_view(&self.pngs.png(recipe)?, None);
        let index = builder.root.push(gltf_json::Image {
            buffer_view: Some(view),
            mime_type: Some(MimeType("image/png".into())),
            name: None,
            uri: None,
            extensions: None,
            extras: None,
        });
        self.images.insert(recipe.key(), index);
        Ok(index)
    }
}

fn add_texture(builder: &mut Builder, image: Index<gltf_json::Image>, wrap: [Wrap; 2]) -> Info {
    let sampler = builder.root.push(Sampler {
        wrap_s: Valid(wrapping_mode(wrap[0])),
        wrap_t: Valid(wrapping_mode(wrap[1])),
        ..Sampler::default()
    });
    let texture = builder.root.push(gltf_json::Texture {
        source: image,
        sampler: Some(sampler),
        name: None,
        extensions: None,
        extras: None,
    });
    Info {
        index: texture,
        tex_coord: 0,
        extensions: None,
        extras: None,
    }
}

fn wrapping_mode(wrap: Wrap) -> WrappingMode {
    match wrap {
        Wrap::Repeat => WrappingMode::Repeat,
        Wrap::Mirror => WrappingMode::MirroredRepeat,
        Wrap::Clamp => WrappingMode::ClampToEdge,
    }
}

fn colour_factor([red, green, blue, alpha]: [u8; 4]) -> PbrBaseColorFactor {
    let opacity = f32::from(alpha) / 255.0;
    PbrBaseColorFactor([linear(red), linear(green), linear(blue), opacity])
}
