//! A tree of elements and attributes, which is all that Mannequin files hold. Names are matched in any letter case.

mod cryxml;

use std::collections::HashSet;

use quick_xml::events::{BytesComment, BytesEnd, BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer, XmlVersion};

use crate::formats::{FormatError, Result, limits, text};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// Mannequin has no use for it; it is kept so that it survives a save.
    pub text: String,
    /// These too are kept only for saving.
    pub comments: Vec<Comment>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Comment {
    place: Place,
    text: String,
}

/// Where a comment stands, from the element that keeps it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Place {
    Before,
    /// Inside, after the last child.
    AtEnd,
    /// Only a root has comments after it.
    After,
}

pub fn recognises(head: &[u8]) -> bool {
    head.starts_with(cryxml::MAGIC)
        || text::decode(head)
            .trim_start()
            .strip_prefix('<')
            .is_some_and(|rest| {
                rest.starts_with(|first: char| first.is_alphabetic() || "?!_".contains(first))
            })
}

impl Element {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// Text in any common encoding, or CryXmlB.
    pub fn parse(data: &[u8]) -> Result<Self> {
        limits::TEXT_BYTES.check(data.len())?;
        if data.starts_with(cryxml::MAGIC) {
            cryxml::read(data)
        } else {
            parse_text(&text::decode(data))
        }
    }

    pub fn to_bytes(&self) -> std::io::Result<Vec<u8>> {
        let mut writer = Writer::new_with_indent(Vec::new(), ' ', 1);
        self.write(&mut writer)?;
        Ok([writer.into_inner().as_slice(), b"\n"].concat())
    }

    fn write(&self, writer: &mut Writer<Vec<u8>>) -> std::io::Result<()> {
        self.write_comments(Place::Before, writer)?;
        let mut start = BytesStart::new(&self.name);
        for (name, value) in &self.attributes {
            start.push_attribute((name.as_str(), printable(value).as_str()));
        }
        let has_comment_inside = self
            .comments
            .iter()
            .any(|comment| comment.place == Place::AtEnd);
        if self.children.is_empty() && self.text.is_empty() && !has_comment_inside {
            writer.write_event(Event::Empty(start))?;
        } else {
            writer.write_event(Event::Start(start))?;
            if !self.text.is_empty() {
                writer.write_event(Event::Text(BytesText::new(&printable(&self.text))))?;
            }
            for child in &self.children {
                child.write(writer)?;
            }
            self.write_comments(Place::AtEnd, writer)?;
            writer.write_event(Event::End(BytesEnd::new(&self.name)))?;
        }
        self.write_comments(Place::After, writer)
    }

    fn write_comments(&self, place: Place, writer: &mut Writer<Vec<u8>>) -> std::io::Result<()> {
        for comment in self
            .comments
            .iter()
            .filter(|comment| comment.place == place)
        {
            // People draw rules with hyphens, which the engine reads and XML does not allow.
            let mut text = printable(&comment.text)
                .replace("--", "- -")
                .replace("--", "- -");
            if text.ends_with('-') {
                text.push(' ');
            }
            let comment = BytesComment::new(text.as_str())
                .map_err(|_| std::io::Error::other("a comment is not valid XML"))?;
            writer.write_event(Event::Comment(comment))?;
        }
        Ok(())
    }

    fn add_comments(&mut self, place: Place, texts: impl IntoIterator<Item = String>) {
        self.comments
            .extend(texts.into_iter().map(|text| Comment { place, text }));
    }

    /// The text of every comment that it and its descendants keep.
    fn comment_texts(&self) -> Vec<String> {
        self.all()
            .into_iter()
            .flat_map(|element| &element.comments)
            .map(|comment| comment.text.clone())
            .collect()
    }

    /// Removes a child, and leaves its comments where it stood.
    pub fn remove_child(&mut self, index: usize) {
        if index >= self.children.len() {
            return;
        }
        let texts = self.children.remove(index).comment_texts();
        let (heir, place) = match self.children.get_mut(index) {
            Some(next) => (next, Place::Before),
            None => (self, Place::AtEnd),
        };
        heir.comments
            .splice(0..0, texts.into_iter().map(|text| Comment { place, text }));
    }

    /// Becomes `other`, and keeps in front of it those of its comments that `other` lacks.
    pub fn replace_with(&mut self, mut other: Self) {
        let kept: HashSet<String> = other.comment_texts().into_iter().collect();
        other.add_comments(
            Place::Before,
            self.comment_texts()
                .into_iter()
                .filter(|text| !kept.contains(text)),
        );
        *self = other;
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(attribute))
            .map(|(_, value)| value.as_str())
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.get(attribute).is_some()
    }

    /// Empty if it is missing.
    pub fn text_of(&self, attribute: &str) -> &str {
        self.get(attribute).unwrap_or_default()
    }

    /// As C's `atof` reads it: the longest numeric prefix, else 0.
    pub fn number(&self, attribute: &str, default: f64) -> f64 {
        let Some(text) = self.get(attribute).map(str::trim_start) else {
            return default;
        };
        let length = text
            .bytes()
            .take(64)
            .take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte))
            .count();
        let number = (1..=length)
            .rev()
            .find_map(|end| text.get(..end)?.parse::<f64>().ok());
        number
            .unwrap_or(0.0)
            .clamp(f32::MIN.into(), f32::MAX.into())
    }

    /// As C's `strtoul` reads it, so that -1 is the largest value.
    pub fn unsigned(&self, attribute: &str, default: u32) -> u32 {
        let Some(text) = self.get(attribute).map(str::trim_start) else {
            return default;
        };
        let digits = text
            .trim_start_matches(['+', '-'])
            .chars()
            .map_while(|digit| digit.to_digit(10));
        let value = digits.fold(0u32, |value, digit| {
            value.saturating_mul(10).saturating_add(digit)
        });
        if text.starts_with('-') {
            value.wrapping_neg()
        } else {
            value
        }
    }

    pub fn flag(&self, attribute: &str) -> bool {
        self.text_of(attribute).trim().eq_ignore_ascii_case("true")
            || self.unsigned(attribute, 0) != 0
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.is(name))
    }

    /// The children of the first child of that name.
    pub fn section(&self, name: &str) -> &[Self] {
        self.child(name).map_or(&[], |section| &section.children)
    }

    pub fn set(&mut self, attribute: &str, value: impl ToString) {
        match self
            .attributes
            .iter_mut()
            .find(|(name, _)| name.eq_ignore_ascii_case(attribute))
        {
            Some((_, old)) => *old = value.to_string(),
            None => self.attributes.push((attribute.into(), value.to_string())),
        }
    }

    pub fn unset(&mut self, attribute: &str) {
        self.attributes
            .retain(|(name, _)| !name.eq_ignore_ascii_case(attribute));
    }

    pub fn with(mut self, attribute: &str, value: impl ToString) -> Self {
        self.set(attribute, value);
        self
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// The first child of that name, which is added if there is none.
    #[expect(clippy::indexing_slicing, reason = "the child was just found or added")]
    pub fn child_or_insert(&mut self, name: &str) -> &mut Self {
        let found = self.children.iter().position(|child| child.is(name));
        let index = found.unwrap_or(self.children.len());
        if found.is_none() {
            self.children.push(Self::new(name));
        }
        &mut self.children[index]
    }

    /// Edits the first child of that name, adding it if there is none.
    pub fn edit_child(&mut self, name: &str, edit: impl FnOnce(&mut Self)) {
        edit(self.child_or_insert(name));
    }

    /// Itself and everything below it.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self)
            .chain(self.children.iter().flat_map(Self::all))
            .collect()
    }

    pub fn edit_all(&mut self, edit: &mut impl FnMut(&mut Self)) {
        edit(self);
        self.children
            .iter_mut()
            .for_each(|child| child.edit_all(edit));
    }
}

/// XML cannot hold control characters, even escaped.
fn printable(text: &str) -> String {
    text.replace(
        |character: char| character < ' ' && !"\t\n\r".contains(character),
        "\u{fffd}",
    )
}

/// `text` as a name that XML allows for an element.
pub fn valid_name(text: &str) -> String {
    let name: String = text
        .chars()
        .map(|character| {
            if character.is_ascii_alphanumeric() || character == '-' {
                character
            } else {
                '_'
            }
        })
        .collect();
    let starts_well = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && !name.to_ascii_lowercase().starts_with("xml");
    if starts_well {
        name
    } else {
        format!("_{name}")
    }
}

fn parse_text(text: &str) -> Result<Element> {
    let fault = |position: u64, cause: &dyn std::fmt::Display| FormatError::Xml {
        line: 1 + text
            .bytes()
            .take(position as usize)
            .filter(|byte| *byte == b'\n')
            .count(),
        cause: format!("malformed XML: {cause}"),
    };
    let mut reader = Reader::from_str(text);
    // The elements whose end has not come yet, each with the position of its start.
    let mut open: Vec<(u64, Element)> = Vec::new();
    let mut root: Option<Element> = None;
    let mut comments = Vec::new();
    let mut elements = limits::XML_ELEMENTS.budget();
    let mut attributes = limits::XML_ATTRIBUTES.budget();
    loop {
        let at = reader.buffer_position();
        let event = reader
            .read_event()
            .map_err(|error| fault(reader.error_position(), &error))?;
        let finished = match &event {
            Event::Start(start) | Event::Empty(start) => {
                let mut element = element(start).map_err(|error| fault(at, &error))?;
                elements.spend(1)?;
                attributes.spend(element.attributes.len())?;
                element.add_comments(Place::Before, comments.drain(..));
                if matches!(event, Event::Start(_)) {
                    limits::XML_DEPTH.check(open.len())?;
                    open.push((at, element));
                    continue;
                }
                element
            }
            Event::End(_) => {
                let Some((_, mut element)) = open.pop() else {
                    continue;
                };
                element.text = element.text.trim().into();
                element.add_comments(Place::AtEnd, comments.drain(..));
                element
            }
            Event::Comment(comment) => {
                elements.spend(1)?;
                comments.push(comment.replace("\r\n", "\n"));
                continue;
            }
            Event::Eof => break,
            other => {
                if let Some((_, element)) = open.last_mut() {
                    element.text += &content(other);
                }
                continue;
            }
        };
        match open.last_mut() {
            Some((_, parent)) => parent.children.push(finished),
            None if root.is_some() => {
                return Err(fault(
                    at,
                    &format_args!("<{}> is a second root element", finished.name),
                ));
            }
            None => root = Some(finished),
        }
    }
    if let Some((at, element)) = open.last() {
        return Err(fault(
            *at,
            &format_args!("<{}> is never closed", element.name),
        ));
    }
    let mut root = root.ok_or_else(|| fault(text.len() as u64, &"there is no element"))?;
    root.add_comments(Place::After, comments);
    Ok(root)
}

fn element(start: &BytesStart) -> std::result::Result<Element, Box<dyn std::error::Error>> {
    /// The check for repeats takes the square of this.
    const MOST_ATTRIBUTES: usize = 256;
    let mut element = Element::new(start.name().0);
    for attribute in start.attributes() {
        let attribute = attribute?;
        element.attributes.push((
            attribute.key.0.into(),
            attribute
                .normalized_value(XmlVersion::Implicit1_0)?
                .into_owned(),
        ));
        if element.attributes.len() > MOST_ATTRIBUTES {
            return Err(format!(
                "<{}> has more than {MOST_ATTRIBUTES} attributes",
                element.name
            )
            .into());
        }
    }
    Ok(element)
}

fn content(event: &Event) -> String {
    match event {
        Event::Text(text) => text.xml10_content().into_owned(),
        Event::CData(text) => text.xml10_content().into_owned(),
        Event::GeneralRef(name) => {
            quick_xml::escape::unescape(&format!("&{};", name.xml10_content()))
                .unwrap_or_default()
                .into_owned()
        }
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::text::tests::as_saved;

    #[test]
    fn reads_the_same_however_it_was_saved() {
        let mut item = Element::new("Item").with("TagState", "café");
        item.add_comments(Place::Before, [" note ".into()]);
        let clean = Element::new("History").holding([item]);
        for bytes in as_saved(
            "<?xml version=\"1.0\" encoding=\"us-ascii\"?>\n<History>\n <!-- note -->\n <Item  TagState = 'café' />\n</History>\n\n",
        ) {
            assert!(recognises(&bytes));
            assert_eq!(Element::parse(&bytes).unwrap(), clean);
        }
    }

    #[test]
    fn malformed_xml_gives_its_line() {
        for (text, expected) in [
            ("<a>\n<b>\n</a>", 3),
            ("<a>\n\n\n<b c=1/></a>", 4),
            ("<a>\n<b>", 2),
            ("<a/>\n<b/>", 2),
        ] {
            assert!(
                matches!(Element::parse(text.as_bytes()), Err(FormatError::Xml { line, .. }) if line == expected),
                "{text}"
            );
        }
        assert!(matches!(
            Element::parse("<a>".repeat(500).as_bytes()),
            Err(FormatError::OverLimit { .. })
        ));
    }

    #[test]
    fn any_text_survives_writing() {
        let element = Element {
            text: "a & <b>".into(),
            ..Element::new("a").with("b", "\"<&'>\n\tx")
        };
        assert_eq!(
            Element::parse(&element.to_bytes().unwrap()).unwrap(),
            element
        );
    }

    #[test]
    fn comments_survive_writing_and_the_removal_of_their_element() {
        let text =
            "<!--top--><a><!--first--><b><!--inside--></b><c/><!--a---rule--></a><!--bottom-->";
        let mut root = Element::parse(text.as_bytes()).unwrap();
        let written = |root: &Element| {
            String::from_utf8(root.to_bytes().unwrap())
                .unwrap()
                .replace(['\n', ' '], "")
        };
        assert_eq!(written(&root), text);
        root.remove_child(0);
        root.children[0].replace_with(Element::new("d"));
        assert_eq!(
            written(&root),
            "<!--top--><a><!--first--><!--inside--><d/><!--a---rule--></a><!--bottom-->"
        );
    }

    #[test]
    fn too_many_elements_are_refused() {
        let text = format!("<a>{}</a>", "<b/>".repeat(limits::XML_ELEMENTS.most));
        assert!(
            Element::parse(text.as_bytes())
                .unwrap_err()
                .to_string()
                .contains("past the limit of 1000000")
        );
    }

    #[test]
    fn numbers_are_read_as_c_reads_them() {
        let element = Element::new("a")
            .with("time", "-4.5e+001s")
            .with("word", "x")
            .with("Index", "-1")
            .with("on", "TRUE");
        assert_eq!(
            ["Time", "word", "missing"].map(|name| element.number(name, 7.0)),
            [-45.0, 0.0, 7.0]
        );
        assert_eq!(
            (
                element.unsigned("index", 0),
                element.flag("on"),
                element.flag("word")
            ),
            (u32::MAX, true, false)
        );
    }
}
