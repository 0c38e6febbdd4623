//! The second layer of masking that some entries of a game archive have under the first.
//!
//! The key stands in the entry itself. The Phantom Pain and Ground Zeroes share the signature, and
//! differ in their arithmetic.

use binrw::BinRead;

use crate::formats::Result;
use crate::formats::reader::Reader;

const SHORT_SIGNATURE: u32 = 0xA0F8_EFE6;
const LONG_SIGNATURE: u32 = 0xE3F8_EFE6;
const SHORT_HEADER_SIZE: usize = 8;
const LONG_HEADER_SIZE: usize = 16;

/// Which game's arithmetic to use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cipher {
    PhantomPain,
    GroundZeroes,
}

#[derive(BinRead)]
struct Header {
    signature: u32,
    key: u32,
}

/// Whether data that starts with `head` has this layer.
pub fn recognises(head: &[u8]) -> bool {
    let signatures = [SHORT_SIGNATURE, LONG_SIGNATURE].map(u32::to_le_bytes);
    signatures
        .iter()
        .any(|signature| head.starts_with(signature))
}

impl Cipher {
    /// Returns what lies under the layer, without its header.
    pub fn remove(self, data: &[u8]) -> Result<Vec<u8>> {
        let mut reader = Reader::new(data, 0, "masked entry");
        let header: Header = reader.peek()?;
        reader.take(match header.signature {
            LONG_SIGNATURE => LONG_HEADER_SIZE,
            _ => SHORT_HEADER_SIZE,
        })?;
        let mut content = reader.take(data.len() - reader.offset)?.to_vec();

        let (salt, mask_factor, key_factor): (u32, u32, u32) = match self {
            Self::PhantomPain => (25_974, 48_828_125, 278),
            Self::GroundZeroes => (0xCDEC, 69_069, 207_207),
        };
        let step = header.key.wrapping_mul(key_factor);
        let mut mask = header.key | (header.key ^ salt) << 16;
        // Up to three bytes at the end are left as they are.
        let (words, _) = content.as_chunks_mut::<4>();
        for word in words {
            *word = (u32::from_le_bytes(*word) ^ mask).to_le_bytes();
            mask = mask.wrapping_mul(mask_factor).wrapping_add(step);
        }
        Ok(content)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::bytes;

    #[test]
    fn zeros_come_out_as_the_mask_and_a_short_end_stays() {
        let data = [bytes(&[SHORT_SIGNATURE, 0x1F2E_3D4C, 0, 0]), vec![7]].concat();
        assert!(recognises(&data));
        assert_eq!(
            Cipher::GroundZeroes.remove(&data).unwrap(),
            [0x4C, 0x3D, 0xAE, 0xFF, 0x70, 0xC7, 0x3F, 0x80, 7]
        );
        assert!(Cipher::PhantomPain.remove(&data[..6]).is_err());
    }
}
