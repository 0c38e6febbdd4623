//! Reads any range of a file, or of a part of one, without loading the rest.

// This file reads untrusted bytes, so no index may be taken on trust.
#![warn(clippy::indexing_slicing)]

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;

use super::error::ReadError;
use crate::formats::fox::g0s;
use crate::formats::fox::qar::DataMask;
use crate::formats::{self, FormatError, limits};

/// Most tables lie within this many bytes of their file's start.
const FIRST_READ: u64 = 4096;
/// A table that does not fit is tried again with this many times the bytes.
const GROWTH: u64 = 8;

/// An open run of bytes. It holds its file open, so it should live only as long as one job.
#[derive(Debug, Clone)]
pub struct RangeReader {
    backing: Backing,
    length: u64,
    /// Where [`Read`] goes on from.
    position: u64,
    mask: Mask,
    /// The place in the mask at which the run starts.
    mask_start: u64,
}

/// What a game archive has combined its bytes with. Any range can be unmasked by itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Mask {
    None,
    Qar(DataMask),
    GroundZeroes,
}

#[derive(Debug, Clone)]
enum Backing {
    /// The bytes of a file from `start` on.
    File {
        file: Arc<File>,
        start: u64,
    },
    Memory(Bytes),
}

impl RangeReader {
    pub(super) fn of_file(file: File, length: u64) -> Self {
        let file = Arc::new(file);
        Self {
            backing: Backing::File { file, start: 0 },
            length,
            position: 0,
            mask: Mask::None,
            mask_start: 0,
        }
    }

    pub fn of_bytes(bytes: Bytes) -> Self {
        Self {
            length: bytes.len() as u64,
            backing: Backing::Memory(bytes),
            position: 0,
            mask: Mask::None,
            mask_start: 0,
        }
    }

    /// Has what is read unmasked, where the run's first byte is at `mask_start` in the mask.
    pub(super) fn with_mask(self, mask: Mask, mask_start: u64) -> Self {
        Self {
            mask,
            mask_start,
            ..self
        }
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// Narrows the reader to `range`. If that lies outside, the error calls the part `what`.
    pub fn part(&self, range: Range<u64>, what: &'static str) -> Result<Self, FormatError> {
        if range.start > range.end || range.end > self.length {
            return Err(FormatError::Truncated {
                what,
                offset: range.start as usize,
                length: self.length as usize,
            });
        }
        let backing = match &self.backing {
            Backing::File { file, start } => Backing::File {
                file: file.clone(),
                start: start + range.start,
            },
            Backing::Memory(bytes) => {
                Backing::Memory(bytes.slice(range.start as usize..range.end as usize))
            }
        };
        Ok(Self {
            backing,
            length: range.end - range.start,
            position: 0,
            mask: self.mask,
            mask_start: self.mask_start + range.start,
        })
    }

    pub fn read_all(&self) -> Result<Bytes, ReadError> {
        match &self.backing {
            Backing::Memory(bytes) if self.mask == Mask::None => Ok(bytes.clone()),
            _ => {
                let length = limits::FILE_BYTES.check(self.length)?;
                let mut bytes = Vec::new();
                bytes.try_reserve_exact(length).map_err(io::Error::from)?;
                bytes.resize(length, 0);
                let mut from_start = self.clone();
                from_start.position = 0;
                from_start.read_exact(&mut bytes)?;
                Ok(bytes.into())
            }
        }
    }

    /// Reads `range`. If that lies outside, the error calls the part `what`.
    pub fn read_range(&self, range: Range<u64>, what: &'static str) -> Result<Bytes, ReadError> {
        self.part(range, what)?.read_all()
    }

    /// Reads the first `count` bytes, or all of them if there are fewer.
    pub fn read_start(&self, count: u64) -> Result<Bytes, ReadError> {
        self.read_range(0..count.min(self.length), "start")
    }

    /// Parses a table near the start, and reads little more than it needs: while `parse` finds its
    /// bytes cut short, it is given more.
    pub fn parse_start<T>(
        &self,
        parse: impl Fn(&[u8]) -> formats::Result<T>,
    ) -> Result<T, ReadError> {
        let mut count = match self.backing {
            Backing::File { .. } => FIRST_READ,
            Backing::Memory(_) => self.length,
        };
        loop {
            match parse(&self.read_start(count)?) {
                Err(FormatError::Truncated { .. }) if count < self.length => count *= GROWTH,
                outcome => return Ok(outcome?),
            }
        }
    }
}

impl Read for RangeReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let remaining = self.length.saturating_sub(self.position);
        let wanted = remaining.min(buffer.len() as u64) as usize;
        let (buffer, _) = buffer.split_at_mut(wanted);
        let count = match &self.backing {
            Backing::File { file, start } => read_at(file, buffer, start + self.position)?,
            Backing::Memory(bytes) => {
                let mut rest = bytes.get(self.position as usize..).unwrap_or_default();
                rest.read(buffer)?
            }
        };
        let (filled, _) = buffer.split_at_mut(count);
        match self.mask {
            Mask::None => {}
            Mask::Qar(mask) => mask.apply(filled, self.mask_start + self.position),
            Mask::GroundZeroes => g0s::apply_mask(filled, self.mask_start + self.position),
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for RangeReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
            SeekFrom::End(distance) => self.length.checked_add_signed(distance),
        };
        let position = position.ok_or(io::ErrorKind::InvalidInput)?;
        // Nothing lies past the end, and stopping there keeps sums of offsets from overflowing.
        self.position = position.min(self.length);
        Ok(position)
    }
}

/// Reads without a shared cursor, so that threads can use one handle.
#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::windows::fs::FileExt::seek_read(file, buffer, offset)
}
