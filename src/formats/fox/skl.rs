//! The rest skeleton of a PES mesh. Clips are not made for it.

use binrw::BinRead;

use super::LONGEST_NAME;
use super::hash::str_code32;
use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

const RECORD_SIZE: u32 = 56;

#[derive(BinRead)]
struct Record {
    name: u32,
    #[br(pad_before = 4)]
    rows: [[f32; 4]; 3],
}

/// The hash of each bone's name, and its position in model space.
pub fn read(data: &[u8]) -> Result<Vec<(u32, [f32; 3])>> {
    let start = Reader::new(data, 0, "mesh skeleton");
    let mut reader = start;
    let [_, count, record_size]: [u32; 3] = reader.read()?;
    if record_size != RECORD_SIZE {
        return Err(start.invalid(format_args!(
            "its records take {record_size} bytes, not {RECORD_SIZE}"
        )));
    }
    let records: Vec<Record> = reader.list(limits::BONES.check(count)?, RECORD_SIZE as usize)?;
    let bones = records.into_iter().map(|record| {
        let position = record.rows.map(|row| row[3]);
        start.require_sane(&position)?;
        Ok((
            str_code32(&start.ahead(record.name, "bone name").text(LONGEST_NAME)?),
            position,
        ))
    });
    bones.collect()
}
