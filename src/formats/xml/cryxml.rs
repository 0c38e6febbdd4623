//! CryXmlB, the engine's binary form of XML.

use std::io::Cursor;

use binrw::{BinRead, Endian};

use super::Element;
use crate::formats::limits::{self, Budget};
use crate::formats::reader::{Reader, u32_at};
use crate::formats::{FormatError, Result};

pub const MAGIC: &[u8] = b"CryXmlB\0";

/// Each table is an offset and a count.
#[derive(BinRead)]
struct Header {
    #[br(pad_before = 12)]
    nodes: [u32; 2],
    attributes: [u32; 2],
    children: [u32; 2],
    strings: [u32; 2],
}

#[derive(BinRead)]
struct Node {
    name: u32,
    text: u32,
    attribute_count: u16,
    child_count: u16,
    #[br(pad_before = 4)]
    first_attribute: u32,
    first_child: u32,
}

struct Tables<'a> {
    data: &'a [u8],
    endian: Endian,
    header: Header,
    visited: std::collections::HashSet<u32>,
    /// Strings are shared, so a small file could ask for any amount of text.
    text: Budget,
}

pub fn read(data: &[u8]) -> Result<Element> {
    let fits = |size: u32| size as usize <= data.len();
    let endian = if u32_at(data, 8).is_some_and(|size| !fits(size) && fits(size.swap_bytes())) {
        Endian::Big
    } else {
        Endian::Little
    };
    let header = parse(Reader::new(data, 0, "CryXmlB header"), 44, endian)?;
    Tables {
        data,
        endian,
        header,
        visited: Default::default(),
        text: limits::TEXT_BYTES.budget(),
    }
    .element(0, 0)
}

fn parse<T: for<'b> BinRead<Args<'b> = ()>>(
    mut at: Reader,
    size: usize,
    endian: Endian,
) -> Result<T> {
    T::read_options(&mut Cursor::new(at.take(size)?), endian, ()).map_err(|error| at.invalid(error))
}

impl Tables<'_> {
    fn entry<T: for<'b> BinRead<Args<'b> = ()>>(
        &self,
        [offset, count]: [u32; 2],
        index: u32,
        size: usize,
    ) -> Result<T> {
        let table = Reader::new(self.data, offset as usize, "CryXmlB table");
        if index >= count {
            return Err(table.invalid(format_args!("entry {index} of {count} is asked for")));
        }
        parse(
            table.ahead(index as usize * size, "CryXmlB table"),
            size,
            self.endian,
        )
    }

    fn string(&mut self, offset: u32) -> Result<String> {
        let [start, size] = self.header.strings;
        let strings = Reader::new(self.data, start as usize, "CryXmlB strings").take(size)?;
        let text = Reader::new(strings, offset as usize, "CryXmlB string").text(usize::MAX)?;
        self.text.spend(text.len() + size_of::<String>())?;
        Ok(text)
    }

    fn element(&mut self, index: u32, depth: usize) -> Result<Element> {
        limits::XML_DEPTH.check(depth)?;
        limits::XML_ELEMENTS.check(self.visited.len())?;
        if !self.visited.insert(index) {
            return Err(FormatError::invalid(
                "CryXmlB tree",
                self.header.nodes[0] as usize,
                format_args!("node {index} is reached twice"),
            ));
        }
        let node: Node = self.entry(self.header.nodes, index, 28)?;
        let mut element = Element {
            name: self.string(node.name)?,
            text: self.string(node.text)?,
            ..Element::default()
        };
        for step in 0..node.attribute_count.into() {
            let [name, value] = self.entry(
                self.header.attributes,
                node.first_attribute.saturating_add(step),
                8,
            )?;
            element
                .attributes
                .push((self.string(name)?, self.string(value)?));
        }
        for step in 0..node.child_count.into() {
            let child = self.entry(
                self.header.children,
                node.first_child.saturating_add(step),
                4,
            )?;
            element.children.push(self.element(child, depth + 1)?);
        }
        Ok(element)
    }
}
