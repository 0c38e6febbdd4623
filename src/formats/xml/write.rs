//! Writes a tree as text that any XML reader accepts.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesComment, BytesEnd, BytesStart, BytesText, Event};

use super::element::{Element, Place};

impl Element {
    /// The element as a file in UTF-8, indented by one space as the Mannequin editor does it.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let mut writer = Writer::new_with_indent(Vec::new(), ' ', 1);
        write_element(&mut writer, self)?;
        let mut bytes = writer.into_inner();
        bytes.push(b'\n');
        Ok(bytes)
    }
}

/// `text` as a name that XML allows for an element.
pub fn valid_name(text: &str) -> String {
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || character == '-';
    let name = text.replace(|character| !is_allowed(character), "_");
    let starts_well = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    let is_reserved = name.to_ascii_lowercase().starts_with("xml");
    if starts_well && !is_reserved {
        name
    } else {
        format!("_{name}")
    }
}

fn write_element(writer: &mut Writer<Vec<u8>>, element: &Element) -> io::Result<()> {
    write_comments(writer, element, Place::Before)?;
    let mut start = BytesStart::new(&element.name);
    for attribute in &element.attributes {
        let value = printable(&attribute.value);
        start.push_attribute((attribute.name.as_str(), value.as_str()));
    }
    let has_comment_inside = element
        .comments
        .iter()
        .any(|comment| comment.place == Place::AtEnd);
    if element.children.is_empty() && element.text.is_empty() && !has_comment_inside {
        writer.write_event(Event::Empty(start))?;
    } else {
        writer.write_event(Event::Start(start))?;
        if !element.text.is_empty() {
            writer.write_event(Event::Text(BytesText::new(&printable(&element.text))))?;
        }
        for child in &element.children {
            write_element(writer, child)?;
        }
        write_comments(writer, element, Place::AtEnd)?;
        writer.write_event(Event::End(BytesEnd::new(&element.name)))?;
    }
    write_comments(writer, element, Place::After)
}

fn write_comments(writer: &mut Writer<Vec<u8>>, element: &Element, place: Place) -> io::Result<()> {
    for comment in &element.comments {
        if comment.place == place {
            let text = with_hyphens_apart(&printable(&comment.text));
            let comment = BytesComment::new(text.as_str())
                .map_err(|_| io::Error::other("a comment is not valid XML"))?;
            writer.write_event(Event::Comment(comment))?;
        }
    }
    Ok(())
}

/// People draw rules with hyphens in comments, which the engine reads and XML does not allow.
fn with_hyphens_apart(comment: &str) -> String {
    // One pass would leave a pair in `---`.
    let mut text = comment.replace("--", "- -").replace("--", "- -");
    if text.ends_with('-') {
        text.push(' ');
    }
    text
}

/// Replaces control characters, which XML cannot hold even when they are escaped.
fn printable(text: &str) -> String {
    let is_forbidden = |character: char| character < ' ' && !"\t\n\r".contains(character);
    text.replace(is_forbidden, "\u{fffd}")
}
