//! The keys of an animation, in each of the forms that they are stored in.

use binrw::BinRead;
use glam::Vec3;

use crate::formats::Result;
use crate::formats::reader::Reader;

const SKELETAL_KEY_SIZE: usize = 36;
const COMPRESSED_KEY_SIZE: usize = 22;
/// The links of compressed keys count by the size that a key has in memory.
const COMPRESSED_LINK_UNIT: usize = 24;
const UV_KEY_SIZE: usize = 32;
/// The links of UV keys are plain indices.
const UV_LINK_UNIT: usize = 1;

/// The state of one node at one time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Key {
    /// The seconds since the start of the animation.
    pub time: f32,
    /// The animation's `Kind` says what these mean.
    pub values: [f32; 7],
}

/// A key that has not yet been given to a node.
#[derive(Debug, Clone, Copy)]
pub struct LinkedKey {
    pub key: Key,
    /// The index of the same node's key before it, if the stored link can be an index at all.
    pub previous: Option<usize>,
}

/// A key of type 1.
#[derive(BinRead)]
struct SkeletalKey {
    time: f32,
    values: [f32; 7],
    link: i32,
}

/// A key of type 2.
#[derive(BinRead)]
struct CompressedKey {
    time: f32,
    #[br(map = |fields: [u16; 4]| fields.map(small_float))]
    rotation: [f32; 4],
    #[br(map = |fields: [u16; 3]| fields.map(small_float))]
    translation: [f32; 3],
    link: i32,
}

/// What follows the keys of type 2, and brings their translations back to full size.
#[derive(BinRead)]
struct TranslationRange {
    offset: [f32; 3],
    scale: [f32; 3],
}

/// A key of either UV type.
#[derive(BinRead)]
struct UvKey {
    time: f32,
    values: [f32; 6],
    link: i32,
}

/// A key of a `.ska`, whose rotation is stored conjugated.
#[derive(BinRead)]
struct SkaKey {
    values: [f32; 7],
    time: f32,
    link: i32,
}

impl LinkedKey {
    /// Divides `link` by the `unit` that it counts in.
    fn new(time: f32, values: [f32; 7], link: i32, unit: usize) -> Self {
        let previous = match usize::try_from(link) {
            Ok(link) if link % unit == 0 => Some(link / unit),
            _ => None,
        };
        Self {
            key: Key { time, values },
            previous,
        }
    }
}

/// Reads `count` keys of type 1.
pub fn read_skeletal(reader: &mut Reader, count: usize) -> Result<Vec<LinkedKey>> {
    let stored: Vec<SkeletalKey> = reader.list(count, SKELETAL_KEY_SIZE)?;
    let keys = stored
        .iter()
        .map(|key| LinkedKey::new(key.time, key.values, key.link, SKELETAL_KEY_SIZE));
    Ok(keys.collect())
}

/// Reads `count` keys of type 2, and the range that follows them.
pub fn read_compressed(reader: &mut Reader, count: usize) -> Result<Vec<LinkedKey>> {
    let stored: Vec<CompressedKey> = reader.list(count, COMPRESSED_KEY_SIZE)?;
    let range: TranslationRange = reader.read()?;
    let scale = Vec3::from(range.scale);
    let offset = Vec3::from(range.offset);
    let keys = stored.iter().map(|key| {
        let [x, y, z, w] = key.rotation;
        let translation = Vec3::from(key.translation) * scale + offset;
        let values = [x, y, z, w, translation.x, translation.y, translation.z];
        LinkedKey::new(key.time, values, key.link, COMPRESSED_LINK_UNIT)
    });
    Ok(keys.collect())
}

/// Reads `count` UV keys. The seventh value of each is 0.
pub fn read_uv(reader: &mut Reader, count: usize) -> Result<Vec<LinkedKey>> {
    let stored: Vec<UvKey> = reader.list(count, UV_KEY_SIZE)?;
    let keys = stored.iter().map(|key| {
        let mut values = [0.0; 7];
        values[..6].copy_from_slice(&key.values);
        LinkedKey::new(key.time, values, key.link, UV_LINK_UNIT)
    });
    Ok(keys.collect())
}

/// Reads `count` keys of a `.ska`, and gives them the form of type 1.
pub fn read_ska(reader: &mut Reader, count: usize) -> Result<Vec<LinkedKey>> {
    let stored: Vec<SkaKey> = reader.list(count, SKELETAL_KEY_SIZE)?;
    let keys = stored.iter().map(|key| {
        let mut values = key.values;
        for axis_part in &mut values[..3] {
            *axis_part = -*axis_part;
        }
        LinkedKey::new(key.time, values, key.link, SKELETAL_KEY_SIZE)
    });
    Ok(keys.collect())
}

/// The value of a sign, 4 bits of exponent and 11 bits of fraction. This is not an IEEE half.
pub fn small_float(field: u16) -> f32 {
    // An f32 has 12 more bits of fraction, and a bias of 127 in place of 15.
    const EXTRA_FRACTION_BITS: u32 = 12;
    const EXTRA_BIAS: u32 = (127 - 15) << 23;

    let sign = u32::from(field >> 15);
    let magnitude = u32::from(field & 0x7FFF);
    if magnitude == 0 {
        return 0.0;
    }
    f32::from_bits(sign << 31 | ((magnitude << EXTRA_FRACTION_BITS) + EXTRA_BIAS))
}
