//! The controller definition: scopes, and which of them each FragmentID takes.

use std::collections::HashMap;

use super::extra;
use super::lists::has_name;
use crate::formats::xml::Element;

/// A set of scopes is the bits of a 64-bit number.
pub const MOST_SCOPES: usize = 64;

/// A controller definition as it is stored.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Controller {
    pub tag_file: String,
    pub fragment_id_file: String,
    /// This holds no more than the first `MOST_SCOPES`.
    pub scopes: Vec<Scope>,
    pub has_too_many_scopes: bool,
    pub fragments: Vec<FragmentDef>,
    /// Whether it has the attribute `extra::LANES`.
    pub masks_replace_scopes: bool,
}

/// A run of one character's animation layers, which plays one fragment at a time.
#[derive(Debug, Clone, PartialEq)]
pub struct Scope {
    pub name: String,
    /// The first of its layers.
    pub layer: u32,
    pub layer_count: u32,
    /// The name of the context, or character, that it belongs to.
    pub context: String,
    /// The tags that a fragment must have to play on it.
    pub tags: String,
    /// The tags that its context asks for as well.
    pub context_tags: String,
    /// The name of the rig mask that it plays through.
    pub mask: Option<String>,
}

/// The scopes and flags of one FragmentID.
#[derive(Debug, Clone, PartialEq)]
pub struct FragmentDef {
    pub name: String,
    pub scopes: String,
    /// Whether it keeps its scopes once it has played out.
    pub persistent: bool,
    /// Whether it chooses its fragment again when the tags change.
    pub auto_reinstall: bool,
    pub overrides: Vec<Override>,
}

/// The scopes that a FragmentID takes under certain tags, in place of its usual ones.
#[derive(Debug, Clone, PartialEq)]
pub struct Override {
    pub tags: String,
    pub fragtags: String,
    pub scopes: String,
}

impl Controller {
    pub fn read(root: &Element) -> Self {
        let context_tags = context_tags(root);
        let scope_defs = root.section("ScopeDefs");
        let scopes = scope_defs
            .iter()
            .take(MOST_SCOPES)
            .map(|scope| Scope::read(scope, &context_tags));
        let fragments = root.section("FragmentDefs").iter().map(FragmentDef::read);
        Self {
            tag_file: file_named_by(root, "Tags"),
            fragment_id_file: file_named_by(root, "Fragments"),
            scopes: scopes.collect(),
            has_too_many_scopes: scope_defs.len() > MOST_SCOPES,
            fragments: fragments.collect(),
            masks_replace_scopes: root.flag(extra::LANES),
        }
    }
}

fn file_named_by(root: &Element, child: &str) -> String {
    match root.child(child) {
        Some(child) => child.text_of("filename").into(),
        None => String::new(),
    }
}

/// The tags of each context, by its name in lower case. Of two with one name, the first counts.
fn context_tags(root: &Element) -> HashMap<String, &str> {
    let mut tags = HashMap::new();
    for context in root.section("ScopeContextDefs") {
        tags.entry(context.name.to_ascii_lowercase())
            .or_insert(context.text_of("tags"));
    }
    tags
}

impl Scope {
    fn read(element: &Element, context_tags: &HashMap<String, &str>) -> Self {
        let context = element.text_of("context");
        let context_tags = context_tags.get(&context.to_ascii_lowercase()).copied();
        Self {
            name: element.name.clone(),
            layer: element.unsigned("layer", 0),
            layer_count: element.unsigned("numLayers", 0),
            context: context.into(),
            tags: element.text_of("Tags").into(),
            context_tags: context_tags.unwrap_or_default().into(),
            mask: element.get(extra::MASK).map(String::from),
        }
    }
}

impl FragmentDef {
    fn read(element: &Element) -> Self {
        let flags = element.text_of("flags");
        let overrides = element.children.iter().filter(|child| child.is("Override"));
        Self {
            name: element.name.clone(),
            scopes: element.text_of("scopes").into(),
            persistent: has_name(flags, "Persistent"),
            auto_reinstall: has_name(flags, "AutoReinstall"),
            overrides: overrides.map(Override::read).collect(),
        }
    }
}

impl Override {
    fn read(element: &Element) -> Self {
        Self {
            tags: element.text_of("tags").into(),
            fragtags: element.text_of("fragTags").into(),
            scopes: element.text_of("scopes").into(),
        }
    }
}
