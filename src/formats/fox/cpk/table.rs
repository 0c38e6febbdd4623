//! CRI's general table of named columns. Inside one, everything is big-endian.

use binrw::BinRead;

use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

const TAG_SIZE: usize = 16;
const MAGIC: &[u8] = b"@UTF";
/// The offsets in a table's header count from here.
const AREA_BASE: usize = 8;
const LONGEST_TEXT: usize = 512;

// The high half of a column's flags says where its value is, and the low half its type.
const IN_COLUMN: u8 = 0x30;
const IN_EACH_ROW: u8 = 0x50;
const STRING: u8 = 10;

/// What stands before a table in the file, in little-endian.
#[derive(BinRead)]
struct Tag {
    #[br(pad_before = 8, try_map = |length: u64| limits::TEXT_BYTES.check(length))]
    length: usize,
}

#[derive(BinRead)]
#[br(big, magic = b"@UTF")]
struct Header {
    #[br(pad_before = 6)]
    rows_offset: u16,
    strings_offset: u32,
    #[br(pad_before = 8)]
    column_count: u16,
    row_size: u16,
    #[br(try_map = |count: u32| limits::ARCHIVE_ENTRIES.check(count))]
    row_count: usize,
}

#[derive(BinRead)]
#[br(big)]
struct ColumnHeader {
    flags: u8,
    name_offset: u32,
}

/// How to find one column's value in any row.
#[derive(Debug, Clone, Copy)]
pub struct Column {
    /// Where the value of the first row is in the table.
    offset: usize,
    /// How far apart the values are. It is 0 if all rows share one.
    stride: usize,
    size: usize,
    is_text: bool,
}

/// A table whose columns have been found.
pub struct Table {
    data: Vec<u8>,
    strings_offset: usize,
    pub row_count: usize,
    columns: Vec<(String, Column)>,
}

/// Reads how many bytes a table takes with its tag, from its first 16.
pub fn table_length(start: &[u8]) -> Result<u64> {
    let tag: Tag = Reader::new(start, 0, "table tag").read()?;
    Ok((TAG_SIZE + tag.length) as u64)
}

impl Table {
    /// Reads the table whose tag `data` starts with.
    pub fn read(data: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(data, 0, "table");
        let tag: Tag = reader.read()?;
        let mut data = reader.take(tag.length)?.to_vec();
        if !data.starts_with(MAGIC) {
            apply_mask(&mut data);
        }

        let mut reader = Reader::new(&data, 0, "table");
        let header: Header = reader.read()?;
        let strings_offset = AREA_BASE + header.strings_offset as usize;
        let mut offset_in_row = AREA_BASE + usize::from(header.rows_offset);
        let mut columns = Vec::new();
        for _ in 0..header.column_count {
            let stored: ColumnHeader = reader.read()?;
            let mut column = Column {
                offset: reader.offset,
                stride: 0,
                size: size_of_type(stored.flags & 0x0F),
                is_text: stored.flags & 0x0F == STRING,
            };
            match stored.flags & 0xF0 {
                IN_COLUMN => {
                    reader.take(column.size)?;
                }
                IN_EACH_ROW => {
                    column.offset = offset_in_row;
                    column.stride = header.row_size.into();
                    offset_in_row += column.size;
                }
                // The column has no value.
                _ => continue,
            }
            let name = text_at(&data, strings_offset + stored.name_offset as usize)?;
            columns.push((name, column));
        }
        // Rows take room, so a false count cannot ask for more of them than the table has bytes.
        limits::ARCHIVE_ENTRIES
            .at_most(data.len())
            .check(header.row_count)?;
        Ok(Self {
            data,
            strings_offset,
            row_count: header.row_count,
            columns,
        })
    }

    /// Finds a column by name, if it has values.
    pub fn column(&self, name: &str) -> Option<Column> {
        let (_, column) = self.columns.iter().find(|(own, _)| own == name)?;
        Some(*column)
    }

    pub fn number(&self, column: Column, row: usize) -> Result<u64> {
        let offset = column.offset + row * column.stride;
        let mut number = 0;
        for byte in Reader::new(&self.data, offset, "table row").take(column.size)? {
            number = number << 8 | u64::from(*byte);
        }
        Ok(number)
    }

    /// Reads a text. A column of another type gives an empty one.
    pub fn text(&self, column: Column, row: usize) -> Result<String> {
        if !column.is_text {
            return Ok(String::new());
        }
        text_at(
            &self.data,
            self.strings_offset + self.number(column, row)? as usize,
        )
    }
}

fn text_at(data: &[u8], offset: usize) -> Result<String> {
    Reader::new(data, offset, "table text").text(LONGEST_TEXT)
}

/// The types are unsigned and signed integers of rising size, two floats, a string and a blob.
fn size_of_type(kind: u8) -> usize {
    match kind {
        0 | 1 => 1,
        2 | 3 => 2,
        4 | 5 | 8 | STRING => 4,
        _ => 8,
    }
}

/// Masks or unmasks a table.
fn apply_mask(data: &mut [u8]) {
    let mut mask: u8 = 0x5F;
    for byte in data {
        *byte ^= mask;
        mask = mask.wrapping_mul(0x15);
    }
}
