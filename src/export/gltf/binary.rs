//! The bytes of the binary chunk. They must follow the JSON, which is known last, so a large chunk waits on disk.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

const MOST_BYTES_IN_MEMORY: usize = 32 << 20;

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
        self.recent.resize(self.recent.len().next_multiple_of(4), 0);
    }

    /// Moves what is in memory to disk, if it has grown large. After an error it is still in memory.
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
        assert!(
            bytes.len() == binary.len()
                && bytes.starts_with(&large)
                && bytes.ends_with(&[1, 0, 0, 0])
        );
    }
}
