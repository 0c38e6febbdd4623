//! The decoder.

use std::f32::consts::FRAC_PI_2;

use glam::{UVec4, Vec4, Vec4Swizzles};

use super::encoding::{
    DELTA_BITS, Encoding, F32_BIAS, F32_FRACTION_BITS, Flaw, Keys, SMALL_FRACTION_BITS, ValueType,
};
use crate::formats::limits::is_sane;

/// PES starts the stream of an unused IK target with these bytes.
const UNUSED_VECTOR: [u8; 6] = [0xFF; 6];
/// Retail curves have a key on about every third frame.
const USUAL_FRAMES_PER_KEY: usize = 3;
pub(super) const SIGN_BITS: u32 = 3;

/// Reads the stream at the start of `data`. A vector that PES marks as unused gives no keys.
pub fn decode(data: &[u8], encoding: Encoding) -> Keys {
    let bits = encoding.bits;
    let last_frame = encoding.last_frame;
    match (encoding.value, bits) {
        (ValueType::Rotation, 1..=24) => read_keys(data, last_frame, false, |stream| {
            Some(stream.rotation(bits))
        }),
        (ValueType::Vector(3), 16) if data.starts_with(&UNUSED_VECTOR) => Keys::default(),
        (ValueType::Vector(width), 0 | 16 | 32) => {
            read_keys(data, last_frame, encoding.hermite, |stream| {
                stream.vector(width, bits, encoding.bias)
            })
        }
        _ => Keys {
            flaw: Some(Flaw::BadBitCount(bits)),
            ..Keys::default()
        },
    }
}

/// Reads keys up to `last_frame` or the first flaw. `read_value` gives `None` for an unusable
/// number. It is a type parameter, so that each type of value gets a loop of its own.
fn read_keys(
    data: &[u8],
    last_frame: u32,
    hermite: bool,
    read_value: impl Fn(&mut BitStream) -> Option<Vec4>,
) -> Keys {
    let capacity = (last_frame as usize / USUAL_FRAMES_PER_KEY + 2).min(data.len());
    let mut keys = Keys {
        frames: Vec::with_capacity(capacity),
        values: Vec::with_capacity(capacity),
        ..Keys::default()
    };
    let mut stream = BitStream { data, position: 0 };
    let mut frame = 0;
    let mut repeats_frame = false;
    keys.flaw = loop {
        let value = read_value(&mut stream);
        let tangent = if hermite && frame > 0 {
            read_value(&mut stream)
        } else {
            Some(Vec4::ZERO)
        };
        if stream.is_past_end() {
            break Some(Flaw::EndsEarly);
        }
        if repeats_frame {
            break Some(Flaw::ZeroDelta);
        }
        let (Some(value), Some(tangent)) = (value, tangent) else {
            break Some(Flaw::BadNumber);
        };

        keys.frames.push(frame);
        keys.values.push(value);
        if hermite {
            keys.tangents.push(tangent);
        }
        if frame > last_frame {
            break Some(Flaw::Overshoots);
        }
        if frame == last_frame {
            break None;
        }

        let delta = stream.take(DELTA_BITS) as u32;
        repeats_frame = delta == 0;
        frame += delta;
    };
    // The first key stores no tangent and borrows the second's.
    if let [first, second, ..] = keys.tangents.as_mut_slice() {
        *first = *second;
    }
    keys
}

/// A position in a run of bits, of which the lowest of each byte comes first.
///
/// It reads zeros past the end, so that the end is tested once per key and not once per field.
struct BitStream<'a> {
    data: &'a [u8],
    /// How many bits have been taken.
    position: usize,
}

impl BitStream<'_> {
    #[inline(always)]
    fn is_past_end(&self) -> bool {
        self.position > self.data.len() * 8
    }

    /// Reads the next `count` bits, at most 56.
    #[inline(always)]
    fn take(&mut self, count: u32) -> u64 {
        let rest = self.data.get(self.position / 8..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None => last_word(rest),
        };
        let field = (word >> (self.position % 8)) & ((1 << count) - 1);
        self.position += count as usize;
        field
    }

    /// Reads a unit quaternion whose w is never negative.
    #[inline(always)]
    fn rotation(&mut self, bits: u32) -> Vec4 {
        // Taking the fields two at a time halves the loads.
        let angle_and_x = self.take(2 * bits);
        let y_and_signs = self.take(bits + SIGN_BITS);

        let all_ones = (1u64 << bits) - 1;
        // A processor converts a signed integer to a float faster than an unsigned one.
        let fraction = |field: u64| (field & all_ones) as i32 as f32 * (1.0 / all_ones as f32);
        let x = fraction(angle_and_x >> bits);
        let y = fraction(y_and_signs);
        let axis = Vec4::new(x, y, 1.0 - x - y, 0.0);

        let (sine, cosine) = quarter_sin_cos(fraction(angle_and_x) * FRAC_PI_2);
        // In f32 the cosine of a quarter turn is just below 0, which would reverse a half turn
        // between two keys.
        let w = cosine.max(0.0);
        let rotation = (axis * (sine / axis.length())).xyz().extend(w);
        with_signs(rotation, (y_and_signs >> bits) as u32)
    }

    /// Reads `width` floats, and gives `None` if any of them is unusable.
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
        if vector.into_iter().all(is_sane) {
            Some(Vec4::from_array(vector))
        } else {
            None
        }
    }
}

/// The little-endian number in fewer than eight bytes.
#[inline]
fn last_word(bytes: &[u8]) -> u64 {
    let mut word = 0;
    for &byte in bytes.iter().rev() {
        word = word << 8 | u64::from(byte);
    }
    word
}

/// Negates x, y and z where bits 0, 1 and 2 of `signs` are set. It flips the floats' sign bits,
/// since a branch on them could not be predicted.
#[inline(always)]
fn with_signs(rotation: Vec4, signs: u32) -> Vec4 {
    let flips = UVec4::new(signs << 31, (signs >> 1) << 31, (signs >> 2) << 31, 0);
    let bits: UVec4 = bytemuck::cast(rotation);
    bytemuck::cast(bits ^ flips)
}

/// The sine and cosine of at most a quarter turn. This is the decoder's costliest step, so their
/// Taylor series are summed side by side in one vector.
#[inline]
fn quarter_sin_cos(angle: f32) -> (f32, f32) {
    // The divisors are the odd factorials for the sine, and the even ones for the cosine.
    let term = |sine: f32, cosine: f32| Vec4::new(1.0 / sine, 1.0 / cosine, 0.0, 0.0);
    let square = angle * angle;
    let fourth = square * square;

    // The terms are paired, so that the products do not wait on each other.
    let first_pair = term(1.0, 1.0) - term(6.0, 2.0) * square;
    let second_pair = term(120.0, 24.0) - term(5040.0, 720.0) * square;
    let third_pair = term(362_880.0, 40_320.0) - term(39_916_800.0, 3_628_800.0) * square;
    let low = first_pair + second_pair * fourth;
    let high = third_pair + term(6.227e9, 4.79e8) * fourth;
    let sums = low + high * (fourth * fourth);
    (sums.x * angle, sums.y)
}

/// The value of a 16-bit component. There are no subnormals, infinities or NaNs.
pub(super) fn small_float(field: u32, bias: u32) -> f32 {
    let sign = field >> 15;
    let exponent = (field >> SMALL_FRACTION_BITS) & 0x1F;
    let fraction = field & ((1 << SMALL_FRACTION_BITS) - 1);
    if exponent == 0 {
        return 0.0;
    }
    let wide_exponent = exponent + F32_BIAS - bias;
    let wide_fraction = fraction << (F32_FRACTION_BITS - SMALL_FRACTION_BITS);
    f32::from_bits(sign << 31 | wide_exponent << F32_FRACTION_BITS | wide_fraction)
}
