//! The zlib wrapper that PES may put round any file.

use std::io::Read;

use binrw::BinRead;
use flate2::bufread::ZlibDecoder;

use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

/// The bytes before the magic vary.
const HEADER_OFFSET: usize = 3;
const MAGIC: &[u8] = b"WESYS";

/// What comes before the zlib stream.
#[derive(BinRead)]
#[br(magic = b"WESYS")]
struct Header {
    packed_size: u32,
    #[br(try_map = |size: u32| limits::INFLATED_BYTES.check(size))]
    plain_size: usize,
}

/// Whether a file that starts with `head` is wrapped.
pub fn recognises(head: &[u8]) -> bool {
    head.get(HEADER_OFFSET..HEADER_OFFSET + MAGIC.len()) == Some(MAGIC)
}

/// Reads the size that the wrapper declares for the file inside.
pub fn inflated_length(head: &[u8]) -> Result<usize> {
    let header: Header = Reader::new(head, HEADER_OFFSET, "WESYS wrapper").read()?;
    Ok(header.plain_size)
}

/// Unpacks the file inside, which must have exactly the size that the wrapper declares.
pub fn inflate(data: &[u8]) -> Result<Vec<u8>> {
    let mut reader = Reader::new(data, HEADER_OFFSET, "WESYS wrapper");
    let header: Header = reader.read()?;
    let stream_start = reader;
    let stream = reader.take(header.packed_size)?;

    // One byte more than is declared shows that there is more, without unpacking it all.
    let size = header.plain_size;
    let mut decoder = ZlibDecoder::new(stream).take(size as u64 + 1);
    let mut inflated = Vec::new();
    if let Err(error) = decoder.read_to_end(&mut inflated) {
        return Err(stream_start.invalid(error));
    }
    if inflated.len() != size {
        return Err(stream_start.invalid(format_args!(
            "it does not unpack to the {size} bytes that it declares"
        )));
    }
    Ok(inflated)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::fox::wesys;
    use crate::formats::FormatError;

    #[test]
    fn inflates_no_more_than_is_declared() {
        let mut data = wesys(&[7; 5000]);
        assert_eq!(inflate(&data).unwrap(), [7; 5000]);
        data[12..16].copy_from_slice(&10u32.to_le_bytes());
        assert!(matches!(inflate(&data), Err(FormatError::Invalid { .. })));
        data[12..16].fill(0xFF);
        assert!(matches!(inflate(&data), Err(FormatError::OverLimit { .. })));
    }
}
