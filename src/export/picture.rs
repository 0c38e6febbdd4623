//! Pictures: PNG, looping GIF, and the labelled contact sheet.

use std::io::Write;

use ab_glyph::{Font, FontRef, ScaleFont};
use image::ImageEncoder;
use rayon::prelude::*;

use super::Outcome;
use crate::anim::{Image, Timing};
use crate::formats::text::shortened;
use crate::progress::Progress;
use crate::render::Palette;

/// GIF delays are hundredths of a second, so this is 25 frames a second.
const GIF_DELAY: u16 = 4;
const MOST_GIF_FRAMES: usize = 500;
/// Enough to keep the cores busy. At the largest size these frames take 270 MB.
pub const GIF_FRAMES_AT_A_TIME: usize = 4;
const LABEL_HEIGHT: u32 = 20;
const LABEL_SIZE: f32 = 13.0;

pub fn png(image: &Image) -> Outcome<Vec<u8>> {
    let (mut bytes, rgb): (Vec<u8>, Vec<u8>) = (
        Vec::new(),
        image
            .pixels
            .iter()
            .flat_map(|&[red, green, blue, _]| [red, green, blue])
            .collect(),
    );
    image::codecs::png::PngEncoder::new(&mut bytes).write_image(
        &rgb,
        image.width,
        image.height,
        image::ExtendedColorType::Rgb8,
    )?;
    Ok(bytes)
}

/// The times to draw for a GIF of `range`. The end is left out, as a loop repeats its start there. A long range is
/// cut short.
pub fn gif_times(timing: Timing, [start, end]: [f32; 2]) -> Vec<f32> {
    let count = if timing.is_pose() {
        1
    } else {
        (((end - start) * 100.0 / f32::from(GIF_DELAY)).round() as usize).max(1)
    };
    (0..count)
        .take(MOST_GIF_FRAMES)
        .map(|frame| start + (end - start) * frame as f32 / count as f32)
        .collect()
}

/// Writes a looping GIF a few frames at a time, so that only those need be in memory.
pub struct GifWriter<W: Write> {
    encoder: gif::Encoder<W>,
    /// All frames share it, so that still parts do not flicker.
    palette: color_quant::NeuQuant,
}

impl<W: Write> GifWriter<W> {
    /// Takes the size and the colours from `samples`, which `palette_samples` picks.
    pub fn new(file: W, samples: &[Image]) -> Outcome<Self> {
        let first = samples.first().ok_or("there is no frame")?;
        let pixels: Vec<u8> = samples
            .iter()
            .flat_map(|frame| frame.pixels.as_flattened())
            .copied()
            .collect();
        let palette = color_quant::NeuQuant::new(10, 256, &pixels);
        let mut encoder = gif::Encoder::new(
            file,
            first.width.try_into()?,
            first.height.try_into()?,
            &palette.color_map_rgb(),
        )?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, palette })
    }

    /// Encodes `frames` on every core.
    pub fn add(&mut self, frames: &[Image]) -> Outcome<()> {
        let palette = &self.palette;
        let encode = |image: &Image| {
            let indices: Vec<u8> = image
                .pixels
                .iter()
                .map(|pixel| palette.index_of(pixel) as u8)
                .collect();
            let mut frame = gif::Frame {
                width: image.width as u16,
                height: image.height as u16,
                delay: GIF_DELAY,
                buffer: indices.into(),
                ..gif::Frame::default()
            };
            frame.make_lzw_pre_encoded();
            frame
        };
        for frame in frames.par_iter().map(encode).collect::<Vec<_>>() {
            self.encoder.write_lzw_pre_encoded_frame(&frame)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Outcome<W> {
        Ok(self.encoder.into_inner()?)
    }
}

/// A few of a GIF's frames, spread over its length.
pub fn palette_samples<T: Clone>(frames: &[T]) -> Vec<T> {
    frames
        .iter()
        .step_by(frames.len().div_ceil(4).max(1))
        .cloned()
        .collect()
}

/// A GIF of frames that are all in memory.
pub fn gif(frames: &[Image], progress: &Progress) -> Outcome<Vec<u8>> {
    let mut writer = GifWriter::new(Vec::new(), &palette_samples(frames))?;
    progress.start(frames.len().div_ceil(GIF_FRAMES_AT_A_TIME));
    for batch in frames
        .chunks(GIF_FRAMES_AT_A_TIME)
        .take_while(|_| !progress.is_cancelled())
    {
        writer.add(batch)?;
        progress.advance();
    }
    writer.finish()
}

/// A grid of tiles, each with a line of text below it.
pub struct Sheet {
    pub image: Image,
    tile: [u32; 2],
    columns: u32,
    ink: [u8; 3],
}

impl Sheet {
    pub fn new(count: usize, tile: [u32; 2], palette: &Palette) -> Outcome<Self> {
        const MOST_PIXELS: u64 = 150_000_000;
        let columns = ((count as f32 * 1.5).sqrt().ceil() as u32).clamp(1, count.max(1) as u32);
        let (width, height) = (
            u64::from(columns * tile[0]),
            (count as u64).div_ceil(columns.into()).max(1) * u64::from(tile[1] + LABEL_HEIGHT),
        );
        if width * height > MOST_PIXELS {
            return Err(format!(
                "a sheet of {count} clips would be {width} x {height} pixels. Use --filter, or a smaller --size"
            )
            .into());
        }
        let [red, green, blue] = palette.sky;
        let image = Image {
            width: width as u32,
            height: height as u32,
            pixels: vec![[red, green, blue, 255]; (width * height) as usize],
        };
        Ok(Self {
            image,
            tile,
            columns,
            ink: palette.ink,
        })
    }

    pub fn place(&mut self, index: usize, tile: &Image, label: &str) -> Outcome<()> {
        let (left, top) = (
            index as u32 % self.columns * self.tile[0],
            index as u32 / self.columns * (self.tile[1] + LABEL_HEIGHT),
        );
        // The last column stays empty, as a rule between tiles.
        for (place, pixel) in (0u32..)
            .zip(&tile.pixels)
            .filter(|(place, _)| place % tile.width + 1 < tile.width)
        {
            if let Some(own) = self.pixel(left + place % tile.width, top + place / tile.width) {
                *own = *pixel;
            }
        }
        let font =
            FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR)?.into_scaled(LABEL_SIZE);
        let advance = font.h_advance(font.glyph_id('0'));
        for (column, character) in
            shortened(label, ((self.tile[0] as f32 - 8.0) / advance) as usize)
                .chars()
                .enumerate()
        {
            let pen = ab_glyph::point(
                (left as f32 + 4.0 + column as f32 * advance).round(),
                (top + self.tile[1]) as f32 + LABEL_SIZE + 1.0,
            );
            let Some(glyph) = font.outline_glyph(
                font.glyph_id(character)
                    .with_scale_and_position(LABEL_SIZE, pen),
            ) else {
                continue;
            };
            let (corner, ink) = (glyph.px_bounds().min, self.ink);
            glyph.draw(|x, y, coverage| {
                let parts = self
                    .pixel(corner.x as u32 + x, corner.y as u32 + y)
                    .into_iter()
                    .flat_map(|pixel| pixel.iter_mut().zip(ink));
                parts.for_each(|(part, ink)| {
                    *part = (f32::from(*part)
                        + (f32::from(ink) - f32::from(*part)) * coverage.min(1.0))
                        as u8
                });
            });
        }
        Ok(())
    }

    fn pixel(&mut self, x: u32, y: u32) -> Option<&mut [u8; 4]> {
        self.image
            .pixels
            .get_mut(y as usize * self.image.width as usize + x as usize)
    }
}
