//! The zlib wrapper that PES may put round any file.

use std::io::Read;

use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

pub fn recognises(head: &[u8]) -> bool {
    head.get(3..8) == Some(b"WESYS")
}

pub fn inflate(data: &[u8]) -> Result<Vec<u8>> {
    let mut reader = Reader::new(data, 8, "WESYS wrapper");
    let [packed, plain]: [u32; 2] = reader.read()?;
    let size = limits::INFLATED_BYTES.check(plain)?;
    let stream = { reader }.take(packed)?;
    let mut inflated = Vec::new();
    let decoder = flate2::bufread::ZlibDecoder::new(stream);
    decoder
        .take(u64::from(plain) + 1)
        .read_to_end(&mut inflated)
        .map_err(|error| reader.invalid(error))?;
    if inflated.len() != size {
        return Err(reader.invalid(format_args!(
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
