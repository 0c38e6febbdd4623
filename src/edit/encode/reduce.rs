//! Chooses the keys of a curve, from its value on every frame.

use glam::{Quat, Vec4};

use super::difference::{Difference, degrees_between};
use super::error::EncodeError;
use super::table::{ReducedCurve, encoding};
use crate::anim::{Cursor, Curve, CurveKind};
use crate::families::fox::clip::curve_kind;
use crate::formats::fox::keys::write::{LONGEST_GAP, quantised};
use crate::formats::fox::keys::{Encoding, Keys};
use crate::formats::fox::tracks::{STATIC, SegmentKind};
use crate::formats::limits::is_sane;

/// A 16-bit component has no value between 0 and 7.8 mm, so new vectors are always written wide.
const VECTOR_BITS: u8 = 32;
/// This is the most that retail clips give a rotation.
pub const FINE_ROTATION_BITS: u8 = 15;
/// It keeps about as many keys as retail clips have.
pub const USUAL_TOLERANCE: Difference = Difference {
    distance: 0.0005,
    angle: 0.1,
};

/// How closely a written curve follows its source.
#[derive(Debug, Clone, Copy)]
pub struct Precision {
    pub tolerance: Difference,
    pub rotation_bits: u8,
}

/// A kept frame, with its value as it will be read back.
#[derive(Clone, Copy)]
struct Key {
    frame: usize,
    value: Vec4,
}

/// The work on one curve.
struct Reducer<'a, F> {
    values: &'a [Vec4],
    encoding: Encoding,
    /// It tells how wrong a value is on a frame, as a share of the tolerance.
    error_at: F,
    /// It holds two keys at a time, so that the player's own code interpolates between them.
    interval: Curve,
}

impl Precision {
    /// Reduces a curve whose error is the plain distance or angle from `values`.
    pub fn reduce(self, kind: SegmentKind, values: &[Vec4]) -> Result<ReducedCurve, EncodeError> {
        if curve_kind(kind) == CurveKind::Rotation {
            self.reduce_by(kind, values, |frame, value| {
                let wanted = Quat::from_vec4(values[frame]);
                degrees_between(Quat::from_vec4(value), wanted) / self.tolerance.angle
            })
        } else {
            self.reduce_by(kind, values, |frame, value| {
                value.distance(values[frame]) / self.tolerance.distance
            })
        }
    }

    /// Keeps enough of `values`, one for each frame, that `error_at` is at most 1 between the keys.
    pub fn reduce_by(
        self,
        kind: SegmentKind,
        values: &[Vec4],
        error_at: impl Fn(usize, Vec4) -> f32,
    ) -> Result<ReducedCurve, EncodeError> {
        if let Some(frame) = values.iter().position(|value| !is_usable(*value)) {
            return Err(EncodeError::BadNumber { frame });
        }
        if values.is_empty() {
            return Ok(ReducedCurve::without_data(kind));
        }
        let bits = match curve_kind(kind) {
            CurveKind::Rotation => self.rotation_bits,
            _ => VECTOR_BITS,
        };
        let mut reducer = Reducer {
            values,
            encoding: encoding(kind, bits, STATIC, 0),
            error_at,
            interval: Curve::new(curve_kind(kind), vec![0.0; 2], vec![Vec4::ZERO; 2]),
        };
        let is_constant = reducer.is_constant();
        let mut keys = Keys::default();
        let candidates = reducer.split(is_constant);
        for Key { frame, .. } in reducer.prune(candidates) {
            let source_frame = if is_constant { 0 } else { frame };
            keys.frames.push(frame as u32);
            keys.values.push(values[source_frame]);
        }
        Ok(ReducedCurve {
            kind,
            bits,
            keys,
            is_constant,
        })
    }
}

fn is_usable(value: Vec4) -> bool {
    is_sane(value.abs().element_sum())
}

impl<F: Fn(usize, Vec4) -> f32> Reducer<'_, F> {
    fn key(&self, frame: usize) -> Key {
        Key {
            frame,
            value: quantised(self.values[frame], self.encoding),
        }
    }

    fn is_constant(&self) -> bool {
        let held = self.key(0).value;
        (1..self.values.len()).all(|frame| (self.error_at)(frame, held) <= 1.0)
    }

    /// Starts with the two ends, and splits each interval until it is short and close enough.
    fn split(&mut self, is_constant: bool) -> Vec<Key> {
        let mut start = self.key(0);
        let mut kept = vec![start];
        // These are the keys still ahead, with the nearest last.
        let mut ahead = vec![self.key(self.values.len() - 1)];
        while let Some(&end) = ahead.last() {
            let gap = end.frame - start.frame;
            if gap > LONGEST_GAP as usize {
                ahead.push(self.key(start.frame + gap / 2));
            } else if !is_constant && let Some(frame) = self.worst_frame(start, end) {
                ahead.push(self.key(frame));
            } else {
                kept.push(end);
                start = end;
                ahead.pop();
            }
        }
        kept
    }

    /// Drops each key that its neighbours can do without. Later splits make many early ones so.
    fn prune(&mut self, keys: Vec<Key>) -> Vec<Key> {
        let mut kept: Vec<Key> = Vec::with_capacity(keys.len());
        for key in keys {
            if let [.., before, _] = kept[..]
                && key.frame - before.frame <= LONGEST_GAP as usize
                && self.worst_frame(before, key).is_none()
            {
                kept.pop();
            }
            kept.push(key);
        }
        kept
    }

    /// The frame between two keys that is furthest out, if any is over the tolerance.
    fn worst_frame(&mut self, start: Key, end: Key) -> Option<usize> {
        self.interval.times[1] = (end.frame - start.frame) as f32;
        self.interval.values[0] = start.value;
        self.interval.values[1] = end.value;
        let mut cursor = Cursor::default();
        let mut worst_frame = None;
        let mut worst_error = 1.0;
        for frame in start.frame + 1..end.frame {
            let value = cursor.sample(&self.interval, (frame - start.frame) as f32);
            let error = (self.error_at)(frame, value);
            if error > worst_error {
                worst_frame = Some(frame);
                worst_error = error;
            }
        }
        worst_frame
    }
}
