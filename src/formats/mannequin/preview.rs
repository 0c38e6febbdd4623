//! The preview setup: a controller definition, and a database for each context.

use crate::formats::xml::Element;

#[derive(Debug, Clone, PartialEq)]
pub struct ContextData {
    pub context: String,
    pub database: String,
    pub enabled: bool,
    /// Global tags that switch it in.
    pub tags: String,
    pub model: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Preview {
    pub controller_file: String,
    pub contexts: Vec<ContextData>,
}

impl Preview {
    pub fn read(root: &Element) -> Self {
        let entry = |entry: &Element| ContextData {
            context: entry.text_of("context").into(),
            database: entry.text_of("database").into(),
            enabled: entry.flag("enabled"),
            tags: entry.text_of("tags").into(),
            model: entry.text_of("model").into(),
        };
        Self {
            controller_file: root
                .child("controllerDef")
                .map_or("", |child| child.text_of("filename"))
                .into(),
            contexts: root
                .section("contexts")
                .iter()
                .map(entry)
                .filter(|entry| !entry.context.is_empty())
                .collect(),
        }
    }
}
