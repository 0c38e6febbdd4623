//! Finds things in a model, which is a directory, then tables of records, then blobs of raw bytes.

use std::io::SeekFrom;

use binrw::{BinRead, binread};

use crate::formats::reader::{Plain, Reader};
use crate::formats::{Damage, FormatError, Result, fields};

pub const MAGIC: &[u8] = b"FMDL";
/// The header has a mask of 64 bits for the tables, and another for the blobs.
const MOST_ENTRIES: u32 = 64;
const VECTOR_BLOB: u32 = 0;
const VECTOR_SIZE: usize = 16;

/// A record of one of the tables. Its declaration may stop short of its size.
pub trait Record: Plain {
    /// The number of its table in the directory.
    const TABLE_ID: u8;
    /// How many bytes apart the records are.
    const SIZE: usize;
    /// The name of its table in error messages.
    const TABLE_NAME: &'static str;
}

/// The start of the file, with the entries that it points at.
#[binread]
#[br(magic = b"FMDL")]
struct Header {
    #[br(pad_before = 4)]
    entries_offset: u64,
    #[br(temp, pad_before = 16, try_map = |count| fields::at_most(MOST_ENTRIES, "tables", count))]
    table_count: u32,
    #[br(temp, try_map = |count| fields::at_most(MOST_ENTRIES, "blobs", count))]
    blob_count: u32,
    #[br(pad_after = 4)]
    table_area: u32,
    blob_area: u32,
    #[br(seek_before = SeekFrom::Start(entries_offset), count = table_count)]
    tables: Vec<TableEntry>,
    #[br(count = blob_count)]
    blobs: Vec<BlobEntry>,
}

/// Where a table is, counted from the start of the table area.
#[derive(BinRead)]
struct TableEntry {
    id: u8,
    count_high: u8,
    count_low: u16,
    offset: u32,
}

/// Where a blob is, counted from the start of the blob area. Its stored size is sometimes wrong, so
/// reads are bounded by the file instead.
#[derive(BinRead)]
struct BlobEntry {
    id: u32,
    #[br(pad_after = 4)]
    offset: u32,
}

/// The bytes of a model, and where its tables and blobs are. A missing table is an empty one.
pub struct Directory<'a> {
    data: &'a [u8],
    header: Header,
}

impl<'a> Directory<'a> {
    /// Reads the header and the entries, and nothing that they point at.
    pub fn read(data: &'a [u8]) -> Result<Self> {
        let header = Reader::new(data, 0, "model header").read()?;
        Ok(Self { data, header })
    }

    pub fn data_length(&self) -> usize {
        self.data.len()
    }

    /// How many records the table of `T` claims to have.
    pub fn count<T: Record>(&self) -> usize {
        match self.entry::<T>() {
            Some(entry) => usize::from(entry.count_high) << 16 | usize::from(entry.count_low),
            None => 0,
        }
    }

    /// Reads the whole table of `T`.
    pub fn table<T: Record>(&self) -> Result<Vec<T>> {
        self.table_start::<T>().list(self.count::<T>(), T::SIZE)
    }

    /// Reads one record of the table of `T`.
    pub fn record<T: Record>(&self, index: usize) -> Result<T> {
        let start = self.table_start::<T>();
        let count = self.count::<T>();
        if index >= count {
            return Err(start.damaged(Damage::BadIndex {
                item: "record",
                index,
                count,
            }));
        }
        start.ahead(index * T::SIZE, T::TABLE_NAME).read()
    }

    /// A reader at the start of a blob.
    pub fn blob(&self, id: u32) -> Result<Reader<'a>> {
        let Some(entry) = self.header.blobs.iter().find(|entry| entry.id == id) else {
            return Err(FormatError::invalid(
                "model directory",
                self.header.entries_offset as usize,
                format_args!("it lacks blob {id}"),
            ));
        };
        let area = Reader::new(self.data, self.header.blob_area as usize, "blob");
        Ok(area.ahead(entry.offset, "blob"))
    }

    /// Reads the first numbers of a vector in the blob of vectors. `what` names it in errors.
    pub fn vector<const COUNT: usize>(
        &self,
        index: usize,
        what: &'static str,
    ) -> Result<[f32; COUNT]> {
        let start = self.blob(VECTOR_BLOB)?.ahead(VECTOR_SIZE * index, what);
        let numbers: [f32; COUNT] = start.peek()?;
        start.require_sane(&numbers)?;
        Ok(numbers)
    }

    fn entry<T: Record>(&self) -> Option<&TableEntry> {
        let mut entries = self.header.tables.iter();
        entries.find(|entry| entry.id == T::TABLE_ID)
    }

    fn table_start<T: Record>(&self) -> Reader<'a> {
        let offset = match self.entry::<T>() {
            Some(entry) => self.header.table_area as usize + entry.offset as usize,
            None => 0,
        };
        Reader::new(self.data, offset, T::TABLE_NAME)
    }
}
