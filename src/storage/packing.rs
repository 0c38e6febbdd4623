//! The ways in which a container stores a member, and how to undo each.

// This file reads untrusted bytes, so no index may be taken on trust.
#![warn(clippy::indexing_slicing)]

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::{DeflateDecoder, ZlibDecoder};
use serde::{Deserialize, Serialize};

use super::error::ReadError;
use super::range_reader::{Mask, RangeReader};
use crate::formats::fox::cipher::{self, Cipher};
use crate::formats::fox::cpk::crilayla;
use crate::formats::fox::qar::DataMask;
use crate::formats::fox::wesys;
use crate::formats::limits;

/// How many stored bytes are fetched at a time when a whole member is unpacked.
const LARGE_BUFFER: usize = 128 << 10;

/// How a member's stored bytes differ from its content.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Packing {
    /// They do not.
    Plain,
    Zip {
        is_deflated: bool,
        checksum: u32,
    },
    /// PES's wrapper, which covers a whole file.
    Wesys,
    /// An entry of a `.dat`: masked, and under that perhaps ciphered and then compressed.
    Qar {
        mask: DataMask,
        is_compressed: bool,
    },
    /// An entry of a `.g0s`: masked by its `position` in the archive, and perhaps ciphered.
    GroundZeroes {
        position: u64,
    },
    /// A compressed entry of a `.cpk`.
    Crilayla,
}

impl Packing {
    /// Tells whether the content can only be had by unpacking it from its start.
    pub(super) fn is_sequential(&self) -> bool {
        match self {
            Self::Plain | Self::GroundZeroes { .. } => false,
            Self::Qar { is_compressed, .. } => *is_compressed,
            Self::Zip { .. } | Self::Wesys | Self::Crilayla => true,
        }
    }

    /// Opens a member that is not sequential, so that any range of it can be read where it lies.
    pub(super) fn open_in_place(&self, stored: RangeReader) -> Result<RangeReader, ReadError> {
        let unmasked = self.unmasked(stored);
        // Only small files are ciphered, so such a one is read whole.
        if let Some(cipher) = self.cipher()
            && cipher::recognises(&unmasked.read_start(4)?)
        {
            let content = cipher.remove(&unmasked.read_all()?)?;
            return Ok(RangeReader::of_bytes(content.into()));
        }
        Ok(unmasked)
    }

    /// Returns the content of a member, which its container says is `length` bytes long.
    pub(super) fn unpack(&self, stored: RangeReader, length: u64) -> Result<Vec<u8>, ReadError> {
        let length = limits::INFLATED_BYTES.check(length)?;
        // Asking for one byte more shows up a false length, and reaches a stream's checksum.
        let content = read_up_to(self.stream(stored, LARGE_BUFFER)?, length as u64 + 1)?;
        // A `.dat` gives only a bound on the length.
        let may_be_shorter = matches!(self, Self::Qar { .. });
        if content.len() > length || (content.len() < length && !may_be_shorter) {
            let cause = "it does not unpack to the size that it declares";
            return Err(ReadError::explained(cause));
        }
        if let Self::Zip { checksum, .. } = *self {
            let mut sum = flate2::Crc::new();
            sum.update(&content);
            if sum.sum() != checksum {
                return Err(ReadError::explained("it is damaged: its checksum is wrong"));
            }
        }
        Ok(content)
    }

    /// Returns the content from its start, unpacked only as far as it is read where that can be.
    ///
    /// The stored bytes are fetched `buffer_size` at a time.
    pub(super) fn stream(
        &self,
        stored: RangeReader,
        buffer_size: usize,
    ) -> Result<Box<dyn Read>, ReadError> {
        let unmasked = self.unmasked(stored);
        let mut buffered: Box<dyn BufRead> =
            Box::new(BufReader::with_capacity(buffer_size, unmasked.clone()));
        if let Some(cipher) = self.cipher()
            && cipher::recognises(buffered.fill_buf()?)
        {
            buffered = Box::new(Cursor::new(cipher.remove(&unmasked.read_all()?)?));
        }
        Ok(match *self {
            Self::Zip { is_deflated, .. } if is_deflated => Box::new(DeflateDecoder::new(buffered)),
            Self::Qar { is_compressed, .. } if is_compressed => {
                Box::new(ZlibDecoder::new(buffered))
            }
            Self::Wesys => Box::new(Cursor::new(wesys::inflate(&unmasked.read_all()?)?)),
            Self::Crilayla => Box::new(Cursor::new(crilayla::decompress(&unmasked.read_all()?)?)),
            Self::Plain | Self::Zip { .. } | Self::Qar { .. } | Self::GroundZeroes { .. } => {
                buffered
            }
        })
    }

    fn unmasked(&self, stored: RangeReader) -> RangeReader {
        match *self {
            Self::Qar { mask, .. } => stored.with_mask(Mask::Qar(mask), 0),
            Self::GroundZeroes { position } => stored.with_mask(Mask::GroundZeroes, position),
            _ => stored,
        }
    }

    /// Returns the cipher that the member may be under.
    fn cipher(&self) -> Option<Cipher> {
        match self {
            Self::Qar { .. } => Some(Cipher::PhantomPain),
            Self::GroundZeroes { .. } => Some(Cipher::GroundZeroes),
            _ => None,
        }
    }
}

/// Reads `count` bytes, or fewer if the stream ends first.
pub(super) fn read_up_to(stream: impl Read, count: u64) -> io::Result<Vec<u8>> {
    /// A length from a file is not trusted with more memory than this before its bytes arrive.
    const LARGEST_RESERVE: u64 = 16 << 20;
    let mut bytes = Vec::with_capacity(count.min(LARGEST_RESERVE) as usize);
    stream.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}
