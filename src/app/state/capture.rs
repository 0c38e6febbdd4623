//! A picture or a GIF of the viewport, while its frames are being drawn.

use std::error::Error;
use std::path::PathBuf;

use super::snapshot::Snapshot;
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
pub struct Capture {
    pub path: PathBuf,
    pub format: PictureFormat,
    /// What is drawn. The user may go on to other clips and views meanwhile.
    pub snapshot: Snapshot,
    /// The size that the viewport had, in points.
    pub viewport: [f32; 2],
    /// The pixels per point that the screen had at the first frame.
    pub screen_scale: Option<f32>,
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

    /// The pixels per point to draw at. It stays that of the first frame, even if the window is
    /// zoomed or moved to another screen.
    pub fn scale(&mut self, screen_scale: f32) -> f32 {
        let screen_scale = *self.screen_scale.get_or_insert(screen_scale);
        let [width, height] = self.viewport;
        match self.format {
            PictureFormat::Png => screen_scale,
            PictureFormat::Gif => screen_scale.min(LONGEST_GIF_SIDE / width.max(height)),
        }
    }

    /// The size of a frame in pixels.
    pub fn frame_size(&self, scale: f32) -> [u32; 2] {
        self.viewport.map(|side| (side * scale) as u32)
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
