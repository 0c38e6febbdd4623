//! A tag file, or a FragmentID file: the format is the same.

use crate::formats::xml::Element;
use crate::formats::{FormatError, Result};

/// A tag file as it is stored, without the tags of the files that it imports.
#[derive(Debug, Clone, PartialEq)]
pub struct TagFile {
    pub imports: Vec<String>,
    pub tags: Vec<Tag>,
}

/// A tag or a FragmentID.
#[derive(Debug, Clone, PartialEq)]
pub struct Tag {
    pub name: String,
    /// A tag outweighs all those of lower priority together.
    pub priority: u32,
    /// Tags of one group exclude each other.
    pub group: Option<String>,
    /// A FragmentID names the file of its fragtags here.
    pub fragtag_file: String,
}

impl TagFile {
    /// Reads version 1 or 2, and fails on any other.
    pub fn read(root: &Element) -> Result<Self> {
        match root.unsigned("version", 1) {
            1 => Ok(Self {
                imports: Vec::new(),
                tags: read_tags(&root.children, |element| &element.name),
            }),
            2 => {
                let imports = root.section("Imports").iter();
                let files = imports.map(|import| import.text_of("filename").into());
                Ok(Self {
                    imports: files.collect(),
                    tags: read_tags(root.section("Tags"), |element| element.text_of("name")),
                })
            }
            other => Err(FormatError::Unsupported(format!(
                "its version is {other}, not 1 or 2"
            ))),
        }
    }
}

/// Reads a list in which an entry with children is a group, and any other is a tag.
fn read_tags(entries: &[Element], name_of: fn(&Element) -> &str) -> Vec<Tag> {
    let read_tag = |element: &Element, group: Option<&str>| Tag {
        name: name_of(element).into(),
        priority: element.unsigned("priority", 0),
        group: group.map(String::from),
        fragtag_file: element.text_of("subTagDef").into(),
    };
    let mut tags = Vec::new();
    for entry in entries {
        if entry.children.is_empty() {
            tags.push(read_tag(entry, None));
        }
        for member in &entry.children {
            tags.push(read_tag(member, Some(name_of(entry))));
        }
    }
    tags
}
