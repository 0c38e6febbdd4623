//! The key codec: a bit stream of values and frame deltas, the same in every Fox game.

use std::f32::consts::FRAC_PI_2;

use glam::{UVec4, Vec4, Vec4Swizzles};

use crate::formats::limits::is_sane;

#[cfg(test)]
pub mod write;

/// The exponent bias of 16-bit components. They are not IEEE halves, whose bias is 15.
pub const MGSV_BIAS: u32 = 8;
pub const PES_BIAS: u32 = 22;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValueType {
    Rotation,
    /// Of one to four components.
    Vector(usize),
}

/// What must be known to read a stream; none of it is in the stream.
#[derive(Debug, Clone, Copy)]
pub struct Encoding {
    pub value: ValueType,
    pub bits: u32,
    /// The frame of the last key; 0 for a single value.
    pub last_frame: u32,
    pub hermite: bool,
    pub bias: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("its data ends early")]
    EndsEarly,
    #[error("two of its keys are on one frame")]
    ZeroDelta,
    #[error("it holds a value that is not a usable number")]
    BadNumber,
    #[error("it has {0} bits per component")]
    BadBitCount(u32),
    #[error("its last key lies past the end of the clip")]
    Overshoots,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Keys {
    pub frames: Vec<u32>,
    pub values: Vec<Vec4>,
    /// One per key in a Hermite stream; else empty.
    pub tangents: Vec<Vec4>,
    /// The keys before the flaw are kept.
    pub flaw: Option<Flaw>,
}

/// Reads the stream at the start of `data`. A vector that PES marks as unused gives no keys.
pub fn decode(data: &[u8], encoding: Encoding) -> Keys {
    let Encoding {
        bits,
        bias,
        last_frame,
        hermite,
        ..
    } = encoding;
    match (encoding.value, bits) {
        (ValueType::Rotation, 1..=24) => {
            read_keys(data, last_frame, false, |stream| stream.rotation(bits))
        }
        (ValueType::Vector(3), 16) if data.starts_with(&[0xFF; 6]) => Keys::default(),
        (ValueType::Vector(width), 0 | 16 | 32) => read_keys(data, last_frame, hermite, |stream| {
            stream.vector(width, bits, bias)
        }),
        _ => Keys {
            flaw: Some(Flaw::BadBitCount(bits)),
            ..Keys::default()
        },
    }
}

fn read_keys(
    data: &[u8],
    last_frame: u32,
    hermite: bool,
    value: impl Fn(&mut BitStream) -> Option<Vec4>,
) -> Keys {
    // Retail curves have a key on about every third frame.
    let capacity = (last_frame as usize / 3 + 2).min(data.len());
    let mut keys = Keys {
        frames: Vec::with_capacity(capacity),
        values: Vec::with_capacity(capacity),
        ..Keys::default()
    };
    let mut stream = BitStream { data, position: 0 };
    let (mut frame, mut delta) = (0, 1);
    keys.flaw = loop {
        let read = value(&mut stream);
        let tangent = if hermite && frame > 0 {
            value(&mut stream)
        } else {
            Some(Vec4::ZERO)
        };
        if stream.position > data.len() * 8 {
            break Some(Flaw::EndsEarly);
        }
        if delta == 0 {
            break Some(Flaw::ZeroDelta);
        }
        let (Some(read), Some(tangent)) = (read, tangent) else {
            break Some(Flaw::BadNumber);
        };
        keys.frames.push(frame);
        keys.values.push(read);
        if hermite {
            keys.tangents.push(tangent);
        }
        if frame >= last_frame {
            break (frame > last_frame).then_some(Flaw::Overshoots);
        }
        delta = stream.take(8) as u32;
        frame += delta;
    };
    // The first key stores no tangent and borrows the second's.
    if let [first, second, ..] = keys.tangents.as_mut_slice() {
        *first = *second;
    }
    keys
}

/// Reads zeros past the end, so that the end is tested once per key and not once per field.
struct BitStream<'a> {
    data: &'a [u8],
    position: usize,
}

impl BitStream<'_> {
    /// The next `count` bits, at most 56.
    #[inline(always)]
    fn take(&mut self, count: u32) -> u64 {
        let rest = self.data.get(self.position / 8..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None => rest
                .iter()
                .rev()
                .fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        let field = (word >> (self.position % 8)) & ((1 << count) - 1);
        self.position += count as usize;
        field
    }

    #[inline(always)]
    fn rotation(&mut self, bits: u32) -> Option<Vec4> {
        let full = (1u64 << bits) - 1;
        let (front, back) = (self.take(2 * bits), self.take(bits + 3));
        let fraction = |field: u64| (field & full) as i32 as f32 * (1.0 / full as f32);
        let (x, y) = (fraction(front >> bits), fraction(back));
        let (sine, cosine) = quarter_sin_cos(fraction(front) * FRAC_PI_2);
        let axis = Vec4::new(x, y, 1.0 - x - y, 0.0);
        // In f32 the cosine of a quarter turn is just below 0, which would reverse a half turn between two keys.
        let rotation = (axis * (sine / axis.length()))
            .xyz()
            .extend(cosine.max(0.0));
        let signs = (back >> bits) as u32;
        let flips = UVec4::new(signs << 31, (signs >> 1) << 31, (signs >> 2) << 31, 0);
        Some(bytemuck::cast(
            bytemuck::cast::<Vec4, UVec4>(rotation) ^ flips,
        ))
    }

    #[inline(always)]
    fn vector(&mut self, width: usize, bits: u32, bias: u32) -> Option<Vec4> {
        let mut vector = [0.0; 4];
        for component in vector.iter_mut().take(width) {
            let field = self.take(bits) as u32;
            *component = if bits == 16 {
                small_float(field, bias)
            } else {
                f32::from_bits(field)
            };
        }
        vector
            .into_iter()
            .all(is_sane)
            .then(|| Vec4::from_array(vector))
    }
}

/// Sine and cosine of at most a quarter turn, by their series, side by side. It is the decoder's costliest step.
#[inline]
fn quarter_sin_cos(angle: f32) -> (f32, f32) {
    let term = |sine: f32, cosine: f32| Vec4::new(1.0 / sine, 1.0 / cosine, 0.0, 0.0);
    let (square, fourth) = (angle * angle, (angle * angle) * (angle * angle));
    // In pairs, so that the products do not wait on each other. The divisors are factorials.
    let low = term(1.0, 1.0) - term(6.0, 2.0) * square
        + (term(120.0, 24.0) - term(5040.0, 720.0) * square) * fourth;
    let high = term(362_880.0, 40_320.0) - term(39_916_800.0, 3_628_800.0) * square
        + term(6.227e9, 4.79e8) * fourth;
    let sums = low + high * (fourth * fourth);
    (sums.x * angle, sums.y)
}

fn small_float(field: u32, bias: u32) -> f32 {
    match (field >> 10) & 31 {
        0 => 0.0,
        exponent => f32::from_bits(
            (field >> 15) << 31 | (exponent + 127 - bias) << 23 | (field & 1023) << 13,
        ),
    }
}

#[cfg(test)]
mod tests;
