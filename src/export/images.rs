//! Turns the textures of materials into PNG files, each only once in an export.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use glam::{Vec2, Vec3};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::anim::{AlphaUse, Image, Layer, LayerBlend, Material};
use crate::cache::{key_of, lock};

const GAMMA: f32 = 2.2;

/// Converts a component of an sRGB colour, since glTF stores factors and vertex colours as linear.
pub fn linear(component: u8) -> f32 {
    (f32::from(component) / 255.0).powf(GAMMA)
}

/// What becomes of the alpha of an image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Alpha {
    Kept,
    Dropped,
    /// glTF cannot add light to the picture. The nearest thing is to be as opaque as it is bright.
    FromBrightness,
}

/// An image as a file will have it.
pub struct Recipe<'a> {
    image: &'a Arc<Image>,
    /// glTF has no layers, so this is painted onto the image.
    layer: Option<&'a Layer>,
    alpha: Alpha,
}

impl<'a> Recipe<'a> {
    pub fn of_base_colour(image: &'a Arc<Image>, material: &'a Material) -> Self {
        let alpha = match material.alpha {
            AlphaUse::Ignored => Alpha::Dropped,
            AlphaUse::Glow => Alpha::FromBrightness,
            AlphaUse::Blended | AlphaUse::CutOut(_) | AlphaUse::Overlay => Alpha::Kept,
        };
        let layer = material.layer.as_ref();
        Self {
            image,
            layer,
            alpha,
        }
    }

    pub fn of_normal_map(image: &'a Arc<Image>) -> Self {
        Self {
            image,
            layer: None,
            alpha: Alpha::Dropped,
        }
    }

    /// A number that is equal for recipes with the same result, as long as their images live.
    pub fn key(&self) -> u64 {
        let addresses: Vec<_> = self.inputs().into_iter().map(Arc::as_ptr).collect();
        let placement = self.layer.map(|layer| {
            let matrix = layer.uv_matrix.to_cols_array().map(f32::to_bits);
            (matrix, layer.blend)
        });
        key_of((addresses, placement, self.alpha))
    }

    fn inputs(&self) -> Vec<&Arc<Image>> {
        let mut inputs = vec![self.image];
        if let Some(layer) = self.layer {
            inputs.extend(&layer.pattern.image);
            inputs.extend(&layer.mask.image);
        }
        inputs
    }

    fn encode(&self) -> Result<Arc<[u8]>, String> {
        let mut image = Image::clone(self.image);
        if let Some(layer) = self.layer {
            paint(&mut image, layer);
        }
        let mut bytes = Vec::with_capacity(image.byte_count());
        for [red, green, blue, alpha] in image.pixels {
            bytes.extend_from_slice(&[red, green, blue]);
            match self.alpha {
                Alpha::Kept => bytes.push(alpha),
                Alpha::Dropped => {}
                Alpha::FromBrightness => bytes.push(red.max(green).max(blue).min(alpha)),
            }
        }
        let colour_type = match self.alpha {
            Alpha::Dropped => ExtendedColorType::Rgb8,
            Alpha::Kept | Alpha::FromBrightness => ExtendedColorType::Rgba8,
        };
        let mut png = Vec::new();
        PngEncoder::new(&mut png)
            .write_image(&bytes, image.width, image.height, colour_type)
            .map_err(|error| error.to_string())?;
        Ok(png.into())
    }
}

/// Paints `layer` onto `base`, as if the pattern and the mask had the coordinates of the base.
fn paint(base: &mut Image, layer: &Layer) {
    let Some(pattern) = &layer.pattern.image else {
        return;
    };
    let Some(mask) = &layer.mask.image else {
        return;
    };
    let linear_of: Vec<f32> = (0..=u8::MAX).map(linear).collect();
    let to_linear = |[red, green, blue, _]: [u8; 4]| {
        Vec3::from([red, green, blue].map(|part| linear_of[usize::from(part)]))
    };
    let width = base.width as usize;
    let size = Vec2::new(base.width as f32, base.height as f32);
    for (position, pixel) in base.pixels.iter_mut().enumerate() {
        let uv = (Vec2::new((position % width) as f32, (position / width) as f32) + 0.5) / size;
        let [strength, ..] = mask.at(uv);
        if strength == 0 {
            continue;
        }
        let below = to_linear(*pixel);
        let paint = to_linear(pattern.at(layer.uv_matrix.transform_point2(uv)));
        let painted = match layer.blend {
            LayerBlend::Multiply => below * paint,
            LayerBlend::Replace => paint,
        };
        let mixed = below.lerp(painted, f32::from(strength) / 255.0);
        let srgb = (mixed.powf(1.0 / GAMMA) * 255.0).round();
        *pixel = [srgb.x as u8, srgb.y as u8, srgb.z as u8, pixel[3]];
    }
}

/// The PNG files of one export. Each is kept for as long as its images are in memory.
#[derive(Default)]
pub struct PngCache {
    by_key: Mutex<HashMap<u64, Arc<CachedPng>>>,
}

struct CachedPng {
    /// While these are held, no other image can get the addresses that the key is made of.
    inputs: Vec<Weak<Image>>,
    png: OnceLock<Result<Arc<[u8]>, String>>,
}

impl PngCache {
    /// Returns the file of `recipe`. A thread that asks while another encodes it waits.
    pub fn png(&self, recipe: &Recipe) -> Result<Arc<[u8]>, String> {
        let cached = self.slot(recipe);
        cached.png.get_or_init(|| recipe.encode()).clone()
    }

    fn slot(&self, recipe: &Recipe) -> Arc<CachedPng> {
        let mut by_key = lock(&self.by_key);
        by_key.retain(|_, cached| cached.inputs.iter().all(|image| image.strong_count() > 0));
        let slot = by_key.entry(recipe.key()).or_insert_with(|| {
            Arc::new(CachedPng {
                inputs: recipe.inputs().into_iter().map(Arc::downgrade).collect(),
                png: OnceLock::new(),
            })
        });
        slot.clone()
    }
}

#[cfg(test)]
mod tests {
    use glam::Affine2;

    use super::*;
    use crate::anim::Texture;

    fn row(pixels: &[[u8; 4]]) -> Arc<Image> {
        Arc::new(Image {
            width: pixels.len() as u32,
            height: 1,
            pixels: pixels.to_vec(),
        })
    }

    #[test]
    fn an_image_is_encoded_once() {
        let cache = PngCache::default();
        let image = row(&[[1, 2, 3, 4]]);
        let first = cache.png(&Recipe::of_normal_map(&image)).unwrap();
        let second = cache.png(&Recipe::of_normal_map(&image)).unwrap();
        assert!(Arc::ptr_eq(&first, &second));
    }

    #[test]
    fn a_layer_is_painted_where_its_mask_is_red() {
        let texture = |pixels: &[[u8; 4]]| Texture {
            image: Some(row(pixels)),
            ..Texture::default()
        };
        let mut layer = Layer {
            pattern: texture(&[[100, 200, 200, 255]]),
            mask: texture(&[[255, 0, 0, 255], [0, 255, 255, 255]]),
            uv_matrix: Affine2::IDENTITY,
            blend: LayerBlend::Multiply,
        };
        let yellow = [255, 255, 0, 9];
        let mut base = Image::clone(&row(&[yellow; 2]));
        paint(&mut base, &layer);
        assert_eq!(base.pixels, [[100, 200, 0, 9], yellow]);

        layer.blend = LayerBlend::Replace;
        paint(&mut base, &layer);
        assert_eq!(base.pixels, [[100, 200, 200, 9], yellow]);
    }
}
