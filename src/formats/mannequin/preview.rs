//! The preview setup: a controller definition, and a database for each context.

use crate::formats::xml::Element;

/// A preview setup as it is stored.
#[derive(Debug, Clone, PartialEq)]
pub struct Preview {
    pub controller_file: String,
    /// Entries that name no context are left out.
    pub contexts: Vec<ContextData>,
}

/// A database and a model that a context can be bound to.
#[derive(Debug, Clone, PartialEq)]
pub struct ContextData {
    pub context: String,
    pub database: String,
    /// Whether the context is bound to it from the start.
    pub enabled: bool,
    /// The global tags that switch it in.
    pub tags: String,
    pub model: String,
}

impl Preview {
    pub fn read(root: &Element) -> Self {
        let controller_file = match root.child("controllerDef") {
            Some(link) => link.text_of("filename").into(),
            None => String::new(),
        };
        let contexts = root
            .section("contexts")
            .iter()
            .map(ContextData::read)
            .filter(|entry| !entry.context.is_empty())
            .collect();
        Self {
            controller_file,
            contexts,
        }
    }
}

impl ContextData {
    fn read(element: &Element) -> Self {
        Self {
            context: element.text_of("context").into(),
            database: element.text_of("database").into(),
            enabled: element.flag("enabled"),
            tags: element.text_of("tags").into(),
            model: element.text_of("model").into(),
        }
    }
}
