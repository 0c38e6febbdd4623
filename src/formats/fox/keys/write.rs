//! The encoder.

use std::f64::consts::FRAC_PI_2;

use glam::Vec4;

use super::encoding::{
    DELTA_BITS, Encoding, F32_BIAS, F32_FRACTION_BITS, Keys, SMALL_FRACTION_BITS, ValueType,
};
use super::read::{SIGN_BITS, decode};

/// The most frames that can lie between two keys.
pub const LONGEST_GAP: u32 = (1 << DELTA_BITS) - 1;
/// A part of an axis must be below this to get a sign bit, so that rounding noise gets none.
const NEGATIVE_BELOW: f64 = -1e-7;
const LARGEST_SMALL_FLOAT: u32 = 0x7FFF;

/// Writes a stream, which for a static unit is only the first of `keys`.
///
/// No two neighbouring keys may be more than [`LONGEST_GAP`] frames apart.
pub fn encode(keys: &Keys, encoding: Encoding) -> Vec<u8> {
    let mut writer = BitWriter::default();
    let mut previous_frame = 0;
    for (index, (&frame, &value)) in keys.frames.iter().zip(&keys.values).enumerate() {
        if index > 0 {
            let gap = frame - previous_frame;
            debug_assert!(gap <= LONGEST_GAP);
            writer.put(gap, DELTA_BITS);
        }
        writer.value(value, encoding);
        if index > 0 && encoding.hermite {
            let tangent = keys.tangents.get(index).copied().unwrap_or_default();
            writer.value(tangent, encoding);
        }
        if encoding.last_frame == 0 {
            break;
        }
        previous_frame = frame;
    }
    writer.finish()
}

/// What `value` is read back as, once it has been written.
pub fn quantised(value: Vec4, encoding: Encoding) -> Vec4 {
    let one_key = Encoding {
        last_frame: 0,
        ..encoding
    };
    let mut writer = BitWriter::default();
    writer.value(value, one_key);
    let keys = decode(&writer.finish(), one_key);
    keys.values.first().copied().unwrap_or(value)
}

/// A growing run of bits, of which the lowest of each byte comes first.
#[derive(Default)]
struct BitWriter {
    bytes: Vec<u8>,
    /// The bits that do not yet fill a byte.
    pending: u64,
    pending_count: u32,
}

impl BitWriter {
    /// Writes the low `count` bits of `field`, at most 32.
    fn put(&mut self, field: u32, count: u32) {
        self.pending |= (u64::from(field) & ((1 << count) - 1)) << self.pending_count;
        self.pending_count += count;
        while self.pending_count >= u8::BITS {
            self.bytes.push(self.pending as u8);
            self.pending >>= u8::BITS;
            self.pending_count -= u8::BITS;
        }
    }

    /// Fills the last byte with zeros.
    fn finish(mut self) -> Vec<u8> {
        if self.pending_count > 0 {
            self.bytes.push(self.pending as u8);
        }
        self.bytes
    }

    fn value(&mut self, value: Vec4, encoding: Encoding) {
        match encoding.value {
            ValueType::Rotation => self.rotation(value, encoding.bits),
            ValueType::Vector(width) => self.vector(value, width, encoding),
        }
    }

    fn rotation(&mut self, rotation: Vec4, bits: u32) {
        let mut rotation = rotation.as_dvec4();
        if rotation.w < 0.0 {
            rotation = -rotation;
        }
        let axis = rotation.truncate();
        let angle = axis.length().atan2(rotation.w) / FRAC_PI_2;
        let shares = axis.abs() / axis.abs().element_sum().max(f64::MIN_POSITIVE);

        let all_ones = (1u32 << bits) - 1;
        let field = |fraction: f64| (fraction * f64::from(all_ones)).round() as u32;
        if field(angle) == 0 {
            // With no turn there is no axis, and retail files have zeros for it.
            self.put(0, bits);
            self.put(0, bits);
            self.put(0, bits + SIGN_BITS);
            return;
        }
        self.put(field(angle), bits);
        self.put(field(shares.x), bits);
        // Rounding both shares up would leave less than nothing for z.
        self.put(field(shares.y).min(all_ones - field(shares.x)), bits);
        for part in axis.to_array() {
            self.put(u32::from(part < NEGATIVE_BELOW), 1);
        }
    }

    fn vector(&mut self, vector: Vec4, width: usize, encoding: Encoding) {
        for component in vector.to_array().into_iter().take(width) {
            let field = if encoding.bits == 16 {
                small_float(component, encoding.bias)
            } else {
                component.to_bits()
            };
            self.put(field, encoding.bits);
        }
    }
}

/// The nearest 16-bit component to `value`.
fn small_float(value: f32, bias: u32) -> u32 {
    let dropped_bits = F32_FRACTION_BITS - SMALL_FRACTION_BITS;
    let half_step = 1 << (dropped_bits - 1);
    let rounded = (value.abs().to_bits() + half_step) >> dropped_bits;
    let magnitude = rounded.saturating_sub((F32_BIAS - bias) << SMALL_FRACTION_BITS);
    let exponent = magnitude >> SMALL_FRACTION_BITS;
    if exponent == 0 {
        return 0;
    }
    u32::from(value < 0.0) << 15 | magnitude.min(LARGEST_SMALL_FLOAT)
}
