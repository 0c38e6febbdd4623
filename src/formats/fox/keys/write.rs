//! The encoder, for the demo and the tests.

use std::f64::consts::FRAC_PI_2;

use glam::Vec4;

use super::{Encoding, Keys, ValueType};

#[derive(Default)]
struct BitWriter {
    bytes: Vec<u8>,
    position: usize,
}

impl BitWriter {
    fn put(&mut self, field: u32, count: u32) {
        for bit in 0..count {
            self.bytes.resize(self.position / 8 + 1, 0);
            self.bytes[self.position / 8] |= ((field >> bit & 1) as u8) << (self.position % 8);
            self.position += 1;
        }
    }

    fn rotation(&mut self, rotation: Vec4, bits: u32) {
        let rotation = if rotation.w < 0.0 {
            -rotation
        } else {
            rotation
        }
        .as_dvec4();
        let axis = rotation.truncate();
        let parts = axis.abs() / axis.abs().element_sum().max(f64::MIN_POSITIVE);
        let full = f64::from((1u32 << bits) - 1);
        let [angle, x, y] = [
            axis.length().atan2(rotation.w) / FRAC_PI_2,
            parts.x,
            parts.y,
        ]
        .map(|part| (part * full).round() as u32);
        [angle, x, y]
            .into_iter()
            .for_each(|field| self.put(field, bits));
        axis.to_array()
            .into_iter()
            .for_each(|part| self.put((part < -1e-7).into(), 1));
    }

    fn value(&mut self, value: Vec4, encoding: Encoding) {
        let ValueType::Vector(width) = encoding.value else {
            return self.rotation(value, encoding.bits);
        };
        for component in &value.to_array()[..width] {
            let field = if encoding.bits == 16 {
                small_float(*component, encoding.bias)
            } else {
                component.to_bits()
            };
            self.put(field, encoding.bits);
        }
    }
}

fn small_float(value: f32, bias: u32) -> u32 {
    let magnitude = ((value.abs().to_bits() + (1 << 12)) >> 13).saturating_sub((127 - bias) << 10);
    if magnitude < 1 << 10 {
        0
    } else {
        u32::from(value < 0.0) << 15 | magnitude.min(0x7FFF)
    }
}

pub fn encode(keys: &Keys, encoding: Encoding) -> Vec<u8> {
    let mut writer = BitWriter::default();
    for (index, value) in keys.values.iter().enumerate() {
        if index > 0 {
            writer.put(keys.frames[index] - keys.frames[index - 1], 8);
        }
        writer.value(*value, encoding);
        if index > 0 && encoding.hermite {
            writer.value(keys.tangents[index], encoding);
        }
    }
    writer.bytes
}
