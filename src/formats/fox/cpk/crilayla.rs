//! CRI's compression. It works from the end of a file to its start, and leaves the first 256 bytes
//! plain, after the stream.

use binrw::BinRead;

use crate::formats::reader::Reader;
use crate::formats::{FormatError, Result, limits};

pub const MAGIC: &[u8] = b"CRILAYLA";
const PLAIN_START_SIZE: usize = 256;
const SHORTEST_COPY: usize = 3;
const DISTANCE_BITS: u32 = 13;
/// A copy's length is a sum of fields of these sizes, and then of the last size over and over.
const LENGTH_FIELD_BITS: [u32; 4] = [2, 3, 5, 8];

#[derive(BinRead)]
#[br(magic = b"CRILAYLA")]
struct Header {
    /// How many bytes the stream gives.
    #[br(try_map = |length: u32| limits::INFLATED_BYTES.check(length))]
    length: usize,
    stream_size: u32,
}

pub fn decompress(data: &[u8]) -> Result<Vec<u8>> {
    let mut reader = Reader::new(data, 0, "compressed file");
    let header: Header = reader.read()?;
    let mut bits = Bits {
        remaining: reader.take(header.stream_size)?,
        buffer: 0,
        count: 0,
    };
    let plain_start = reader.take(PLAIN_START_SIZE)?;

    // The file is built backwards, and turned round at the end.
    let mut output = Vec::new();
    while output.len() < header.length {
        if bits.read(1)? == 0 {
            output.push(bits.read(8)? as u8);
            continue;
        }
        let distance = bits.read(DISTANCE_BITS)? + SHORTEST_COPY;
        let length = bits.read_copy_length()?.min(header.length - output.len());
        for _ in 0..length {
            let position = output.len().checked_sub(distance);
            match position.and_then(|position| output.get(position)) {
                Some(&byte) => output.push(byte),
                None => return Err(damaged("it copies from before its own start")),
            }
        }
    }
    output.extend(plain_start.iter().rev());
    output.reverse();
    Ok(output)
}

fn damaged(detail: &str) -> FormatError {
    FormatError::invalid("compressed file", 0, detail)
}

/// Reads a stream from its last byte to its first, and each byte from its top bit down.
struct Bits<'a> {
    remaining: &'a [u8],
    buffer: usize,
    /// How many of the buffer's low bits are unread.
    count: u32,
}

impl Bits<'_> {
    fn read(&mut self, count: u32) -> Result<usize> {
        while self.count < count {
            let Some((last, rest)) = self.remaining.split_last() else {
                return Err(damaged("it ends too soon"));
            };
            self.remaining = rest;
            self.buffer = self.buffer << 8 | usize::from(*last);
            self.count += 8;
        }
        self.count -= count;
        Ok(self.buffer >> self.count & ((1 << count) - 1))
    }

    /// A field that is all ones means that another follows.
    fn read_copy_length(&mut self) -> Result<usize> {
        let [.., last_size] = LENGTH_FIELD_BITS;
        let mut length = SHORTEST_COPY;
        for size in LENGTH_FIELD_BITS
            .into_iter()
            .chain(std::iter::repeat(last_size))
        {
            let field = self.read(size)?;
            length += field;
            if field != (1 << size) - 1 {
                break;
            }
        }
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::bytes;

    /// Makes a file from its stream, written as text in the order in which the bits are read.
    fn compressed(length: u32, bits: &str) -> Vec<u8> {
        let bits = format!("{:0<64}", bits.replace(' ', ""));
        let stream = u64::from_str_radix(&bits, 2).unwrap().to_le_bytes();
        [MAGIC, &bytes(&[length, 8]), &stream, &[9; PLAIN_START_SIZE]].concat()
    }

    #[test]
    fn literals_and_an_overlapping_copy_come_out_backwards() {
        let literals = "0 00000001  0 00000010  0 00000011";
        let copy_seven_from_three_back = "1 0000000000000 11 001";
        let data = compressed(10, &format!("{literals} {copy_seven_from_three_back}"));
        let file = decompress(&data).unwrap();
        assert_eq!(file[..PLAIN_START_SIZE], [9; PLAIN_START_SIZE]);
        assert_eq!(file[PLAIN_START_SIZE..], [1, 3, 2, 1, 3, 2, 1, 3, 2, 1]);
    }

    #[test]
    fn a_copy_from_nowhere_and_a_false_length_are_refused() {
        let error = decompress(&compressed(3, "1")).unwrap_err();
        assert!(error.to_string().contains("before its own start"));
        let error = decompress(&compressed(1 << 20, "0")).unwrap_err();
        assert!(error.to_string().contains("ends too soon"));
    }
}
