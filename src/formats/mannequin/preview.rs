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
    pub name: String,
    pub context: String,
    pub database: String,
    /// Whether the context is bound to it from the start.
    pub enabled: bool,
    /// The global tags that switch it in.
    pub tags: String,
    pub model: String,
    /// The socket that the model is attached to, which is empty if it stands by itself.
    pub attachment: String,
    /// The context of the character that has the socket.
    pub attachment_context: String,
    /// The model's node that lies on the socket.
    pub attachment_helper: String,
    pub start_position: [f32; 3],
    /// Angles about x, y and z in turn, in degrees.
    pub start_rotation: [f32; 3],
}

impl Preview {
    pub fn read(root: &Element) -> Self {
        let controller_file = match root.child("controllerDef") {
            Some(link) => link.text_of("filename").into(),
            None => String::new(),
        };
        let contexts = Self::entries(root)
            .filter(|entry| !entry.context.is_empty())
            .collect();
        Self {
            controller_file,
            contexts,
        }
    }

    /// Reads every entry, including those that name no context.
    pub fn entries(root: &Element) -> impl Iterator<Item = ContextData> {
        root.section("contexts").iter().map(ContextData::read)
    }
}

impl ContextData {
    fn read(element: &Element) -> Self {
        Self {
            name: element.text_of("name").into(),
            context: element.text_of("context").into(),
            database: element.text_of("database").into(),
            enabled: element.flag("enabled"),
            tags: element.text_of("tags").into(),
            model: element.text_of("model").into(),
            attachment: element.text_of("attachment").into(),
            attachment_context: element.text_of("attachmentContext").into(),
            attachment_helper: element.text_of("attachmentHelper").into(),
            start_position: vector(element.text_of("startPosition")),
            start_rotation: vector(element.text_of("startRotation")),
        }
    }
}

/// Reads `x,y,z`. A part that is missing, or is no finite number, is 0.
fn vector(text: &str) -> [f32; 3] {
    let mut vector = [0.0; 3];
    for (value, part) in vector.iter_mut().zip(text.split(',')) {
        if let Ok(number) = part.trim().parse::<f32>()
            && number.is_finite()
        {
            *value = number;
        }
    }
    vector
}
