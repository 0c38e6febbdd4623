//! The controller definition: scopes, and which of them each FragmentID takes.

use std::collections::HashMap;

use super::{extra, has_name};
use crate::formats::xml::Element;

/// A set of scopes is the bits of a 64-bit number.
pub const MOST_SCOPES: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub struct Scope {
    pub name: String,
    pub layer: u32,
    pub layer_count: u32,
    pub context: String,
    pub tags: String,
    /// The tags of its context.
    pub context_tags: String,
    pub mask: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Override {
    pub tags: String,
    pub fragtags: String,
    pub scopes: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FragmentDef {
    pub name: String,
    pub scopes: String,
    pub persistent: bool,
    pub auto_reinstall: bool,
    pub overrides: Vec<Override>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Controller {
    pub tag_file: String,
    pub fragment_id_file: String,
    /// The first `MOST_SCOPES`.
    pub scopes: Vec<Scope>,
    pub has_too_many_scopes: bool,
    pub fragments: Vec<FragmentDef>,
    pub masks_replace_scopes: bool,
}

impl Controller {
    pub fn read(root: &Element) -> Self {
        let file = |section: &str| {
            root.child(section)
                .map_or("", |child| child.text_of("filename"))
                .to_owned()
        };
        // In reverse, so that the first of two contexts with one name stands.
        let contexts = root.section("ScopeContextDefs").iter().rev();
        let tags_of_context: HashMap<String, &str> = contexts
            .map(|context| (context.name.to_ascii_lowercase(), context.text_of("tags")))
            .collect();
        let context_tags = |name: &str| tags_of_context.get(&name.to_ascii_lowercase()).copied();
        let scope = |scope: &Element| Scope {
            name: scope.name.clone(),
            layer: scope.unsigned("layer", 0),
            layer_count: scope.unsigned("numLayers", 0),
            context: scope.text_of("context").into(),
            tags: scope.text_of("Tags").into(),
            context_tags: context_tags(scope.text_of("context"))
                .unwrap_or_default()
                .into(),
            mask: scope.get(extra::MASK).map(String::from),
        };
        let rule = |rule: &Element| Override {
            tags: rule.text_of("tags").into(),
            fragtags: rule.text_of("fragTags").into(),
            scopes: rule.text_of("scopes").into(),
        };
        let fragment = |fragment: &Element| FragmentDef {
            name: fragment.name.clone(),
            scopes: fragment.text_of("scopes").into(),
            persistent: has_name(fragment.text_of("flags"), "Persistent"),
            auto_reinstall: has_name(fragment.text_of("flags"), "AutoReinstall"),
            overrides: fragment
                .children
                .iter()
                .filter(|child| child.is("Override"))
                .map(rule)
                .collect(),
        };
        Self {
            tag_file: file("Tags"),
            fragment_id_file: file("Fragments"),
            scopes: root
                .section("ScopeDefs")
                .iter()
                .take(MOST_SCOPES)
                .map(scope)
                .collect(),
            fragments: root.section("FragmentDefs").iter().map(fragment).collect(),
            has_too_many_scopes: root.section("ScopeDefs").len() > MOST_SCOPES,
            masks_replace_scopes: root.flag(extra::LANES),
        }
    }
}
