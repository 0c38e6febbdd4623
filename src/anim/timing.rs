//! The length and frame rate of a motion.

use serde::{Deserialize, Serialize};

/// The frames a second that a clip is stepped by if it has no frame rate.
const NOMINAL_RATE: f32 = 30.0;
/// A duration that falls short of a frame by less than this share of one still reaches it.
const FRAME_TOLERANCE: f32 = 0.02;

/// How long a motion lasts, and how its time divides into frames.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub duration: f32,
    /// It is `None` for formats that store keys in seconds.
    pub frame_rate: Option<f32>,
    pub loops: bool,
}

impl Timing {
    pub fn of_frames(frames: u32, frame_rate: f32, loops: bool) -> Self {
        Self {
            duration: frames as f32 / frame_rate,
            frame_rate: Some(frame_rate),
            loops,
        }
    }

    /// The frame rate, or a nominal one if there is none.
    pub fn rate(self) -> f32 {
        self.frame_rate.unwrap_or(NOMINAL_RATE)
    }

    /// The last whole frame.
    pub fn last_frame(self) -> u32 {
        (self.duration * self.rate() + FRAME_TOLERANCE) as u32
    }

    /// The frame count, for formats that store one.
    pub fn frames(self) -> Option<u32> {
        self.frame_rate.map(|_| self.last_frame())
    }

    pub fn time_of(self, frame: f32) -> f32 {
        frame / self.rate()
    }

    /// The frame of a key at `time`. It is a whole number if the format stores frames.
    pub fn frame_at(self, time: f32) -> f32 {
        match self.frame_rate {
            Some(rate) => (time * rate).round(),
            None => time * NOMINAL_RATE,
        }
    }

    /// Whether the clip is a still: one frame long, or less.
    pub fn is_pose(self) -> bool {
        self.last_frame() <= 1
    }

    /// The time at which curves are sampled for `time`.
    ///
    /// A still shows its frame 0 throughout, as its second key can hold anything.
    pub fn sample_time(self, time: f32) -> f32 {
        if self.is_pose() { 0.0 } else { time }
    }
}
