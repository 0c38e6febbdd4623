//! A still picture.

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::anim::Image;
use crate::export::outcome::Outcome;

/// Encodes `image` without its alpha.
pub fn png(image: &Image) -> Outcome<Vec<u8>> {
    let mut rgb = Vec::with_capacity(3 * image.pixels.len());
    for &[red, green, blue, _] in &image.pixels {
        rgb.extend([red, green, blue]);
    }
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new(&mut bytes);
    encoder.write_image(&rgb, image.width, image.height, ExtendedColorType::Rgb8)?;
    Ok(bytes)
}
