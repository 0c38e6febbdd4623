//! The two ways in which one record of a graph leads to others.

use std::io::{Read, Seek};

use binrw::{BinRead, BinResult, Endian};

use crate::formats::Result;
use crate::formats::limits::{self, Budget};
use crate::formats::reader::{Plain, Reader};

pub const POINTER_SIZE: usize = 4;

/// The offset that a field leads to, if it leads anywhere. It is stored relative to the field.
#[derive(Debug, Clone, Copy)]
pub struct Pointer(pub Option<usize>);

impl BinRead for Pointer {
    type Args<'a> = ();

    fn read_options<R: Read + Seek>(reader: &mut R, endian: Endian, _: ()) -> BinResult<Self> {
        let field = reader.stream_position()? as usize;
        let distance = i32::read_options(reader, endian, ())?;
        if distance == 0 {
            return Ok(Self(None));
        }
        // An offset before the file's start fails when it is read, like one past its end.
        let target = field.checked_add_signed(distance as isize);
        Ok(Self(Some(target.unwrap_or(usize::MAX))))
    }
}

/// A run of records that lies elsewhere.
#[derive(Debug, Clone, Copy, BinRead)]
pub struct List {
    pub count: u32,
    pub first: Pointer,
}

/// The bytes of a graph file, and how many more records may be read from them.
pub struct Records<'a> {
    data: &'a [u8],
    budget: Budget,
}

impl<'a> Records<'a> {
    pub fn new(data: &'a [u8]) -> Self {
        Self {
            data,
            budget: limits::GRAPH_RECORDS.at_most(data.len()).budget(),
        }
    }

    /// Returns a reader at the target of `pointer`. If there is none, every read from it fails.
    pub fn at(&self, pointer: Pointer, what: &'static str) -> Reader<'a> {
        Reader::new(self.data, pointer.0.unwrap_or(usize::MAX), what)
    }

    /// Reads the record that `pointer` leads to, if it leads to one.
    pub fn optional<T: Plain>(&self, pointer: Pointer, what: &'static str) -> Result<Option<T>> {
        match pointer.0 {
            Some(_) => Ok(Some(self.at(pointer, what).read()?)),
            None => Ok(None),
        }
    }

    /// Reads the hash that stands for a name. A field that leads nowhere gives 0.
    pub fn name(&self, pointer: Pointer) -> Result<u64> {
        Ok(self.optional(pointer, "name")?.unwrap_or(0))
    }

    /// Reads the records of `list`, which lie `stride` bytes apart.
    pub fn list<T: Plain>(
        &mut self,
        list: List,
        stride: usize,
        what: &'static str,
    ) -> Result<Vec<T>> {
        if list.count == 0 {
            return Ok(Vec::new());
        }
        let mut reader = self.at(list.first, what);
        reader.require_length(u64::from(list.count) * stride as u64)?;
        self.budget.spend(list.count as usize)?;
        reader.list(list.count, stride)
    }
}
