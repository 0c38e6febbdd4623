//! Ordinary pictures, which a material of any engine may name as its texture.

use std::io::Cursor;

use crate::anim::Image;
use crate::storage::Source;

pub const IMAGE_EXTENSIONS: [&str; 5] = ["png", "bmp", "tga", "jpg", "jpeg"];
const LARGEST_SIDE: u32 = 4096;

/// Returns `None` if the picture is damaged, empty or too large.
pub fn decode_image(file: &Source) -> Option<Image> {
    let format = image::ImageFormat::from_extension(file.extension())?;
    decode_bytes(&file.read().ok()?, format)
}

/// Does what [`decode_image`] does, for a picture that is no file of its own.
pub fn decode_bytes(bytes: &[u8], format: image::ImageFormat) -> Option<Image> {
    let mut reader = image::ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = image::Limits::default();
    limits.max_image_width = Some(LARGEST_SIDE);
    limits.max_image_height = Some(LARGEST_SIDE);
    reader.limits(limits);
    let decoded = reader.decode().ok()?.into_rgba8();
    if decoded.is_empty() {
        return None;
    }
    let (pixels, _) = decoded.as_chunks();
    Some(Image {
        width: decoded.width(),
        height: decoded.height(),
        pixels: pixels.to_vec(),
    })
}
