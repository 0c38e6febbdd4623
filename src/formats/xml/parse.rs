//! Reads XML text into a tree, and says where and how it is malformed.

use std::fmt::Display;
use std::mem;

use quick_xml::errors::{Error, IllFormedError};
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::cryxml;
use super::element::{Attribute, Element, Place};
use crate::formats::limits::{self, Budget};
use crate::formats::text::{decode, shortened};
use crate::formats::{FormatError, Result};

/// The check for repeated attributes takes time with the square of this.
const MOST_ATTRIBUTES: usize = 256;
/// A message quotes no more of a name than this.
const LONGEST_NAME: usize = 80;

/// Whether a file that starts with `head` is XML, as text or as CryXmlB.
pub fn recognises(head: &[u8]) -> bool {
    if head.starts_with(cryxml::MAGIC) {
        return true;
    }
    match decode(head).trim_start().strip_prefix('<') {
        Some(tag) => tag.starts_with(|first: char| first.is_alphabetic() || "?!_".contains(first)),
        None => false,
    }
}

impl Element {
    /// Reads text in any common encoding, or CryXmlB.
    pub fn parse(data: &[u8]) -> Result<Self> {
        limits::TEXT_BYTES.check(data.len())?;
        if data.starts_with(cryxml::MAGIC) {
            cryxml::read(data)
        } else {
            Parser::new(&decode(data)).parse()
        }
    }

    /// Does the work of [`Self::parse`] for a file whose root must be called `name`.
    pub fn parse_with_root(data: &[u8], name: &str) -> Result<Self> {
        let root = Self::parse(data)?;
        if !root.is(name) {
            let found = crate::formats::text::shortened(&root.name, LONGEST_NAME);
            let cause = format!("its root is <{found}>, and should be <{name}>");
            return Err(FormatError::Unsupported(cause));
        }
        Ok(root)
    }
}

/// An element whose end tag has not come yet.
struct OpenElement {
    element: Element,
    /// The position of its start tag in the text.
    position: u64,
}

/// A tree while it is being read.
struct Parser<'a> {
    text: &'a str,
    /// The open elements, the outermost first.
    open: Vec<OpenElement>,
    root: Option<Element>,
    /// The comments since the last tag. The element of the next tag will keep them.
    comments: Vec<String>,
    elements: Budget,
    attributes: Budget,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            open: Vec::new(),
            root: None,
            comments: Vec::new(),
            elements: limits::XML_ELEMENTS.budget(),
            attributes: limits::XML_ATTRIBUTES.budget(),
        }
    }

    fn parse(mut self) -> Result<Element> {
        let mut reader = Reader::from_str(self.text);
        loop {
            let position = reader.buffer_position();
            let event = reader
                .read_event()
                .map_err(|error| self.markup_error(reader.error_position(), &error))?;
            match event {
                Event::Start(tag) => {
                    let element = self.start_element(&tag, position)?;
                    limits::XML_DEPTH.check(self.open.len())?;
                    self.open.push(OpenElement { element, position });
                }
                Event::Empty(tag) => {
                    let element = self.start_element(&tag, position)?;
                    self.attach(element, position)?;
                }
                Event::End(_) => self.end_element(position)?,
                Event::Comment(comment) => {
                    self.elements.spend(1)?;
                    self.comments.push(comment.replace("\r\n", "\n"));
                }
                Event::Text(text) => self.add_text(&text.xml10_content()),
                Event::CData(text) => self.add_text(&text.xml10_content()),
                Event::GeneralRef(name) => {
                    let reference = format!("&{};", name.xml10_content());
                    if let Ok(text) = quick_xml::escape::unescape(&reference) {
                        self.add_text(&text);
                    }
                }
                Event::Eof => return self.finish(),
                _ => {}
            }
        }
    }

    /// Makes an element of a start tag and the comments before it.
    fn start_element(&mut self, tag: &BytesStart, position: u64) -> Result<Element> {
        let mut element = Element::new(tag.name().0);
        element.attributes = read_attributes(tag).map_err(|fault| {
            self.malformed(position, format!("{} {fault}", start_tag(&element.name)))
        })?;
        self.elements.spend(1)?;
        self.attributes.spend(element.attributes.len())?;
        element.append_comments(Place::Before, mem::take(&mut self.comments));
        Ok(element)
    }

    fn add_text(&mut self, text: &str) {
        if let Some(innermost) = self.open.last_mut() {
            innermost.element.text += text;
        }
    }

    /// Closes the innermost element. The reader has checked that the end tag is its own.
    fn end_element(&mut self, position: u64) -> Result<()> {
        let Some(OpenElement { mut element, .. }) = self.open.pop() else {
            return Ok(());
        };
        element.text = element.text.trim().into();
        element.append_comments(Place::AtEnd, mem::take(&mut self.comments));
        self.attach(element, position)
    }

    /// Gives a finished element to its parent, or makes it the root.
    fn attach(&mut self, element: Element, position: u64) -> Result<()> {
        if let Some(parent) = self.open.last_mut() {
            parent.element.children.push(element);
        } else if self.root.is_none() {
            self.root = Some(element);
        } else {
            let cause = format!("{} is a second root element", start_tag(&element.name));
            return Err(self.malformed(position, cause));
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Element> {
        if let Some(unclosed) = self.open.last() {
            let cause = format!("{} is never closed", start_tag(&unclosed.element.name));
            return Err(self.malformed(unclosed.position, cause));
        }
        let Some(mut root) = self.root.take() else {
            return Err(self.malformed(self.text.len() as u64, "there is no element"));
        };
        root.append_comments(Place::After, self.comments);
        Ok(root)
    }

    /// Words an error of the reader, whose own text gives no more than the kind of error.
    fn markup_error(&self, position: u64, error: &Error) -> FormatError {
        let cause = match (error, self.open.last()) {
            (Error::IllFormed(IllFormedError::MismatchedEndTag { found, .. }), Some(open)) => {
                format!(
                    "{} from line {} is not closed before {}",
                    start_tag(&open.element.name),
                    self.line_at(open.position),
                    end_tag(found)
                )
            }
            (Error::IllFormed(IllFormedError::UnmatchedEndTag(name)), _) => {
                format!("{} closes nothing", end_tag(name))
            }
            _ => match self.name_near(position) {
                Some(name) => format!("in {}, {}", start_tag(name), detail(error)),
                None => detail(error),
            },
        };
        self.malformed(position, cause)
    }

    /// The name in the start tag at `position`, or else that of the element around it.
    fn name_near(&self, position: u64) -> Option<&str> {
        let rest = self.text.get(position as usize..).unwrap_or_default();
        let ends_name = |character: char| !character.is_alphanumeric() && character != '_';
        if let Some(tag) = rest.strip_prefix('<')
            && let Some(name) = tag.split(ends_name).next()
            && !name.is_empty()
        {
            return Some(name);
        }
        Some(&self.open.last()?.element.name)
    }

    fn malformed(&self, position: u64, cause: impl Display) -> FormatError {
        FormatError::Xml {
            line: self.line_at(position),
            cause: format!("malformed XML: {cause}"),
        }
    }

    fn line_at(&self, position: u64) -> usize {
        let before = self.text.bytes().take(position as usize);
        1 + before.filter(|byte| *byte == b'\n').count()
    }
}

/// Reads the attributes of a tag. An error completes a sentence that starts with the tag.
fn read_attributes(tag: &BytesStart) -> std::result::Result<Vec<Attribute>, String> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(|error| attribute_fault(&error))?;
        let name = attribute.key.0;
        let Ok(value) = attribute.normalized_value(XmlVersion::Implicit1_0) else {
            return Err(format!(
                "has an & in {} that starts no known escape. Write it as &amp;",
                shortened(name, LONGEST_NAME)
            ));
        };
        attributes.push(Attribute {
            name: name.into(),
            value: value.into_owned(),
        });
        if attributes.len() > MOST_ATTRIBUTES {
            return Err(format!("has more than {MOST_ATTRIBUTES} attributes"));
        }
    }
    Ok(attributes)
}

fn attribute_fault(error: &AttrError) -> &'static str {
    match error {
        AttrError::ExpectedName(_) => "has an attribute with no name",
        AttrError::ExpectedEq(_) | AttrError::ExpectedValue(_) => {
            "has an attribute with no value, or a quote too many or too few"
        }
        AttrError::UnquotedValue(_) => "has a value that is not in quotes",
        AttrError::ExpectedQuote(..) => "has a value with no closing quote",
        AttrError::Duplicated(..) => "has the same attribute twice",
    }
}

/// The reader's account of what is wrong, which it keeps in the error's source.
fn detail(error: &Error) -> String {
    match std::error::Error::source(error) {
        Some(source) => source.to_string(),
        None => error.to_string(),
    }
}

fn start_tag(name: &str) -> String {
    format!("<{}>", shortened(name, LONGEST_NAME))
}

fn end_tag(name: &str) -> String {
    format!("</{}>", shortened(name, LONGEST_NAME))
}
