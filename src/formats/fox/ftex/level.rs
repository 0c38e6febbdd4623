//! One size of a texture, and the chunks that it is stored in.

use std::io::Read;
use std::ops::Range;

use binrw::BinRead;
use flate2::bufread::ZlibDecoder;

use crate::formats::pixels::PixelFormat;
use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

const CHUNK_RECORD_SIZE: usize = 8;
/// The top bit of a chunk's offset is a flag, which tools set in different ways.
const CHUNK_OFFSET_BITS: u32 = 0x7FFF_FFFF;
/// Compression makes a tiny level larger, but not by more than this many bytes.
const MOST_OVERHEAD: usize = 1024;

/// One size of a texture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Level {
    pub width: usize,
    pub height: usize,
    pub format: PixelFormat,
    /// The number in the name of its `.ftexs`, or 0 if it is in the `.ftex` itself.
    pub stream: u8,
    pub(super) offset: u64,
    pub(super) stored_size: usize,
    pub(super) chunk_count: usize,
}

/// A piece of a level. It is compressed unless its two sizes are equal.
#[derive(BinRead)]
struct Chunk {
    stored_size: u16,
    size: u16,
    offset: u32,
}

impl Level {
    pub fn longest_side(&self) -> usize {
        self.width.max(self.height)
    }

    /// The part that `decode` needs of a stream that is `stream_length` bytes long.
    pub fn extent(&self, stream_length: u64) -> Range<u64> {
        let stored_size = match self.stored_size {
            0 => self.size(),
            stated => stated.min(2 * self.size() + MOST_OVERHEAD),
        };
        let length = stored_size + CHUNK_RECORD_SIZE * self.chunk_count;
        self.offset..stream_length.min(self.offset + length as u64)
    }

    /// Decodes the bytes of its extent into red, green, blue and alpha, with the top row first.
    pub fn decode(&self, stored: &[u8]) -> Result<Vec<[u8; 4]>> {
        limits::DECODED_SIDE.check(self.longest_side())?;
        let start = Reader::new(stored, 0, "texture level");
        let blocks = if self.chunk_count == 0 {
            self.read_whole(start, stored)?
        } else {
            self.join_chunks(start)?
        };
        Ok(self.format.decode(&blocks, self.width, self.height))
    }

    fn size(&self) -> usize {
        self.format.size_of(self.width, self.height)
    }

    fn read_whole(&self, mut start: Reader, stored: &[u8]) -> Result<Vec<u8>> {
        if self.stored_size == 0 || self.stored_size == self.size() {
            return Ok(start.take(self.size())?.to_vec());
        }
        let mut blocks = Vec::new();
        inflate(stored, self.size(), &mut blocks).map_err(|error| start.invalid(error))?;
        // PES leaves out the end of some levels.
        blocks.resize(self.size(), 0);
        Ok(blocks)
    }

    fn join_chunks(&self, start: Reader) -> Result<Vec<u8>> {
        let mut table = start;
        let chunks: Vec<Chunk> = table.list(self.chunk_count, CHUNK_RECORD_SIZE)?;
        let mut budget = limits::Limit::overlap(self.size() + MOST_OVERHEAD).budget();
        let mut blocks = Vec::new();
        for chunk in chunks {
            budget.spend(chunk.size.max(chunk.stored_size).into())?;
            let mut reader = start.ahead(chunk.offset & CHUNK_OFFSET_BITS, "texture chunk");
            let bytes = reader.take(chunk.stored_size)?;
            if chunk.stored_size == chunk.size {
                blocks.extend_from_slice(bytes);
            } else if let Err(error) = inflate(bytes, chunk.size.into(), &mut blocks) {
                return Err(reader.invalid(error));
            }
        }
        if blocks.len() != self.size() {
            return Err(start.invalid("its chunks do not add up to its size"));
        }
        Ok(blocks)
    }
}

/// Appends up to `size` bytes of a zlib stream to `blocks`.
fn inflate(stream: &[u8], size: usize, blocks: &mut Vec<u8>) -> std::io::Result<usize> {
    ZlibDecoder::new(stream)
        .take(size as u64)
        .read_to_end(blocks)
}
