//! The bytes of the binary chunk.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

const MOST_BYTES_IN_MEMORY: usize = 32 << 20;
/// Every chunk of the file, and every array in the binary one, fills a multiple of this many bytes.
pub const ALIGNMENT: usize = 4;

/// The binary chunk must follow the JSON, which is known last, so a large one waits on disk.
#[derive(Default)]
pub struct Binary {
    /// A nameless temporary file with the first `spilled_length` bytes.
    spilled: Option<File>,
    spilled_length: usize,
    recent: Vec<u8>,
}

impl Binary {
    pub fn len(&self) -> usize {
        self.spilled_length + self.recent.len()
    }

    /// Appends `bytes`, and pads them to glTF's alignment.
    pub fn append(&mut self, bytes: &[u8]) {
        self.recent.extend(bytes);
        let padded_length = self.recent.len().next_multiple_of(ALIGNMENT);
        self.recent.resize(padded_length, 0);
    }

    /// Moves what is in memory to disk, if it has grown large. An error loses nothing.
    pub fn spill(&mut self) -> io::Result<()> {
        if self.recent.len() <= MOST_BYTES_IN_MEMORY {
            return Ok(());
        }
        let file = match &mut self.spilled {
            Some(file) => file,
            None => self.spilled.insert(tempfile::tempfile()?),
        };
        file.seek(SeekFrom::Start(self.spilled_length as u64))?;
        file.write_all(&self.recent)?;
        self.spilled_length += self.recent.len();
        self.recent = Vec::new();
        Ok(())
    }

    pub fn copy_to(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(file) = &mut self.spilled {
            file.rewind()?;
            io::copy(&mut file.take(self.spilled_length as u64), out)?;
        }
        out.write_all(&self.recent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spilled_bytes_leave_memory_and_come_back_in_order() {
        let large = vec![7; MOST_BYTES_IN_MEMORY + 4];
        let mut binary = Binary::default();
        binary.append(&large);
        binary.spill().unwrap();
        binary.append(&[1]);
        assert_eq!(binary.recent.len(), 4);
        let mut bytes = Vec::new();
        binary.copy_to(&mut bytes).unwrap();
        assert_eq!(bytes.len(), binary.len());
        assert!(bytes.starts_with(&large));
        assert!(bytes.ends_with(&[1, 0, 0, 0]));
    }
}
