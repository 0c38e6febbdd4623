//! Mirroring, reversing, trimming and retiming, and where each of them takes a frame.

use std::fmt;

use crate::formats::limits;

/// How to change a motion as a whole. The default changes nothing.
///
/// The motion is trimmed first, and what is left is reversed and retimed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Reshape {
    pub mirror: bool,
    pub reverse: bool,
    pub trim: Option<Trim>,
    /// The last frame of the result. Without it, the motion keeps its speed.
    pub frames: Option<u32>,
}

/// It reads like "trimmed to frames 10 to 40, mirrored".
impl fmt::Display for Reshape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut parts = Vec::new();
        if let Some(Trim { first, last }) = self.trim {
            parts.push(format!("trimmed to frames {first} to {last}"));
        }
        if self.reverse {
            parts.push("reversed".into());
        }
        if let Some(frames) = self.frames {
            parts.push(format!("retimed to {frames} frames"));
        }
        if self.mirror {
            parts.push("mirrored".into());
        }
        formatter.write_str(&parts.join(", "))
    }
}

/// The first and the last of the frames that are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Trim {
    pub first: u32,
    pub last: u32,
}

/// Why a motion cannot be reshaped so.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum ReshapeError {
    #[error(
        "it cannot be trimmed to frames {} to {}: choose two different frames from 0 to {frames}, \
         the earlier one first",
        trim.first,
        trim.last
    )]
    Trim { trim: Trim, frames: u32 },
    #[error(
        "it would be {0} frames long: trim or retime it to between 1 and {most} frames",
        most = limits::FRAMES.most
    )]
    Length(u32),
}

/// A [`Reshape`] that is known to fit a motion of some length. It takes frames both ways.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FrameMap {
    old_frames: u32,
    new_frames: u32,
    kept: Trim,
    reverse: bool,
    mirror: bool,
}

impl FrameMap {
    /// Fits `reshape` to a motion whose last frame is `old_frames`. A still counts as one frame.
    pub fn new(old_frames: u32, reshape: &Reshape) -> Result<Self, ReshapeError> {
        let old_frames = old_frames.max(1);
        let kept = reshape.trim.unwrap_or(Trim {
            first: 0,
            last: old_frames,
        });
        if kept.first >= kept.last || kept.last > old_frames {
            return Err(ReshapeError::Trim {
                trim: kept,
                frames: old_frames,
            });
        }
        let new_frames = reshape.frames.unwrap_or(kept.last - kept.first);
        if new_frames == 0 || limits::FRAMES.check(new_frames).is_err() {
            return Err(ReshapeError::Length(new_frames));
        }
        Ok(Self {
            old_frames,
            new_frames,
            kept,
            reverse: reshape.reverse,
            mirror: reshape.mirror,
        })
    }

    /// The map that only retimes, which carries a replaced clip's extras over to the new one.
    pub fn retiming(old_frames: u32, new_frames: u32) -> Result<Self, ReshapeError> {
        let reshape = Reshape {
            frames: Some(new_frames),
            ..Reshape::default()
        };
        Self::new(old_frames, &reshape)
    }

    /// The last frame of the motion as it was. It is 1 or more.
    pub fn old_frames(&self) -> u32 {
        self.old_frames
    }

    /// The last frame of the result. It is 1 or more.
    pub fn new_frames(&self) -> u32 {
        self.new_frames
    }

    /// The old frames that the result shows.
    pub fn kept(&self) -> Trim {
        self.kept
    }

    pub fn trims(&self) -> bool {
        self.kept_length() != self.old_frames
    }

    pub fn reverses(&self) -> bool {
        self.reverse
    }

    pub fn mirrors(&self) -> bool {
        self.mirror
    }

    /// Whether every frame stays where it is. The motion may still be mirrored.
    pub fn keeps_timing(&self) -> bool {
        !self.reverse && !self.trims() && self.new_frames == self.old_frames
    }

    /// The old frame that `new_frame` shows. It need not be a whole one.
    pub fn old_frame(&self, new_frame: u32) -> f32 {
        let length = f64::from(self.kept_length());
        let along = f64::from(new_frame) * length / f64::from(self.new_frames);
        if self.reverse {
            (f64::from(self.kept.last) - along) as f32
        } else {
            (f64::from(self.kept.first) + along) as f32
        }
    }

    /// The new frame that is nearest to `old_frame`.
    ///
    /// It is not clamped, since an event may start before its clip and end after it.
    pub fn new_frame(&self, old_frame: i32) -> i32 {
        let along = if self.reverse {
            f64::from(self.kept.last) - f64::from(old_frame)
        } else {
            f64::from(old_frame) - f64::from(self.kept.first)
        };
        (along * f64::from(self.new_frames) / f64::from(self.kept_length())).round() as i32
    }

    fn kept_length(&self) -> u32 {
        self.kept.last - self.kept.first
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trimmed(first: u32, last: u32) -> Reshape {
        Reshape {
            trim: Some(Trim { first, last }),
            ..Reshape::default()
        }
    }

    #[test]
    fn retiming_scales_frames_and_does_not_clamp_them() {
        let map = FrameMap::retiming(100, 105).unwrap();
        let new_frames = [-20, 0, 50, 100, 120].map(|frame| map.new_frame(frame));
        assert_eq!(new_frames, [-21, 0, 53, 105, 126]);
        assert_eq!(map.old_frame(21), 20.0);
        assert_eq!(map.old_frame(105), 100.0);
        assert!(!map.keeps_timing());
        assert!(FrameMap::retiming(7, 7).unwrap().keeps_timing());
    }

    #[test]
    fn trimming_comes_before_reversing_and_retiming() {
        let reshape = Reshape {
            reverse: true,
            frames: Some(40),
            ..trimmed(10, 30)
        };
        let words = "trimmed to frames 10 to 30, reversed, retimed to 40 frames";
        assert_eq!(reshape.to_string(), words);
        let map = FrameMap::new(100, &reshape).unwrap();
        let old_frames = [0, 1, 40].map(|frame| map.old_frame(frame));
        assert_eq!(old_frames, [30.0, 29.5, 10.0]);
        assert_eq!([30, 25, 0].map(|frame| map.new_frame(frame)), [0, 10, 60]);
    }

    #[test]
    fn an_empty_or_overlong_result_is_refused() {
        let refusal = |reshape| FrameMap::new(50, &reshape).unwrap_err().to_string();
        assert!(refusal(trimmed(20, 20)).contains("frames 20 to 20"));
        assert!(refusal(trimmed(20, 51)).contains("from 0 to 50"));
        assert_eq!(FrameMap::retiming(50, 0), Err(ReshapeError::Length(0)));
        assert!(FrameMap::retiming(50, 65_536).is_err());
    }
}
