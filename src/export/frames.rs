//! The clock of an export: which frames it has, and which moment of the motion each one shows.

use super::options::{Format, Options};
use super::outcome::Outcome;
use crate::anim::Motion;

/// A length this close to a whole number of frames is one.
const WHOLE_FRAME_TOLERANCE: f32 = 0.02;

/// The frames of one exported animation. There is always at least one.
#[derive(Debug, Clone, Copy)]
pub struct Frames {
    pub rate: f32,
    pub count: usize,
    /// How many seconds the export lasts.
    pub length: f32,
    /// Where the export starts in the motion.
    start: f32,
    /// How many seconds of the motion pass in each second of the export.
    speed: f32,
}

impl Frames {
    pub fn new(motion: &dyn Motion, options: &Options) -> Outcome<Self> {
        let rate = options.frame_rate.unwrap_or(motion.timing().rate());
        let [start, mut end] = options.range.unwrap_or([0.0, f32::MAX]);
        if end > motion.timing().duration {
            end = motion.end();
        }
        if start > end {
            let message = format!("the range starts at {start} s, after its end at {end:.3} s");
            return Err(message.into());
        }

        let length = end - start;
        let steps = length * rate;
        let is_whole = (steps - steps.round()).abs() <= WHOLE_FRAME_TOLERANCE;
        // Only glTF can put its last key between two frames, and a rate that was asked for is
        // wanted throughout.
        let may_end_between_frames = options.format == Format::Glb && options.frame_rate.is_none();
        if is_whole || may_end_between_frames {
            return Ok(Self {
                rate,
                count: (steps - WHOLE_FRAME_TOLERANCE).ceil() as usize + 1,
                length,
                start,
                speed: 1.0,
            });
        }
        // A short last step would make a loop hitch, so the motion is fitted to the nearest whole
        // number of frames.
        let whole_steps = steps.round().max(1.0);
        Ok(Self {
            rate,
            count: whole_steps as usize + 1,
            length: whole_steps / rate,
            start,
            speed: steps / whole_steps,
        })
    }

    /// The time of each frame in the export.
    pub fn times(self) -> impl Iterator<Item = f32> {
        (0..self.count).map(move |frame| self.time_of(frame))
    }

    /// The time of the last frame, which can fall a hair short of `length`.
    pub fn last_time(self) -> f32 {
        self.time_of(self.count - 1)
    }

    /// The moment of the motion that shows at `time` of the export.
    pub fn motion_time(self, time: f32) -> f32 {
        self.start + time * self.speed
    }

    /// When the export shows `motion_time` of the motion.
    pub fn export_time(self, motion_time: f32) -> f32 {
        (motion_time - self.start) / self.speed
    }

    fn time_of(self, frame: usize) -> f32 {
        (frame as f32 / self.rate).min(self.length)
    }
}
