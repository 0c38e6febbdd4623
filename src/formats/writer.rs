//! Writes binrw declarations to memory.

use std::io::Cursor;

use binrw::BinWrite;

/// The little-endian bytes of `record`, whose declaration must not assert anything on writing.
pub fn to_bytes<T: for<'a> BinWrite<Args<'a> = ()>>(record: &T) -> Vec<u8> {
    let mut cursor = Cursor::new(Vec::new());
    let written = record.write_le(&mut cursor);
    debug_assert!(written.is_ok(), "writing to memory cannot fail");
    cursor.into_inner()
}

/// Adds zeros to `bytes` up to a multiple of `multiple`.
pub fn pad(bytes: &mut Vec<u8>, multiple: usize) {
    bytes.resize(bytes.len().next_multiple_of(multiple), 0);
}
