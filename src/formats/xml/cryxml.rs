//! CryXmlB, the engine's binary form of XML: four tables, of nodes, attributes, children and
//! strings.

use std::collections::HashSet;
use std::io::Cursor;

use binrw::{BinRead, Endian};

use super::element::{Attribute, Element};
use crate::formats::limits::{self, Budget};
use crate::formats::reader::{Plain, Reader, u32_at};
use crate::formats::{FormatError, Result};

pub const MAGIC: &[u8] = b"CryXmlB\0";

const HEADER_SIZE: usize = 44;
const NODE_SIZE: usize = 28;
const ATTRIBUTE_SIZE: usize = 8;
const CHILD_SIZE: usize = 4;

#[derive(BinRead)]
struct Header {
    /// The magic and the file's size come first.
    #[br(pad_before = 12)]
    nodes: Table,
    attributes: Table,
    /// Each entry is a position in `nodes`.
    children: Table,
    /// Its count is in bytes.
    strings: Table,
}

#[derive(BinRead, Clone, Copy)]
struct Table {
    offset: u32,
    count: u32,
}

/// A stored element. Its name and text are offsets into the strings.
#[derive(BinRead)]
struct Node {
    name: u32,
    text: u32,
    attribute_count: u16,
    child_count: u16,
    /// The position of the parent comes before this.
    #[br(pad_before = 4)]
    first_attribute: u32,
    first_child: u32,
}

/// A stored attribute, as two offsets into the strings.
#[derive(BinRead)]
struct StoredAttribute {
    name: u32,
    value: u32,
}

/// A file while its tree is being built.
struct Tables<'a> {
    data: &'a [u8],
    endian: Endian,
    header: Header,
    visited_nodes: HashSet<u32>,
    /// Strings are shared, so a small file could ask for any amount of text.
    text: Budget,
}

/// Reads a file that starts with `MAGIC`, in either byte order.
pub fn read(data: &[u8]) -> Result<Element> {
    let endian = byte_order(data);
    let header = read_record(Reader::new(data, 0, "CryXmlB header"), HEADER_SIZE, endian)?;
    let mut tables = Tables {
        data,
        endian,
        header,
        visited_nodes: HashSet::new(),
        text: limits::TEXT_BYTES.budget(),
    };
    tables.element(0, 0)
}

/// The format has no mark for its byte order. A file is big-endian if only that makes sense of the
/// size that follows its magic.
fn byte_order(data: &[u8]) -> Endian {
    let fits = |size: u32| size as usize <= data.len();
    match u32_at(data, MAGIC.len()) {
        Some(size) if !fits(size) && fits(size.swap_bytes()) => Endian::Big,
        _ => Endian::Little,
    }
}

fn read_record<T: Plain>(mut reader: Reader, size: usize, endian: Endian) -> Result<T> {
    let mut bytes = Cursor::new(reader.take(size)?);
    T::read_options(&mut bytes, endian, ()).map_err(|error| reader.invalid(error))
}

impl Tables<'_> {
    /// Builds the node at `index`, with everything below it.
    fn element(&mut self, index: u32, depth: usize) -> Result<Element> {
        limits::XML_DEPTH.check(depth)?;
        limits::XML_ELEMENTS.check(self.visited_nodes.len())?;
        if !self.visited_nodes.insert(index) {
            return Err(FormatError::invalid(
                "CryXmlB tree",
                self.header.nodes.offset as usize,
                format_args!("node {index} is reached twice"),
            ));
        }
        let node: Node = self.entry(self.header.nodes, index, NODE_SIZE)?;
        let mut element = Element {
            name: self.string(node.name)?,
            text: self.string(node.text)?,
            ..Element::default()
        };
        for step in 0..u32::from(node.attribute_count) {
            let position = node.first_attribute.saturating_add(step);
            let stored: StoredAttribute =
                self.entry(self.header.attributes, position, ATTRIBUTE_SIZE)?;
            element.attributes.push(Attribute {
                name: self.string(stored.name)?,
                value: self.string(stored.value)?,
            });
        }
        for step in 0..u32::from(node.child_count) {
            let position = node.first_child.saturating_add(step);
            let child = self.entry(self.header.children, position, CHILD_SIZE)?;
            element.children.push(self.element(child, depth + 1)?);
        }
        Ok(element)
    }

    /// Reads entry `index` of a table whose entries have `size` bytes each.
    fn entry<T: Plain>(&self, table: Table, index: u32, size: usize) -> Result<T> {
        let Table { offset, count } = table;
        let start = Reader::new(self.data, offset as usize, "CryXmlB table");
        if index >= count {
            return Err(start.invalid(format_args!("entry {index} of {count} is asked for")));
        }
        let entry = start.ahead(index as usize * size, "CryXmlB table");
        read_record(entry, size, self.endian)
    }

    fn string(&mut self, offset: u32) -> Result<String> {
        let table = self.header.strings;
        let strings =
            Reader::new(self.data, table.offset as usize, "CryXmlB strings").take(table.count)?;
        let text = Reader::new(strings, offset as usize, "CryXmlB string").text(usize::MAX)?;
        self.text.spend(text.len() + size_of::<String>())?;
        Ok(text)
    }
}
