//! PES's `DpFileList.bin`, which says which archives of the `download` folder count.

use binrw::binread;

use crate::formats::reader::Reader;
use crate::formats::{Result, fields};

const RECORD_SIZE: u64 = 48;

#[binread]
struct List {
    #[br(temp, pad_before = 4, pad_after = 8)]
    count: u32,
    #[br(count = count)]
    records: Vec<Record>,
}

#[binread]
struct Record {
    #[br(parse_with = fields::text, args(RECORD_SIZE))]
    file_name: String,
}

/// Reads the names of the archives. A later one overrides an earlier one.
pub fn read(data: &[u8]) -> Result<Vec<String>> {
    let list: List = Reader::new(data, 0, "list of downloads").read()?;
    let records = list.records.into_iter();
    Ok(records.map(|record| record.file_name).collect())
}
