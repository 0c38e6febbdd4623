//! A tag file, or a FragmentID file: the format is the same.

use crate::formats::xml::Element;
use crate::formats::{FormatError, Result};

#[derive(Debug, Clone, PartialEq)]
pub struct Tag {
    pub name: String,
    pub priority: u32,
    /// Tags of one group exclude each other.
    pub group: Option<String>,
    /// For a FragmentID, the file of its fragtags.
    pub fragtag_file: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TagFile {
    pub imports: Vec<String>,
    pub tags: Vec<Tag>,
}

impl TagFile {
    pub fn read(root: &Element) -> Result<Self> {
        let version = root.unsigned("version", 1);
        let (imports, entries) = match version {
            1 => (&[][..], root.children.as_slice()),
            2 => (root.section("Imports"), root.section("Tags")),
            other => {
                return Err(FormatError::Unsupported(format!(
                    "its version is {other}, not 1 or 2"
                )));
            }
        };
        // Version 1 uses element names as names.
        let name = |element: &Element| {
            if version == 1 {
                element.name.clone()
            } else {
                element.text_of("name").into()
            }
        };
        let tag = |element: &Element, group: Option<&Element>| Tag {
            name: name(element),
            priority: element.unsigned("priority", 0),
            group: group.map(name),
            fragtag_file: element.text_of("subTagDef").into(),
        };
        let tags = entries
            .iter()
            .flat_map(|entry| match entry.children.as_slice() {
                [] => vec![tag(entry, None)],
                members => members
                    .iter()
                    .map(|member| tag(member, Some(entry)))
                    .collect(),
            });
        Ok(Self {
            imports: imports
                .iter()
                .map(|import| import.text_of("filename").into())
                .collect(),
            tags: tags.collect(),
        })
    }
}
