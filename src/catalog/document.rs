use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::tags::Rank;
use crate::formats::xml::Element;

/// The attributes of which an item of a sequence has at least one.
const ITEM_ATTRIBUTES: [&str; 3] = ["FragmentID", "TagState", "ParamName"];

/// A Mannequin file. The catalog only notes it, and `sequence` reads it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub path: PathBuf,
    pub kind: DocumentKind,
    pub rank: Rank,
}

/// The part that a file plays in a Mannequin project.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum DocumentKind {
    Sequence,
    Preview,
    Controller,
    Database,
    Tags,
}

impl DocumentKind {
    /// Tells a Mannequin file by its root element.
    pub fn of(root: &Element) -> Option<Self> {
        let is_item = |child: &Element| ITEM_ATTRIBUTES.iter().any(|name| child.has(name));
        match root.name.to_ascii_lowercase().as_str() {
            "mannequinpreview" => Some(Self::Preview),
            "controllerdef" => Some(Self::Controller),
            "animdb" => Some(Self::Database),
            "tagdefinition" => Some(Self::Tags),
            "history" => Some(Self::Sequence),
            // The engine checks no element name in a sequence.
            _ if root.children.iter().any(is_item) => Some(Self::Sequence),
            _ => None,
        }
    }
}
