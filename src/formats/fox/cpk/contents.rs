//! The archive's own table, and the table of contents that it points at.

use std::ops::Range;

use super::table::{Column, Table};
use crate::formats::limits::CONTAINER_PATHS;
use crate::formats::{FormatError, Result};

pub const MAGIC: &[u8] = b"CPK ";
/// The offsets of files count from here, whatever the archive says of where its content is.
const OFFSET_BASE: u64 = 0x800;

/// A file in the archive.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// Its path in the game. The text is untrusted.
    pub path: String,
    /// Where its stored bytes are. This is not yet checked against the archive's length.
    pub stored: Range<u64>,
    /// Its length when unpacked. If that differs from what is stored, it is compressed.
    pub length: u64,
}

/// Reads where the table of contents is, from the table that the archive starts with.
pub fn read_contents_offset(first_table: &[u8]) -> Result<u64> {
    let table = Table::read(first_table)?;
    if let Some(column) = table.column("TocOffset") {
        let offset = table.number(column, 0)?;
        if offset != 0 {
            return Ok(offset);
        }
    }
    let cause = "this CRI archive stores no file names, so nothing in it can be found";
    Err(FormatError::Unsupported(cause.into()))
}

/// Reads the table of contents from its own bytes.
pub fn read_contents(data: &[u8]) -> Result<Vec<Entry>> {
    let table = Table::read(data)?;
    let folder_column = table.column("DirName");
    let name_column = required(&table, "FileName")?;
    let offset_column = required(&table, "FileOffset")?;
    let size_column = required(&table, "FileSize")?;
    let length_column = table.column("ExtractSize").unwrap_or(size_column);

    // Rows share their texts, so a small table could otherwise spell out gigabytes of paths.
    let mut budget = CONTAINER_PATHS.budget();
    let mut entries = Vec::new();
    for row in 0..table.row_count {
        let mut path = match folder_column {
            Some(column) => table.text(column, row)?,
            None => String::new(),
        };
        if !path.is_empty() {
            path.push('/');
        }
        path += &table.text(name_column, row)?;
        budget.spend(path.len())?;
        let start = OFFSET_BASE.saturating_add(table.number(offset_column, row)?);
        entries.push(Entry {
            path,
            stored: start..start.saturating_add(table.number(size_column, row)?),
            length: table.number(length_column, row)?,
        });
    }
    Ok(entries)
}

fn required(table: &Table, name: &str) -> Result<Column> {
    let missing = || FormatError::invalid("table of contents", 0, format!("it lacks {name}"));
    table.column(name).ok_or_else(missing)
}
