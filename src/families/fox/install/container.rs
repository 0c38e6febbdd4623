//! One way to read the table of any of the three kinds of container.

use std::collections::HashMap;
use std::sync::OnceLock;

use crate::formats::fox::cpk::{self, crilayla};
use crate::formats::fox::file_key::{FileKeys, comparable};
use crate::formats::fox::g0s;
use crate::formats::fox::qar::{self, EntryHeader, Section};
use crate::storage::{Member, Packing, RangeReader, ReadError, digest};

/// A `.dat`'s table is checked against the headers of this many entries.
const PROBED_ENTRIES: usize = 8;

/// A container's table. The methods that take a `file` want the container's own.
#[derive(Debug)]
pub struct Container {
    rows: Rows,
    /// A number that changes with the table.
    pub digest: u64,
    /// The positions of the rows, by the bits of a key that every table has. It is built when the
    /// first file is looked up.
    by_key: OnceLock<HashMap<u64, Vec<usize>>>,
}

#[derive(Debug)]
enum Rows {
    Qar(qar::Header, Vec<Section>),
    GroundZeroes(Vec<g0s::Record>),
    Cpk(Vec<cpk::Entry>),
}

/// One file in a container.
#[derive(Debug, Clone)]
pub struct Entry {
    /// A number that is equal for entries that override each other.
    pub key: u64,
    /// Where the file is. If the container stores no names, its path is its key and extension.
    pub member: Member,
}

/// Returns the key of the entry at `path` in a `.cpk`, where letter case does not count.
pub fn key_of_path(path: &str) -> u64 {
    comparable(digest(path.to_ascii_lowercase()))
}

impl Container {
    pub fn read(file: &RangeReader, extension: &str) -> Result<Self, ReadError> {
        let start = file.read_start(qar::HEADER_SIZE)?;
        if start.starts_with(cpk::MAGIC) {
            Self::read_cpk(file)
        } else if extension == "g0s" && !start.starts_with(qar::MAGIC) {
            Self::read_ground_zeroes(file)
        } else {
            Self::read_qar(file, qar::Header::read(&start)?)
        }
    }

    fn new(rows: Rows, table: &[u8]) -> Self {
        Self {
            rows,
            digest: digest(table),
            by_key: OnceLock::new(),
        }
    }

    fn read_qar(file: &RangeReader, header: qar::Header) -> Result<Self, ReadError> {
        let table = file.read_range(qar::HEADER_SIZE..header.table_end(), "archive table")?;
        let mut sections = header.read_table(&table)?;
        // Every known packer copies part of each key into the table, which saves reading tens of
        // thousands of scattered headers. If this one did not, there is no way round that.
        let true_key = |section: &Section| {
            let key = read_entry_header(file, section).ok()?.key;
            // A header that names no known type of file, where the table does, is junk.
            let has_known_type = |key: u64| FileKeys::PhantomPain.extension_of(key).is_some();
            if has_known_type(section.partial_key) && !has_known_type(key) {
                return None;
            }
            Some(key & Section::KNOWN_BITS)
        };
        let mut agreeing = 0;
        let mut disagreeing = 0;
        for section in sections.iter().step_by(sections.len() / PROBED_ENTRIES + 1) {
            match true_key(section) {
                Some(key) if key == section.partial_key => agreeing += 1,
                Some(_) => disagreeing += 1,
                None => {}
            }
        }
        // A few headers that disagree are damage, which is reported when they are listed.
        if disagreeing > agreeing {
            for section in &mut sections {
                section.partial_key = true_key(section).unwrap_or(section.partial_key);
            }
        }
        Ok(Self::new(Rows::Qar(header, sections), &table))
    }

    fn read_ground_zeroes(file: &RangeReader) -> Result<Self, ReadError> {
        let footer_start = file.length().saturating_sub(g0s::FOOTER_SIZE);
        let footer = file.read_range(footer_start..file.length(), "archive footer")?;
        let footer = g0s::Footer::read(&footer)?;
        let table = file.read_range(footer.table(), "archive table")?;
        let records = footer.read_table(&table)?;
        Ok(Self::new(Rows::GroundZeroes(records), &table))
    }

    fn read_cpk(file: &RangeReader) -> Result<Self, ReadError> {
        let read_table = |offset: u64| {
            let rest = file.part(offset..file.length(), "table")?;
            rest.read_range(0..rest.parse_start(cpk::table_length)?, "table")
        };
        let table = read_table(cpk::read_contents_offset(&read_table(0)?)?)?;
        Ok(Self::new(Rows::Cpk(cpk::read_contents(&table)?), &table))
    }

    /// Returns how the container's game makes keys, unless it goes by paths.
    pub fn file_keys(&self) -> Option<FileKeys> {
        match self.rows {
            Rows::Qar(..) => Some(FileKeys::PhantomPain),
            Rows::GroundZeroes(_) => Some(FileKeys::GroundZeroes),
            Rows::Cpk(_) => None,
        }
    }

    /// Lists the key of each row. Of a `.dat`'s, only [`Section::KNOWN_BITS`] are right.
    fn table_keys(&self) -> Vec<u64> {
        match &self.rows {
            Rows::Qar(_, sections) => sections.iter().map(|row| row.partial_key).collect(),
            Rows::GroundZeroes(records) => records.iter().map(|row| row.key).collect(),
            Rows::Cpk(entries) => entries.iter().map(|row| key_of_path(&row.path)).collect(),
        }
    }

    /// Lists the positions of the rows whose file has one of `extensions`.
    pub fn rows_with_extension(&self, extensions: &[&str]) -> Vec<usize> {
        let mut positions = Vec::new();
        if let Rows::Cpk(entries) = &self.rows {
            for (position, entry) in entries.iter().enumerate() {
                if has_extension(&entry.path, extensions) {
                    positions.push(position);
                }
            }
        } else if let Some(keys) = self.file_keys() {
            for (position, key) in self.table_keys().into_iter().enumerate() {
                if keys
                    .extension_of(key)
                    .is_some_and(|own| extensions.contains(&own))
                {
                    positions.push(position);
                }
            }
        }
        positions
    }

    /// Finds the entry of `key`.
    pub fn find(&self, file: &RangeReader, key: u64) -> Option<Entry> {
        let coarse = |key: u64| comparable(key) & Section::KNOWN_BITS;
        let by_key = self.by_key.get_or_init(|| {
            let mut by_key: HashMap<u64, Vec<usize>> = HashMap::new();
            for (position, key) in self.table_keys().into_iter().enumerate() {
                by_key.entry(coarse(key)).or_default().push(position);
            }
            by_key
        });
        let positions = by_key.get(&coarse(key))?.iter();
        positions
            .filter_map(|position| self.entry(file, *position).ok())
            .find(|entry| entry.key == comparable(key))
    }

    /// Describes the entry in the row at `position`. For a `.dat` that takes a read of its header.
    pub fn entry(&self, file: &RangeReader, position: usize) -> Result<Entry, ReadError> {
        let no_such_row = || ReadError::explained("its table has no such row");
        match &self.rows {
            Rows::Qar(header, sections) => qar_entry(
                file,
                header,
                sections.get(position).ok_or_else(no_such_row)?,
            ),
            Rows::GroundZeroes(records) => {
                let record = records.get(position).ok_or_else(no_such_row)?;
                Ok(ground_zeroes_entry(record))
            }
            Rows::Cpk(entries) => cpk_entry(file, entries.get(position).ok_or_else(no_such_row)?),
        }
    }
}

/// Tells whether a path in a game ends in one of `extensions`, in any letter case.
pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let Some((_, own)) = path.rsplit_once('.') else {
        return false;
    };
    extensions.iter().any(|each| each.eq_ignore_ascii_case(own))
}

fn name_of_key(keys: FileKeys, key: u64) -> String {
    format!("{key:016x}.{}", keys.extension_of(key).unwrap_or("bin"))
}

fn read_entry_header(file: &RangeReader, section: &Section) -> Result<EntryHeader, ReadError> {
    let range = section.offset..section.offset + qar::ENTRY_HEADER_SIZE;
    Ok(EntryHeader::read(&file.read_range(range, "entry header")?)?)
}

fn qar_entry(
    file: &RangeReader,
    archive: &qar::Header,
    section: &Section,
) -> Result<Entry, ReadError> {
    let header = read_entry_header(file, section)?;
    if header.key & Section::KNOWN_BITS != section.partial_key {
        return Err(ReadError::explained(format!(
            "the entry at byte {} is damaged: its key is not the one in the table",
            section.offset
        )));
    }
    let start = section.offset + qar::ENTRY_HEADER_SIZE;
    let mut end = start + header.larger_size();
    // A compressed stream ends by itself, short of the bound.
    if header.is_compressed() {
        end = end.min(file.length());
    }
    let member = Member {
        path: name_of_key(FileKeys::PhantomPain, header.key),
        repeat: 0,
        stored: start..end,
        packing: Packing::Qar {
            mask: header.data_mask(archive),
            is_compressed: header.is_compressed(),
        },
        length: header.larger_size(),
    };
    Ok(Entry {
        key: comparable(header.key),
        member,
    })
}

fn ground_zeroes_entry(record: &g0s::Record) -> Entry {
    let name = name_of_key(FileKeys::GroundZeroes, record.key);
    let mut member = Member::plain(name, record.extent());
    member.packing = Packing::GroundZeroes {
        position: member.stored.start,
    };
    Entry {
        key: comparable(record.key),
        member,
    }
}

fn cpk_entry(file: &RangeReader, row: &cpk::Entry) -> Result<Entry, ReadError> {
    let mut member = Member::plain(row.path.clone(), row.stored.clone());
    if row.length != member.length {
        let stored = file.part(row.stored.clone(), "entry")?;
        if stored.read_start(crilayla::MAGIC.len() as u64)? == crilayla::MAGIC {
            member.packing = Packing::Crilayla;
            member.length = row.length;
        }
    }
    Ok(Entry {
        key: key_of_path(&row.path),
        member,
    })
}
