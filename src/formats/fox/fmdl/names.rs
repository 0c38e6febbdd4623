//! The names in a model, which are text in version 2.03 and hashes in 2.04.

use binrw::BinRead;

use super::directory::{Directory, Record};
use crate::formats::Result;
use crate::formats::fields::{LONGEST_NAME, terminated_text};
use crate::formats::fox::hash::str_code32;

const LONGEST_PATH: usize = 512;

/// Where the text of a name is, in version 2.03.
#[derive(BinRead)]
struct StringRecord {
    blob: u16,
    length: u16,
    offset: u32,
}

impl Record for StringRecord {
    const TABLE_ID: u8 = 12;
    const SIZE: usize = 8;
    const TABLE_NAME: &'static str = "string table";
}

/// The hash of a name, in version 2.04.
#[derive(BinRead)]
struct HashRecord {
    hash: u64,
}

impl Record for HashRecord {
    const TABLE_ID: u8 = 22;
    const SIZE: usize = 8;
    const TABLE_NAME: &'static str = "name table";
}

/// A name, from whichever table has it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Name {
    pub hash: u32,
    pub text: Option<String>,
}

/// Looks a name up. It goes by which table is present, and not by the version.
pub fn name(directory: &Directory, index: u16) -> Result<Name> {
    if directory.count::<HashRecord>() > 0 {
        let record: HashRecord = directory.record(index.into())?;
        return Ok(Name {
            hash: record.hash as u32,
            text: None,
        });
    }
    let text = text(directory, index, LONGEST_NAME)?;
    Ok(Name {
        hash: str_code32(&text),
        text: Some(text),
    })
}

/// Looks up a name that is a path, in a model whose names are text.
pub fn path(directory: &Directory, index: u16) -> Result<String> {
    text(directory, index, LONGEST_PATH)
}

fn text(directory: &Directory, index: u16, longest: usize) -> Result<String> {
    let record: StringRecord = directory.record(index.into())?;
    let blob = directory.blob(record.blob.into())?;
    let length = longest.min(record.length.into());
    let bytes = blob.ahead(record.offset, "name").take(length)?;
    Ok(terminated_text(bytes))
}
