//! Materials, with their textures embedded as PNG.

use std::sync::Arc;

use gltf_json::Index;
use gltf_json::image::MimeType;
use gltf_json::material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf_json::texture::{Info, Sampler, WrappingMode};
use gltf_json::validation::Checked::Valid;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use super::builder::Builder;
use crate::anim::{Clip, Image, Material, Wrap};
use crate::export::outcome::Outcome;

const OPAQUE: u8 = 255;
const WHITE: [u8; 4] = [255; 4];
/// The colour of a material that has neither a colour nor a texture.
const NEUTRAL: [u8; 4] = [200, 200, 200, OPAQUE];
const GAMMA: f32 = 2.2;

/// Converts a component of an sRGB colour, since glTF stores factors and vertex colours as linear.
pub fn linear(component: u8) -> f32 {
    (f32::from(component) / 255.0).powf(GAMMA)
}

/// Adds the materials of one figure, and embeds each image once however many of them use it.
pub struct Materials<'a> {
    clip: &'a Clip,
    images: Vec<EmbeddedImage>,
    /// The materials so far whose texture the clip moves.
    pub animated: Vec<Index<gltf_json::Material>>,
}

struct EmbeddedImage {
    image: Arc<Image>,
    index: Index<gltf_json::Image>,
}

impl<'a> Materials<'a> {
    pub fn new(clip: &'a Clip) -> Self {
        Self {
            clip,
            images: Vec::new(),
            animated: Vec::new(),
        }
    }

    /// A material is named after its texture, or else `fallback_name`: Blender cannot animate a
    /// nameless one.
    pub fn add(
        &mut self,
        builder: &mut Builder,
        material: &Material,
        fallback_name: String,
    ) -> Outcome<Index<gltf_json::Material>> {
        let mut name = fallback_name;
        let mut texture_info = None;
        if let Some(texture) = &material.texture {
            if !texture.name.is_empty() {
                name = texture.name.clone();
            }
            if let Some(image) = &texture.image {
                let image = self.embed(builder, image)?;
                texture_info = Some(add_texture(builder, image, texture.wrap));
            }
        }
        let colour = match material.colour {
            Some(colour) => colour,
            None if texture_info.is_some() => WHITE,
            None => NEUTRAL,
        };
        let index = builder.root.push(gltf_json::Material {
            name: Some(name),
            alpha_mode: Valid(alpha_mode(material)),
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: colour_factor(colour),
                base_color_texture: texture_info,
                metallic_factor: StrengthFactor(0.0),
                ..PbrMetallicRoughness::default()
            },
            double_sided: true,
            ..gltf_json::Material::default()
        });
        if self.clip.binding_of(material).is_some() {
            self.animated.push(index);
        }
        Ok(index)
    }

    fn embed(
        &mut self,
        builder: &mut Builder,
        image: &Arc<Image>,
    ) -> Outcome<Index<gltf_json::Image>> {
        for embedded in &self.images {
            if Arc::ptr_eq(&embedded.image, image) {
                return Ok(embedded.index);
            }
        }
        let mut png = Vec::new();
        PngEncoder::new(&mut png).write_image(
            image.pixels.as_flattened(),
            image.width,
            image.height,
            ExtendedColorType::Rgba8,
        )?;
        let view = builder.add_view(&png, None);
        let index = builder.root.push(gltf_json::Image {
            buffer_view: Some(view),
            mime_type: Some(MimeType("image/png".into())),
            name: None,
            uri: None,
            extensions: None,
            extras: None,
        });
        self.images.push(EmbeddedImage {
            image: image.clone(),
            index,
        });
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

/// A texture whose pixels are each opaque or invisible is a cut-out, which needs no sorting.
/// Anything in between is blended.
fn alpha_mode(material: &Material) -> AlphaMode {
    if let Some([.., alpha]) = material.colour
        && alpha < OPAQUE
    {
        return AlphaMode::Blend;
    }
    let mut mode = AlphaMode::Opaque;
    if let Some(texture) = &material.texture
        && let Some(image) = &texture.image
    {
        for [.., alpha] in &image.pixels {
            match *alpha {
                OPAQUE => {}
                0 => mode = AlphaMode::Mask,
                _ => return AlphaMode::Blend,
            }
        }
    }
    mode
}
