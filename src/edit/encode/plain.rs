//! Curves that are no part of a pose: motion points and shader tracks.

use glam::Vec4;

use super::error::EncodeError;
use super::reduce::{Precision, USUAL_TOLERANCE};
use super::table::write_unit;
use crate::anim::{Curve, Interpolation};
use crate::edit::reshape::FrameMap;
use crate::families::fox::clip::curve_kind;
use crate::formats::fox::keys::Keys;
use crate::formats::fox::streams::UnitStreams;
use crate::formats::fox::tracks::SegmentKind;

/// Retail motion points have rotations of this many bits.
const POINT_ROTATION_BITS: u8 = 13;

/// The curves of one motion point or material value, with a value on each frame.
///
/// The values may be changed before they are encoded.
#[derive(Debug, Clone, PartialEq)]
pub struct SampledUnit {
    pub name: u32,
    /// The last frame.
    pub frames: u32,
    pub segments: Vec<SampledSegment>,
}

/// One curve on frames 0 to the last.
#[derive(Debug, Clone, PartialEq)]
pub struct SampledSegment {
    pub kind: SegmentKind,
    /// It is empty for a segment with no data.
    pub values: Vec<Vec4>,
}

impl SampledUnit {
    /// Samples `unit`, whose last frame is `frames`, on each new frame of `map`. It does not mirror.
    pub fn of(unit: &UnitStreams, frames: u32, map: &FrameMap) -> Self {
        let mut segments = Vec::with_capacity(unit.streams.len());
        for stream in &unit.streams {
            segments.push(SampledSegment {
                kind: stream.kind,
                values: resample(stream.kind, stream.keys(unit.flags, frames), map),
            });
        }
        Self {
            name: unit.name,
            frames: map.new_frames(),
            segments,
        }
    }

    /// Writes the curves to within 0.5 mm and 0.1 degrees.
    pub fn encode(&self, loops: bool) -> Result<UnitStreams, EncodeError> {
        let precision = Precision {
            tolerance: USUAL_TOLERANCE,
            rotation_bits: POINT_ROTATION_BITS,
        };
        let mut curves = Vec::with_capacity(self.segments.len());
        for segment in &self.segments {
            curves.push(precision.reduce(segment.kind, &segment.values)?);
        }
        Ok(write_unit(self.name, &curves, self.frames, loops))
    }
}

/// The values of a curve on each new frame of `map`, or none if it has no keys.
pub fn resample(kind: SegmentKind, keys: Keys, map: &FrameMap) -> Vec<Vec4> {
    if keys.frames.is_empty() {
        return Vec::new();
    }
    let frames = keys.frames.iter().map(|frame| *frame as f32).collect();
    let mut curve = Curve::new(curve_kind(kind), frames, keys.values);
    if !keys.tangents.is_empty() {
        curve.interpolation = Interpolation::Hermite(keys.tangents);
    }
    if map.old_frames() == 1 {
        // The second key of a still can hold anything.
        return vec![curve.sample(0.0); map.new_frames() as usize + 1];
    }
    (0..=map.new_frames())
        .map(|frame| curve.sample(map.old_frame(frame)))
        .collect()
}
