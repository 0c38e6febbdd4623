//! A picture or a GIF of the viewport, while its frames are being drawn.

use std::error::Error;
use std::path::PathBuf;

use crate::anim::Image;
use crate::export::picture;
use crate::progress::Progress;
use crate::storage::atomic;

/// The longer side of a GIF is at most this many pixels, to keep the file small enough to post.
const LONGEST_GIF_SIDE: f32 = 560.0;

/// The kinds of file that the viewport can be saved as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PictureFormat {
    Png,
    Gif,
}

/// The frames of a file that has yet to be written.
#[derive(Debug)]
pub struct Capture {
    pub path: PathBuf,
    pub format: PictureFormat,
    /// The time of each frame, in seconds.
    pub times: Vec<f32>,
    /// The frames that have been drawn so far.
    pub frames: Vec<Image>,
}

impl Capture {
    /// The time of the next frame to draw, unless all have been drawn.
    pub fn next_time(&self) -> Option<f32> {
        self.times.get(self.frames.len()).copied()
    }

    /// The pixels per point to draw at, for a viewport of this size in points.
    pub fn scale(&self, [width, height]: [f32; 2], screen_scale: f32) -> f32 {
        match self.format {
            PictureFormat::Png => screen_scale,
            PictureFormat::Gif => screen_scale.min(LONGEST_GIF_SIDE / width.max(height)),
        }
    }

    /// The size of the next frame in pixels. It stays that of the first, even if the window is
    /// resized.
    pub fn frame_size(&self, viewport: [f32; 2], scale: f32) -> [u32; 2] {
        match self.frames.first() {
            Some(first) => [first.width, first.height],
            None => viewport.map(|side| (side * scale) as u32),
        }
    }

    /// Encodes the frames and writes the file.
    pub fn write(&self, progress: &Progress) -> Result<(), Box<dyn Error>> {
        let bytes = match self.frames.first() {
            Some(frame) if self.format == PictureFormat::Png => picture::png(frame)?,
            _ => picture::gif(&self.frames, progress)?,
        };
        if progress.is_cancelled() {
            return Err("it was cancelled".into());
        }
        // Choosing the path included the question about replacing it.
        atomic::write(&self.path, &bytes, true)?;
        Ok(())
    }
}
