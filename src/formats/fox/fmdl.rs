//! The model: bones, mesh groups and skinned triangles. Materials and coarser levels of detail are not read.

mod geometry;

use binrw::BinRead;

use super::hash::str_code32;
use super::{LONGEST_NAME, StoredBone};
use crate::formats::reader::{Reader, terminated_text};
use crate::formats::{FormatError, Result, limits};

pub const MAGIC: &[u8] = b"FMDL";

/// The id, record size and name of a table.
#[derive(Clone, Copy)]
struct Table(u8, usize, &'static str);

const BONES: Table = Table(0, 48, "bone table");
const GROUPS: Table = Table(1, 8, "mesh group table");
const STRINGS: Table = Table(12, 8, "string table");
const NAME_HASHES: Table = Table(22, 8, "name table");
const VECTOR_BLOB: u32 = 0;

#[derive(BinRead)]
struct Header {
    #[br(pad_before = 8)]
    directory: u64,
    #[br(pad_before = 16)]
    table_count: u32,
    blob_count: u32,
    #[br(pad_after = 4)]
    table_area: u32,
    #[br(pad_after = 12)]
    blob_area: u32,
}

#[derive(BinRead)]
struct TableEntry {
    id: u8,
    count_high: u8,
    count_low: u16,
    offset: u32,
}

#[derive(BinRead)]
struct BoneRecord {
    name: u16,
    parent: i16,
    #[br(pad_before = 12, pad_after = 4)]
    local: [f32; 3],
    world: [f32; 3],
}

#[derive(BinRead)]
struct GroupRecord {
    name: u16,
    flags: u16,
    parent: i16,
    origin: i16,
}

#[derive(BinRead)]
struct StringRecord {
    blob: u16,
    length: u16,
    offset: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StoredGroup {
    pub hash: u32,
    pub name: Option<String>,
    /// By its own flag or an ancestor's.
    pub hidden: bool,
    /// Added to the group's vertices.
    pub origin: [f32; 3],
}

pub struct Fmdl<'a> {
    data: &'a [u8],
    header: Header,
    tables: Vec<TableEntry>,
    /// Id and offset. Stored sizes are sometimes wrong, so reads are bounded by the file instead.
    blobs: Vec<[u32; 2]>,
}

impl<'a> Fmdl<'a> {
    pub fn read(data: &'a [u8]) -> Result<Self> {
        let start = Reader::new(data, 0, "model header");
        let header: Header = { start }.read()?;
        if header.table_count > 64 || header.blob_count > 64 {
            return Err(start.invalid(format_args!(
                "it claims {} tables and {} blobs",
                header.table_count, header.blob_count
            )));
        }
        let mut directory = start.ahead(header.directory, "model directory");
        let tables = directory.list(header.table_count, 8)?;
        Ok(Self {
            data,
            tables,
            blobs: directory.list(header.blob_count, 12)?,
            header,
        })
    }

    pub fn bones(&self) -> Result<Vec<StoredBone>> {
        let (at, count) = self.locate(BONES);
        limits::BONES.check(count)?;
        let bones = self.table::<BoneRecord>(BONES)?.into_iter().map(|record| {
            at.require_sane(record.local.iter().chain(&record.world))?;
            let (hash, name) = self.name(record.name)?;
            Ok(StoredBone {
                hash,
                name,
                parent: record.parent.try_into().ok(),
                offset: record.local,
                position: record.world,
            })
        });
        bones.collect()
    }

    pub fn groups(&self) -> Result<Vec<StoredGroup>> {
        let mut groups: Vec<StoredGroup> = Vec::new();
        for record in self.table::<GroupRecord>(GROUPS)? {
            let (hash, name) = self.name(record.name)?;
            let parent = usize::try_from(record.parent)
                .ok()
                .and_then(|parent| groups.get(parent));
            let mut origin = [0f32; 3];
            if record.flags & 2 != 0 && record.origin >= 0 {
                let at = self
                    .blob(VECTOR_BLOB)?
                    .ahead(16 * i32::from(record.origin), "group origin");
                origin = { at }.read()?;
                at.require_sane(&origin)?;
            }
            groups.push(StoredGroup {
                hash,
                name,
                hidden: record.flags & 1 != 0 || parent.is_some_and(|parent| parent.hidden),
                origin,
            });
        }
        Ok(groups)
    }

    /// A missing table is an empty one.
    fn locate(&self, Table(id, _, what): Table) -> (Reader<'a>, usize) {
        let area = Reader::new(self.data, self.header.table_area as usize, what);
        match self.tables.iter().find(|entry| entry.id == id) {
            Some(entry) => (
                area.ahead(entry.offset, what),
                usize::from(entry.count_high) << 16 | usize::from(entry.count_low),
            ),
            None => (Reader::new(self.data, 0, what), 0),
        }
    }

    fn table<T: for<'b> BinRead<Args<'b> = ()>>(&self, table: Table) -> Result<Vec<T>> {
        let (mut reader, count) = self.locate(table);
        reader.list(count, table.1)
    }

    fn record<T: for<'b> BinRead<Args<'b> = ()>>(&self, table: Table, index: usize) -> Result<T> {
        match self.locate(table) {
            (start, count) if index < count => start.ahead(index * table.1, table.2).read(),
            (start, count) => {
                Err(start.invalid(format_args!("record {index} of {count} is asked for")))
            }
        }
    }

    fn blob(&self, id: u32) -> Result<Reader<'a>> {
        let entry = self.blobs.iter().find(|entry| entry[0] == id);
        let [_, offset] = entry.ok_or_else(|| {
            FormatError::invalid("model directory", 0x40, format_args!("it lacks blob {id}"))
        })?;
        Ok(Reader::new(self.data, self.header.blob_area as usize, "blob").ahead(*offset, "blob"))
    }

    /// Version 2.04 stores hashes and 2.03 text, but it is the table present that tells.
    fn name(&self, index: u16) -> Result<(u32, Option<String>)> {
        if self.locate(NAME_HASHES).1 > 0 {
            return Ok((self.record::<u64>(NAME_HASHES, index.into())? as u32, None));
        }
        let record: StringRecord = self.record(STRINGS, index.into())?;
        let mut at = self.blob(record.blob.into())?.ahead(record.offset, "name");
        let text = terminated_text(at.take(LONGEST_NAME.min(record.length.into()))?);
        Ok((str_code32(&text), Some(text)))
    }
}
