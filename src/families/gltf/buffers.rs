//! Reads the parts of a glTF file's buffers that one job needs.

use std::collections::HashMap;
use std::sync::Arc;

use gltf::json::accessor::Type;
use gltf::json::{Accessor, Buffer, Index, Root};

use super::side_files::SideFiles;
use crate::formats::gltf::accessor::{Extent, Layout, Run};
use crate::formats::gltf::uri::Uri;
use crate::formats::gltf::{Document, damaged, item};
use crate::formats::limits::{self, Budget};
use crate::storage::{Bytes, RangeReader, ReadError, Source};

const MESHOPT_EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const MESHOPT: &str =
    "it is compressed with meshopt, which cannot be read. Export it without compression";

/// The buffers of one file. Each is opened when it is first read, and stays open while this lives.
pub struct Buffers<'a> {
    pub source: &'a Source,
    pub root: &'a Root,
    pub side_files: SideFiles<'a>,
    document: &'a Document,
    opened: HashMap<usize, RangeReader>,
    /// Any number of accessors and images can share some bytes, and would multiply the work.
    bytes_read: Budget,
}

impl<'a> Buffers<'a> {
    pub fn of(source: &'a Source, document: &'a Document) -> Self {
        Self {
            source,
            root: &document.root,
            side_files: SideFiles::of(source),
            document,
            opened: HashMap::new(),
            bytes_read: limits::BUFFER_BYTES.budget(),
        }
    }

    /// Finds the buffers that are files of their own.
    pub fn files(&self) -> Result<Vec<Arc<Source>>, ReadError> {
        let mut files = Vec::new();
        for buffer in &self.root.buffers {
            if let Some(uri) = &buffer.uri
                && !uri.starts_with("data:")
                && let Uri::Relative(path) = Uri::read(uri)?
            {
                limits::INCLUDED_FILES.check(files.len() + 1)?;
                files.push(self.side_files.find_buffer(&path)?);
            }
        }
        Ok(files)
    }

    /// Fails if the buffers are in a form that cannot be read at all.
    pub fn require_uncompressed(&self) -> Result<(), ReadError> {
        for extension in MESHOPT_EXTENSIONS {
            if self.document.requires(extension) {
                return Err(ReadError::explained(MESHOPT));
            }
        }
        Ok(())
    }

    pub fn layout(&self, accessor: Index<Accessor>, shape: Type) -> Result<Layout, ReadError> {
        Ok(Layout::of(self.root, accessor, &[shape])?)
    }

    /// Reads all the numbers of an accessor, whatever they are.
    pub fn numbers(&mut self, layout: &Layout) -> Result<Vec<f32>, ReadError> {
        let count = layout.count.saturating_mul(layout.width);
        let byte_count = count.saturating_mul(size_of::<f32>());
        let mut numbers = if let Some(base) = &layout.base {
            limits::FILE_BYTES.check(byte_count)?;
            self.run(base)?
        } else {
            self.bytes_read.spend(byte_count)?;
            vec![0.0; count]
        };
        if let Some(replacements) = &layout.replacements {
            let positions = self.run(&replacements.positions)?;
            let values = self.run(&replacements.values)?;
            layout.replace(&mut numbers, &positions, &values)?;
        }
        Ok(numbers)
    }

    /// Reads an accessor whose numbers must all be fit to compute with.
    pub fn sane_numbers(&mut self, layout: &Layout) -> Result<Vec<f32>, ReadError> {
        let numbers = self.numbers(layout)?;
        match numbers.iter().find(|number| !limits::is_sane(**number)) {
            Some(number) => Err(damaged(format!("it holds the number {number:e}")).into()),
            None => Ok(numbers),
        }
    }

    pub fn bytes(&mut self, extent: &Extent) -> Result<Bytes, ReadError> {
        let length = extent.range.end - extent.range.start;
        self.bytes_read.spend(limits::FILE_BYTES.check(length)?)?;
        let reader = match self.opened.remove(&extent.buffer.value()) {
            Some(reader) => reader,
            None => self.open(extent.buffer)?,
        };
        let bytes = reader.read_range(extent.range.clone(), "buffer view");
        self.opened.insert(extent.buffer.value(), reader);
        bytes
    }

    fn run(&mut self, run: &Run) -> Result<Vec<f32>, ReadError> {
        Ok(run.numbers(&self.bytes(&run.extent)?))
    }

    fn open(&self, index: Index<Buffer>) -> Result<RangeReader, ReadError> {
        let Some(uri) = &item(&self.root.buffers, index, "buffer")?.uri else {
            let Some(chunk) = self.document.binary.clone() else {
                return Err(damaged(format!("buffer {index} has no data")).into());
            };
            return Ok(self.source.open()?.part(chunk, "binary chunk")?);
        };
        match Uri::read(uri)? {
            Uri::Data(bytes) => Ok(RangeReader::of_bytes(bytes.into())),
            Uri::Relative(path) => self.side_files.find_buffer(&path)?.open(),
        }
    }
}
