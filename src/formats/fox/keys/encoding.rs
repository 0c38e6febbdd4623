//! What the decoder and the encoder agree on.

use glam::Vec4;

/// The exponent bias of 16-bit components. They are not IEEE halves, whose bias is 15.
pub const MGSV_BIAS: u32 = 8;
pub const PES_BIAS: u32 = 22;

/// The number of frames since the key before takes this many bits.
pub const DELTA_BITS: u32 = 8;

/// A 16-bit component is a sign, 5 bits of exponent, and this many bits of fraction.
pub const SMALL_FRACTION_BITS: u32 = 10;
pub const F32_FRACTION_BITS: u32 = 23;
pub const F32_BIAS: u32 = 127;

/// How one value is packed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValueType {
    /// An angle, the x and y shares of an axis whose parts sum to 1, and then three sign bits.
    Rotation,
    /// That many floats, from one to four.
    Vector(usize),
}

/// What must be known to read a stream. None of it is in the stream.
#[derive(Debug, Clone, Copy)]
pub struct Encoding {
    pub value: ValueType,
    /// How many bits each component takes.
    pub bits: u32,
    /// The frame of the last key; 0 for a single value.
    pub last_frame: u32,
    /// Whether a tangent follows each value but the first.
    pub hermite: bool,
    /// Either `MGSV_BIAS` or `PES_BIAS`.
    pub bias: u32,
}

impl Encoding {
    /// How many bits a stream of `key_count` keys takes, before its padding.
    pub fn stream_bits(self, key_count: usize) -> usize {
        let bits = self.bits as usize;
        let value_bits = match self.value {
            ValueType::Rotation => 3 * (bits + 1),
            ValueType::Vector(width) => width * bits,
        };
        let tangent_bits = if self.hermite { value_bits } else { 0 };
        let later_keys = key_count.saturating_sub(1);
        key_count * value_bits + later_keys * (DELTA_BITS as usize + tangent_bits)
    }
}

/// Why a stream did not end as it should.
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

/// The keys of one curve.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Keys {
    /// The frame of each key. They rise from 0.
    pub frames: Vec<u32>,
    /// Quaternions, or vectors whose unused components are 0.
    pub values: Vec<Vec4>,
    /// There is one for each key of a Hermite stream, and otherwise none.
    pub tangents: Vec<Vec4>,
    /// What stopped the decoding, if anything did. The keys before it are kept.
    pub flaw: Option<Flaw>,
}
