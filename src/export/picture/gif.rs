//! A looping GIF.

use std::io::Write;

use color_quant::NeuQuant;
use rayon::prelude::*;

use crate::anim::{Image, Timing};
use crate::export::outcome::Outcome;
use crate::progress::Progress;

/// A frame lasts this many hundredths of a second, which makes 25 frames a second.
const FRAME_DELAY: u16 = 4;
const MOST_FRAMES: usize = 500;
/// This many frames keep the cores busy. At the largest size they take 270 MB.
pub const GIF_FRAMES_AT_A_TIME: usize = 4;
const PALETTE_SIZE: usize = 256;
/// The palette is made from this many frames.
const PALETTE_FRAMES: usize = 4;
/// The palette is made from one in this many of their pixels.
const PALETTE_PIXEL_STEP: i32 = 10;

/// The times to draw for a GIF from `start` to `end`. The end is left out, as a loop repeats its
/// start there. A long range is cut short.
pub fn gif_times(timing: Timing, [start, end]: [f32; 2]) -> Vec<f32> {
    let length = end - start;
    let count = if timing.is_pose() {
        1
    } else {
        let frames = length * 100.0 / f32::from(FRAME_DELAY);
        (frames.round() as usize).max(1)
    };
    (0..count.min(MOST_FRAMES))
        .map(|frame| start + length * frame as f32 / count as f32)
        .collect()
}

/// A few of a GIF's frames, spread over its length, to make the palette from.
pub fn palette_samples<T: Clone>(frames: &[T]) -> Vec<T> {
    let step = frames.len().div_ceil(PALETTE_FRAMES).max(1);
    frames.iter().step_by(step).cloned().collect()
}

/// Writes a looping GIF a few frames at a time, so that only those need be in memory.
pub struct GifWriter<W: Write> {
    encoder: gif::Encoder<W>,
    /// All frames share one palette, so that still parts do not flicker.
    palette: NeuQuant,
}

impl<W: Write> GifWriter<W> {
    /// Takes the size and the colours from `samples`, which `palette_samples` picks.
    pub fn new(file: W, samples: &[Image]) -> Outcome<Self> {
        let first = samples.first().ok_or("there is no frame")?;
        let width = u16::try_from(first.width)?;
        let height = u16::try_from(first.height)?;
        let mut pixels = Vec::new();
        for sample in samples {
            pixels.extend_from_slice(sample.pixels.as_flattened());
        }
        let palette = NeuQuant::new(PALETTE_PIXEL_STEP, PALETTE_SIZE, &pixels);
        let mut encoder = gif::Encoder::new(file, width, height, &palette.color_map_rgb())?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, palette })
    }

    /// Encodes `images` on every core, and appends them.
    pub fn add(&mut self, images: &[Image]) -> Outcome<()> {
        let palette = &self.palette;
        let frames: Vec<gif::Frame> = images
            .par_iter()
            .map(|image| encode_frame(image, palette))
            .collect();
        for frame in &frames {
            self.encoder.write_lzw_pre_encoded_frame(frame)?;
        }
        Ok(())
    }

    /// Ends the GIF, and gives the file back.
    pub fn finish(self) -> Outcome<W> {
        Ok(self.encoder.into_inner()?)
    }
}

fn encode_frame(image: &Image, palette: &NeuQuant) -> gif::Frame<'static> {
    let indices: Vec<u8> = image
        .pixels
        .iter()
        .map(|pixel| palette.index_of(pixel) as u8)
        .collect();
    let mut frame = gif::Frame {
        width: image.width as u16,
        height: image.height as u16,
        delay: FRAME_DELAY,
        buffer: indices.into(),
        ..gif::Frame::default()
    };
    frame.make_lzw_pre_encoded();
    frame
}

/// A GIF of frames that are all in memory. After a cancel it lacks the rest of them.
pub fn gif(frames: &[Image], progress: &Progress) -> Outcome<Vec<u8>> {
    let mut writer = GifWriter::new(Vec::new(), &palette_samples(frames))?;
    let batches = frames.chunks(GIF_FRAMES_AT_A_TIME);
    progress.start(batches.len());
    for batch in batches {
        if progress.is_cancelled() {
            break;
        }
        writer.add(batch)?;
        progress.advance();
    }
    writer.finish()
}
