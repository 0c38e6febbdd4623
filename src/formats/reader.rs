use std::io::Cursor;

use binrw::BinRead;

use super::limits::is_sane;
use super::{FormatError, Result};

/// A position in little-endian data. Every read is checked against the bytes there are, before anything is allocated.
#[derive(Debug, Clone, Copy)]
pub struct Reader<'a> {
    data: &'a [u8],
    pub offset: usize,
    what: &'static str,
}

impl<'a> Reader<'a> {
    /// `what` names the record in error messages.
    pub fn new(data: &'a [u8], offset: usize, what: &'static str) -> Self {
        Self { data, offset, what }
    }

    /// A reader `distance` bytes on from this one.
    pub fn ahead(self, distance: impl TryInto<isize>, what: &'static str) -> Self {
        let offset = distance
            .try_into()
            .ok()
            .and_then(|distance| self.offset.checked_add_signed(distance));
        Self::new(self.data, offset.unwrap_or(usize::MAX), what)
    }

    pub fn rest(self) -> &'a [u8] {
        self.data.get(self.offset..).unwrap_or_default()
    }

    pub fn take(&mut self, length: impl TryInto<usize>) -> Result<&'a [u8]> {
        let end = length
            .try_into()
            .ok()
            .and_then(|length| self.offset.checked_add(length));
        let bytes = end
            .and_then(|end| self.data.get(self.offset..end))
            .ok_or_else(|| self.truncated())?;
        self.offset += bytes.len();
        Ok(bytes)
    }

    pub fn read<T: for<'b> BinRead<Args<'b> = ()>>(&mut self) -> Result<T> {
        let mut cursor = Cursor::new(self.rest());
        let value = T::read_le(&mut cursor).map_err(|_| self.truncated())?;
        self.take(cursor.position())?;
        Ok(value)
    }

    /// `count` records that lie `stride` bytes apart.
    pub fn list<T: for<'b> BinRead<Args<'b> = ()>>(
        &mut self,
        count: impl TryInto<usize>,
        stride: usize,
    ) -> Result<Vec<T>> {
        let start = *self;
        let bytes = self.take(
            count
                .try_into()
                .unwrap_or(usize::MAX)
                .saturating_mul(stride),
        )?;
        let records = bytes.chunks_exact(stride.max(1));
        records
            .map(|record| T::read_le(&mut Cursor::new(record)).map_err(|_| start.truncated()))
            .collect()
    }

    /// A u32 count, then that many records.
    pub fn counted_list<T: for<'b> BinRead<Args<'b> = ()>>(
        &mut self,
        stride: usize,
    ) -> Result<Vec<T>> {
        let count: u32 = self.read()?;
        self.list(count, stride)
    }

    /// Text up to the first zero byte, or `longest` bytes.
    pub fn text(self, longest: usize) -> Result<String> {
        let rest = self
            .data
            .get(self.offset..)
            .ok_or_else(|| self.truncated())?;
        Ok(terminated_text(rest.get(..longest).unwrap_or(rest)))
    }

    pub fn require_sane<'n>(&self, numbers: impl IntoIterator<Item = &'n f32>) -> Result<()> {
        match numbers.into_iter().find(|number| !is_sane(**number)) {
            Some(number) => Err(self.invalid(format_args!("it holds the number {number:e}"))),
            None => Ok(()),
        }
    }

    pub fn invalid(&self, detail: impl std::fmt::Display) -> FormatError {
        FormatError::invalid(self.what, self.offset, detail)
    }

    fn truncated(&self) -> FormatError {
        FormatError::Truncated {
            what: self.what,
            offset: self.offset,
            length: self.data.len(),
        }
    }
}

pub fn terminated_text(field: &[u8]) -> String {
    String::from_utf8_lossy(field.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

pub fn u32_at(data: &[u8], offset: usize) -> Option<u32> {
    data.get(offset..)?
        .first_chunk()
        .copied()
        .map(u32::from_le_bytes)
}
