//! The game archive of Ground Zeroes (`.g0s`): masked data, then a plain table, then a footer.

use std::ops::Range;

use binrw::BinRead;

use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

pub const FOOTER_SIZE: u64 = 20;
const RECORD_SIZE: usize = 16;
/// Offsets are stored in units of this many bytes.
const BLOCK_SIZE: u64 = 16;
const MASK_FACTOR: u32 = 6_339_797;

/// The end of the archive, which is all that tells it from other files.
#[derive(Debug, Clone, Copy, BinRead)]
pub struct Footer {
    #[br(try_map = |count: u32| limits::ARCHIVE_ENTRIES.check(count))]
    entry_count: usize,
    #[br(magic = 0x7161_0000u32)]
    table_block: u32,
}

/// A row of the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, BinRead)]
pub struct Record {
    pub key: u64,
    block: u32,
    size: u32,
}

impl Footer {
    /// Reads the footer from its own bytes.
    pub fn read(data: &[u8]) -> Result<Self> {
        Reader::new(data, 0, "archive footer").read()
    }

    /// Where the table is in the file.
    pub fn table(&self) -> Range<u64> {
        let start = u64::from(self.table_block) * BLOCK_SIZE;
        start..start + (self.entry_count * RECORD_SIZE) as u64
    }

    /// Reads the table from its own bytes.
    pub fn read_table(&self, table: &[u8]) -> Result<Vec<Record>> {
        Reader::new(table, 0, "archive table").list(self.entry_count, RECORD_SIZE)
    }
}

impl Record {
    /// Where the entry's data is in the file.
    pub fn extent(&self) -> Range<u64> {
        let start = u64::from(self.block) * BLOCK_SIZE;
        start..start + u64::from(self.size)
    }
}

/// Masks or unmasks `bytes`, which lie at `position` in the archive.
pub fn apply_mask(bytes: &mut [u8], position: u64) {
    let mut product = (position as u32).wrapping_mul(MASK_FACTOR);
    for byte in bytes {
        *byte ^= (product >> 16) as u8;
        product = product.wrapping_add(MASK_FACTOR);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mask_depends_only_on_the_position() {
        let mask_at = |position: u64| {
            let mut bytes = [0; 8];
            apply_mask(&mut bytes, position);
            u64::from_be_bytes(bytes)
        };
        assert_eq!(mask_at(0), 0x0060_C122_82E3_44A5);
        assert_eq!(mask_at(0x1234_5670), 0x0666_C728_89E9_4AAB);
    }
}
