//! Kinds of field that the binrw declarations of several formats share.
//!
//! binrw's `count` grows a list as its items arrive, so a false count cannot allocate more than the
//! bytes hold. The exception is `Vec<u8>`, which it reserves in full first: use [`bytes`] for that.

use std::io::{ErrorKind, Read};

use binrw::BinResult;

use super::error::Damage;
use super::limits::is_sane;

/// Names are short. The bound keeps a missing terminator from copying the file once per name.
pub const LONGEST_NAME: usize = 128;

/// Gives the offset at which the next field starts, for the offsets that count from there.
#[binrw::parser(reader)]
pub fn position() -> BinResult<u64> {
    Ok(reader.stream_position()?)
}

/// Reads `length` bytes, and allocates only for those that are there.
#[binrw::parser(reader)]
pub fn bytes(length: u64) -> BinResult<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(length).read_to_end(&mut bytes)?;
    if (bytes.len() as u64) < length {
        return Err(end_of_data());
    }
    Ok(bytes)
}

/// Reads a field of `length` bytes, and keeps the text before its first zero byte.
#[binrw::parser(reader, endian)]
pub fn text(length: u64) -> BinResult<String> {
    let field = bytes(reader, endian, (length,))?;
    Ok(terminated_text(&field))
}

/// Reads a name that ends at a zero byte. It may read on past that byte, so it is only for names
/// that an offset points at.
#[binrw::parser(reader)]
pub fn name() -> BinResult<String> {
    let mut field = Vec::with_capacity(LONGEST_NAME);
    reader.take(LONGEST_NAME as u64).read_to_end(&mut field)?;
    if field.is_empty() {
        return Err(end_of_data());
    }
    Ok(terminated_text(&field))
}

fn end_of_data() -> binrw::Error {
    binrw::Error::Io(ErrorKind::UnexpectedEof.into())
}

/// The text before the first zero byte of `field`. Bytes that are not UTF-8 are replaced.
pub fn terminated_text(field: &[u8]) -> String {
    let text = field.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(text).into_owned()
}

/// Where a signed offset that counts from `start` leads. An offset of 0 leads nowhere.
///
/// One that leads to before the data gives `usize::MAX`, where every read fails.
pub fn link(start: u64, distance: i32) -> Option<usize> {
    if distance == 0 {
        return None;
    }
    let target = (start as usize).checked_add_signed(distance as isize);
    Some(target.unwrap_or(usize::MAX))
}

/// Passes `numbers` on if each is finite and of a usable size. It is made for `try_map`.
pub fn sane<T: AsRef<[f32]>>(numbers: T) -> Result<T, Damage> {
    for &number in numbers.as_ref() {
        if !is_sane(number) {
            return Err(Damage::BadNumber(number));
        }
    }
    Ok(numbers)
}

/// Passes `count` on if a list of `items` may be that long. It is made for `try_map`.
pub fn at_most(most: u32, items: &'static str, count: u32) -> Result<u32, Damage> {
    if count > most {
        return Err(Damage::BadCount { items, count, most });
    }
    Ok(count)
}

/// Reads an index for which any negative number means "none". It is made for `map`.
pub fn optional_index<T: TryInto<usize>>(index: T) -> Option<usize> {
    index.try_into().ok()
}
