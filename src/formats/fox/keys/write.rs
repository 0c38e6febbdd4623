//! The encoder, for the demo and the tests.

#![allow(
    clippy::indexing_slicing,
    reason = "it encodes what tests give it, and no input"
)]

use std::f64::consts::FRAC_PI_2;

use glam::Vec4;

use super::encoding::{
    DELTA_BITS, Encoding, F32_BIAS, F32_FRACTION_BITS, Keys, SMALL_FRACTION_BITS, ValueType,
};

/// A part of an axis must be below this to get a sign bit, so that rounding noise gets none.
const NEGATIVE_BELOW: f64 = -1e-7;
const LARGEST_SMALL_FLOAT: u32 = 0x7FFF;

/// Writes a stream. No two neighbouring keys may be more than 255 frames apart.
pub fn encode(keys: &Keys, encoding: Encoding) -> Vec<u8> {
    let mut writer = BitWriter::default();
    for (index, value) in keys.values.iter().enumerate() {
        if index > 0 {
            writer.put(keys.frames[index] - keys.frames[index - 1], DELTA_BITS);
        }
        writer.value(*value, encoding);
        if index > 0 && encoding.hermite {
            writer.value(keys.tangents[index], encoding);
        }
    }
    writer.bytes
}

/// A growing run of bits, of which the lowest of each byte comes first.
#[derive(Default)]
struct BitWriter {
    bytes: Vec<u8>,
    /// How many bits have been written.
    position: usize,
}

impl BitWriter {
    /// Writes the low `count` bits of `field`.
    fn put(&mut self, field: u32, count: u32) {
        for place in 0..count {
            let bit = (field >> place & 1) as u8;
            self.bytes.resize(self.position / 8 + 1, 0);
            self.bytes[self.position / 8] |= bit << (self.position % 8);
            self.position += 1;
        }
    }

    fn value(&mut self, value: Vec4, encoding: Encoding) {
        match encoding.value {
            ValueType::Rotation => self.rotation(value, encoding.bits),
            ValueType::Vector(width) => self.vector(&value.to_array()[..width], encoding),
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

        let all_ones = f64::from((1u32 << bits) - 1);
        for fraction in [angle, shares.x, shares.y] {
            self.put((fraction * all_ones).round() as u32, bits);
        }
        for part in axis.to_array() {
            self.put(u32::from(part < NEGATIVE_BELOW), 1);
        }
    }

    fn vector(&mut self, components: &[f32], encoding: Encoding) {
        for &component in components {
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
