//! The ways in which a container stores a member, and how to undo each.

// This file reads untrusted bytes, so no index may be taken on trust.
#![warn(clippy::indexing_slicing)]

use std::io::{self, Read};

use flate2::read::DeflateDecoder;
use serde::{Deserialize, Serialize};

use super::error::ReadError;
use super::range_reader::RangeReader;
use crate::formats::fox::wesys;
use crate::formats::limits;

/// How a member's stored bytes differ from its content.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Packing {
    /// They do not, so any range can be read in place.
    Plain,
    Zip {
        is_deflated: bool,
        checksum: u32,
    },
    /// PES's wrapper, which covers a whole file.
    Wesys,
}

impl Packing {
    /// Returns the content of a member, which its container says is `length` bytes long.
    pub(super) fn unpack(&self, stored: RangeReader, length: u64) -> Result<Vec<u8>, ReadError> {
        match *self {
            Self::Plain => Ok(stored.read_all()?.into()),
            Self::Wesys => Ok(wesys::inflate(&stored.read_all()?)?),
            Self::Zip { checksum, .. } => {
                let length = limits::INFLATED_BYTES.check(length)?;
                // Asking for one byte more shows up a false length.
                let content = read_up_to(self.stream(stored)?, length as u64 + 1)?;
                if content.len() != length {
                    let cause = "it does not unpack to the size that it declares";
                    return Err(ReadError::explained(cause));
                }
                let mut sum = flate2::Crc::new();
                sum.update(&content);
                if sum.sum() != checksum {
                    return Err(ReadError::explained("it is damaged: its checksum is wrong"));
                }
                Ok(content)
            }
        }
    }

    /// Returns the content from its start, unpacked only as far as it is read where that can be.
    pub(super) fn stream(&self, stored: RangeReader) -> Result<Box<dyn Read>, ReadError> {
        Ok(match *self {
            Self::Zip { is_deflated, .. } if is_deflated => Box::new(DeflateDecoder::new(stored)),
            Self::Plain | Self::Zip { .. } => Box::new(stored),
            Self::Wesys => Box::new(io::Cursor::new(wesys::inflate(&stored.read_all()?)?)),
        })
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
