//! The packed arrays of rotations, vectors and times that clips and databases share.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{Vec3, Vec4};

use crate::formats::reader::Reader;
use crate::formats::{FormatError, Result};

/// The time format that has a bit for each frame.
const BIT_SET: u8 = 6;
/// A quaternion whose length is this far from 1 is no rotation.
const LARGEST_LENGTH_ERROR: f32 = 0.5;

/// One value of a joint over time. It has no keys if the clip leaves that value alone.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Keys {
    /// The frame of each value. They never fall.
    pub frames: Vec<f32>,
    /// Quaternions, or vectors with a fourth component of 0.
    pub values: Vec<Vec4>,
}

/// The keys of one joint, relative to its parent.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Controller {
    pub id: u32,
    pub rotations: Keys,
    pub positions: Keys,
    pub scales: Keys,
}

/// What the values of an array are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValueKind {
    Rotation,
    Vector,
}

/// One of the three stored components of a quaternion whose largest is left out.
struct Field {
    shift: u32,
    bits: u32,
    divisor: f64,
}

/// How such a quaternion is packed. Its top two bits say which component is left out.
struct SmallestThree {
    bytes: usize,
    fields: [Field; 3],
}

const fn field(shift: u32, bits: u32, divisor: f64) -> Field {
    Field {
        shift,
        bits,
        divisor,
    }
}

const FORMAT_5: SmallestThree = SmallestThree {
    bytes: 6,
    fields: [
        field(0, 15, 23_170.0),
        field(15, 15, 23_170.0),
        field(30, 15, 23_170.0),
    ],
};
const FORMAT_6: SmallestThree = SmallestThree {
    bytes: 8,
    fields: [
        field(0, 20, 741_454.0),
        field(20, 20, 741_454.0),
        field(40, 20, 741_454.0),
    ],
};
const FORMAT_8: SmallestThree = SmallestThree {
    bytes: 8,
    fields: [
        field(0, 21, 1_482_909.0),
        field(21, 21, 1_482_909.0),
        field(42, 20, 741_454.0),
    ],
};

impl Keys {
    /// Pairs `values` with their `frames`. `record` is blamed if they do not go together.
    pub(super) fn new(frames: Vec<f32>, values: Vec<Vec4>, record: &Reader) -> Result<Self> {
        if frames.len() != values.len() {
            let detail = format!("it has {} keys and {} times", values.len(), frames.len());
            return Err(record.invalid(detail));
        }
        if !frames.is_sorted() {
            return Err(record.invalid("its keys are out of order"));
        }
        Ok(Self { frames, values })
    }
}

impl Controller {
    pub fn key_count(&self) -> usize {
        self.rotations.frames.len() + self.positions.frames.len() + self.scales.frames.len()
    }
}

impl ValueKind {
    /// Returns how many bytes a value takes in `format`.
    pub(super) fn size(self, format: u8) -> Result<usize> {
        match (self, format) {
            (Self::Rotation, 0 | 1) => Ok(16),
            (Self::Rotation, 5) => Ok(6),
            (Self::Rotation, 6 | 8) => Ok(8),
            (Self::Rotation, _) => Err(unknown_format("rotations", format)),
            (Self::Vector, 0 | 2) => Ok(12),
            (Self::Vector, _) => Err(unknown_format("positions or scales", format)),
        }
    }

    /// Reads `count` values in `format`, and moves past them.
    pub(super) fn read(self, reader: &mut Reader, format: u8, count: usize) -> Result<Vec<Vec4>> {
        let start = *reader;
        let size = self.size(format)?;
        let mut values = Vec::new();
        for bytes in reader.take(count * size)?.chunks_exact(size) {
            let value = match (self, format) {
                (Self::Rotation, 5) => FORMAT_5.unpack(bytes),
                (Self::Rotation, 6) => FORMAT_6.unpack(bytes),
                (Self::Rotation, 8) => FORMAT_8.unpack(bytes),
                _ => floats(bytes),
            };
            start.require_sane(&value.to_array())?;
            if self == Self::Rotation {
                require_rotation(value, &start)?;
            }
            values.push(value);
        }
        Ok(values)
    }
}

impl SmallestThree {
    fn unpack(&self, bytes: &[u8]) -> Vec4 {
        let mut packed = 0;
        for &byte in bytes.iter().rev() {
            packed = (packed << 8) | u64::from(byte);
        }
        let [a, b, c] = self.fields.each_ref().map(|field| {
            let stored = (packed >> field.shift) & ((1 << field.bits) - 1);
            (stored as f64 / field.divisor - FRAC_1_SQRT_2) as f32
        });
        let largest = (1.0 - Vec3::new(a, b, c).length_squared()).max(0.0).sqrt();
        match packed >> (8 * self.bytes - 2) {
            0 => Vec4::new(largest, a, b, c),
            1 => Vec4::new(a, largest, b, c),
            2 => Vec4::new(a, b, largest, c),
            _ => Vec4::new(a, b, c, largest),
        }
    }
}

fn floats(bytes: &[u8]) -> Vec4 {
    let mut numbers = [0.0; 4];
    for (number, word) in numbers.iter_mut().zip(bytes.as_chunks().0) {
        *number = f32::from_le_bytes(*word);
    }
    numbers.into()
}

/// Blames `record` unless `value` has about the length of a rotation.
pub(super) fn require_rotation(value: Vec4, record: &Reader) -> Result<()> {
    if (value.length() - 1.0).abs() < LARGEST_LENGTH_ERROR {
        Ok(())
    } else {
        Err(record.invalid("it has a key that is not a rotation"))
    }
}

/// Returns how many bytes each item of an array of times takes in `format`.
pub(super) fn time_size(format: u8) -> Result<usize> {
    match format {
        0 => Ok(4),
        1 | BIT_SET => Ok(2),
        2 => Ok(1),
        _ => Err(unknown_format("times", format)),
    }
}

/// Reads an array of `length` items as frame numbers, and moves past it.
pub(super) fn read_frames(reader: &mut Reader, format: u8, length: usize) -> Result<Vec<f32>> {
    let start = *reader;
    let bytes = reader.take(length * time_size(format)?)?;
    let words = || bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes);
    let frames: Vec<f32> = match format {
        0 => bytes.chunks_exact(4).map(|word| floats(word).x).collect(),
        1 => words().map(f32::from).collect(),
        BIT_SET => marked_frames(&words().collect::<Vec<u16>>()),
        _ => bytes.iter().copied().map(f32::from).collect(),
    };
    start.require_sane(&frames)?;
    Ok(frames)
}

fn marked_frames(words: &[u16]) -> Vec<f32> {
    let [first, _last, _count, bits @ ..] = words else {
        return Vec::new();
    };
    let mut frames = Vec::new();
    for (position, word) in bits.iter().enumerate() {
        for bit in 0..16 {
            if word & (1 << bit) != 0 {
                frames.push((usize::from(*first) + 16 * position + bit) as f32);
            }
        }
    }
    frames
}

fn unknown_format(what: &str, format: u8) -> FormatError {
    FormatError::Unsupported(format!(
        "its {what} are in format {format}, which is not read"
    ))
}
