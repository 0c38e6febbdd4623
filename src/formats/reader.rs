//! Reads binrw declarations from a slice, and says in the user's words what went wrong.

use std::fmt::Display;
use std::io::Cursor;

use binrw::BinRead;

use super::error::{Damage, FormatError, Result};
use super::fields::{sane, terminated_text};

/// A record that can be read without arguments.
pub trait Plain: for<'a> BinRead<Args<'a> = ()> {}

impl<T: for<'a> BinRead<Args<'a> = ()>> Plain for T {}

/// A position in little-endian data, with a name for what lies there.
///
/// The position may be anywhere: it is each read that is checked.
#[derive(Debug, Clone, Copy)]
pub struct Reader<'a> {
    data: &'a [u8],
    pub offset: usize,
    what: &'static str,
}

impl<'a> Reader<'a> {
    /// Starts at `offset`. `what` names the record there in error messages.
    pub fn new(data: &'a [u8], offset: usize, what: &'static str) -> Self {
        Self { data, offset, what }
    }

    /// A reader for the record that lies `distance` bytes on from this one.
    pub fn ahead(self, distance: impl TryInto<isize>, what: &'static str) -> Self {
        let offset = match distance.try_into() {
            Ok(distance) => self.offset.checked_add_signed(distance),
            Err(_) => None,
        };
        Self::new(self.data, offset.unwrap_or(usize::MAX), what)
    }

    /// Borrows the next `length` bytes and moves past them.
    pub fn take(&mut self, length: impl TryInto<usize>) -> Result<&'a [u8]> {
        let length = length.try_into().unwrap_or(usize::MAX);
        let end = self.offset.saturating_add(length);
        let Some(bytes) = self.data.get(self.offset..end) else {
            return Err(self.truncated());
        };
        self.offset = end;
        Ok(bytes)
    }

    /// Fails as truncated unless `length` more bytes are there.
    pub fn require_length(mut self, length: impl TryInto<usize>) -> Result<()> {
        self.take(length)?;
        Ok(())
    }

    /// Reads a record and moves past it.
    pub fn read<T: Plain>(&mut self) -> Result<T> {
        self.read_with(())
    }

    /// Reads a record and stays at its start.
    pub fn peek<T: Plain>(mut self) -> Result<T> {
        self.read()
    }

    /// Reads a record whose declaration imports `arguments`, and moves past it.
    ///
    /// The declaration sees all of the data, so its offsets count from the start of that.
    pub fn read_with<T: BinRead>(&mut self, arguments: T::Args<'_>) -> Result<T> {
        let mut cursor = self.cursor();
        let record = T::read_le_args(&mut cursor, arguments);
        let record = record.map_err(|error| self.explain(&error))?;
        // binrw seeks over padding, and so does not notice when that is missing.
        if cursor.position() > self.data.len() as u64 {
            return Err(self.truncated());
        }
        self.offset = cursor.position() as usize;
        Ok(record)
    }

    /// Reads `count` records that lie `stride` bytes apart, and moves past them.
    ///
    /// Unlike binrw's `count`, it refuses a false count before it reads anything, and allocates
    /// once. That suits long lists, and those whose failure does not end the reading.
    pub fn list<T: Plain>(&mut self, count: impl TryInto<usize>, stride: usize) -> Result<Vec<T>> {
        let count = count.try_into().unwrap_or(usize::MAX);
        let start = *self;
        self.take(count.saturating_mul(stride))?;

        let mut cursor = start.cursor();
        let mut records = Vec::with_capacity(count);
        for index in 0..count {
            cursor.set_position((start.offset + index * stride) as u64);
            records.push(T::read_le(&mut cursor).map_err(|error| start.explain(&error))?);
        }
        Ok(records)
    }

    /// The text up to the first zero byte, the end of the data, or `longest` bytes.
    pub fn text(self, longest: usize) -> Result<String> {
        let Some(rest) = self.data.get(self.offset..) else {
            return Err(self.truncated());
        };
        Ok(terminated_text(rest.get(..longest).unwrap_or(rest)))
    }

    /// Blames this record unless each of `numbers` is finite and of a usable size.
    pub fn require_sane(&self, numbers: &[f32]) -> Result<()> {
        sane(numbers).map_err(|damage| self.damaged(damage))?;
        Ok(())
    }

    /// The error that blames this record for `damage`.
    pub fn damaged(&self, damage: Damage) -> FormatError {
        self.damaged_at(self.offset as u64, damage)
    }

    /// The error that blames this record for damage that only a sentence can describe.
    pub fn invalid(&self, detail: impl Display) -> FormatError {
        FormatError::invalid(self.what, self.offset, detail)
    }

    fn cursor(&self) -> Cursor<&'a [u8]> {
        let mut cursor = Cursor::new(self.data);
        cursor.set_position(self.offset as u64);
        cursor
    }

    fn damaged_at(&self, offset: u64, damage: Damage) -> FormatError {
        FormatError::Invalid {
            what: self.what,
            offset: offset as usize,
            damage,
        }
    }

    /// The error that says that this record runs past the end of the data.
    pub fn truncated(&self) -> FormatError {
        FormatError::Truncated {
            what: self.what,
            offset: self.offset,
            length: self.data.len(),
        }
    }

    /// Turns an error that binrw met inside this record into ours.
    #[cold]
    fn explain(&self, error: &binrw::Error) -> FormatError {
        match error.root_cause() {
            // In a slice, a read or a seek fails only by leaving it.
            binrw::Error::Io(_) => self.truncated(),
            binrw::Error::BadMagic { pos, .. } => {
                let found = u32_at(self.data, *pos as usize).unwrap_or_default();
                self.damaged_at(*pos, Damage::WrongMagic { found })
            }
            binrw::Error::Custom { pos, err } => {
                if let Some(damage) = err.downcast_ref::<Damage>() {
                    self.damaged_at(*pos, damage.clone())
                } else if let Some(over_limit) = err.downcast_ref::<FormatError>() {
                    over_limit.clone()
                } else {
                    self.invalid(err)
                }
            }
            binrw::Error::EnumErrors { variant_errors, .. } => {
                // The variants that were not meant have failed their `pre_assert`.
                for (_, error) in variant_errors {
                    if !matches!(error, binrw::Error::AssertFail { .. }) {
                        return self.explain(error);
                    }
                }
                self.invalid("it is of no known kind")
            }
            other => self.invalid(other),
        }
    }
}

/// The little-endian number at `offset`, if the data reaches that far.
pub fn u32_at(data: &[u8], offset: usize) -> Option<u32> {
    let bytes = data.get(offset..)?.first_chunk()?;
    Some(u32::from_le_bytes(*bytes))
}

#[cfg(test)]
mod tests {
    use binrw::binread;

    use super::*;
    use crate::fixtures::bytes;
    use crate::formats::{fields, limits};

    #[binread]
    #[derive(Debug, PartialEq)]
    #[br(magic = 7u32)]
    struct Sample {
        #[br(temp, try_map = |count: u32| limits::BONES.check(count))]
        count: usize,
        #[br(count = count, try_map = sane, pad_after = 4)]
        numbers: Vec<f32>,
    }

    fn sample(words: &[u32]) -> Result<Sample> {
        Reader::new(&bytes(words), 4, "sample").read()
    }

    fn invalid(offset: usize, damage: Damage) -> Result<Sample> {
        Err(FormatError::Invalid {
            what: "sample",
            offset,
            damage,
        })
    }

    #[test]
    fn a_record_is_truncated_wherever_it_is_cut_even_in_its_padding() {
        let data = bytes(&[0, 7, 1, 2f32.to_bits(), 0]);
        let whole: Sample = Reader::new(&data, 4, "sample").read().unwrap();
        assert_eq!(whole.numbers, [2.0]);
        for length in 0..data.len() {
            assert_eq!(
                Reader::new(&data[..length], 4, "sample").read::<Sample>(),
                Err(FormatError::Truncated {
                    what: "sample",
                    offset: 4,
                    length
                })
            );
        }
    }

    #[test]
    fn damage_comes_with_its_offset_and_value() {
        assert_eq!(
            sample(&[0, 8, 0, 0]),
            invalid(4, Damage::WrongMagic { found: 8 })
        );
        assert_eq!(
            sample(&[0, 7, 1, 1e20f32.to_bits(), 0]),
            invalid(12, Damage::BadNumber(1e20))
        );
        assert!(matches!(
            sample(&[0, 7, 5000, 0]),
            Err(FormatError::OverLimit { value: 5000, .. })
        ));
    }

    /// No machine has the memory that these counts ask for.
    #[test]
    fn a_false_count_is_not_allocated_for() {
        #[derive(BinRead)]
        struct Lists {
            #[br(try, count = usize::MAX)]
            words: Vec<u32>,
            #[br(try, count = usize::MAX)]
            pairs: Vec<[f32; 2]>,
            #[br(try, parse_with = fields::bytes, args(u64::MAX))]
            bytes: Vec<u8>,
        }
        let mut reader = Reader::new(&[0; 64], 0, "lists");
        let lists: Lists = reader.peek().unwrap();
        assert!(lists.words.is_empty() && lists.pairs.is_empty() && lists.bytes.is_empty());
        assert!(matches!(
            reader.list::<u32>(usize::MAX, 4),
            Err(FormatError::Truncated { .. })
        ));
    }
}
