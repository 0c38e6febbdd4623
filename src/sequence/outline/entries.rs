//! The lists of an outline.

use crate::sequence::setup::resolved::Setup;
use crate::sequence::setup::tags::Key;

/// The contents of a setup, with a mark on each clip that is not open.
#[derive(Debug)]
pub struct Outline {
    /// The groups in the order of their file, and then the tags that are in none.
    pub tag_groups: Vec<TagGroup>,
    /// The FragmentIDs, sorted by name.
    pub ids: Vec<ListedId>,
    pub(super) setup: Setup,
}

/// Some global tags.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TagGroup {
    /// The tags of a named group exclude each other. Those with no group do not.
    pub name: Option<String>,
    pub tags: Vec<String>,
}

/// A FragmentID, with all that the databases hold for it.
#[derive(Debug)]
pub struct ListedId {
    pub name: String,
    /// The scopes that it takes unless its tags override them.
    pub scopes: Vec<String>,
    pub is_persistent: bool,
    pub fragments: Vec<ListedFragment>,
    /// The transitions into it and out of it.
    pub transitions: Vec<ListedTransition>,
    /// How many of its fragments lack a clip.
    pub incomplete_count: usize,
    /// Its name and those of its tags and clips, in lower case, with a space between each two.
    pub search_text: String,
}

/// One option under one set of tags.
#[derive(Debug)]
pub struct ListedFragment {
    pub tags: Vec<String>,
    pub fragtags: Vec<String>,
    /// Its position among the fragments that have the same tags.
    pub option: usize,
    pub option_count: usize,
    /// The name of the scope that it plays on.
    pub scope: String,
    /// Its clips, layer by layer.
    pub clips: Vec<ListedClip>,
    /// The types of its procedural clips.
    pub procedurals: Vec<String>,
    pub(super) slot: FragmentSlot,
}

/// Where a fragment is in the setup, and where it plays.
#[derive(Debug, Clone)]
pub(super) struct FragmentSlot {
    pub id: usize,
    pub key: Key,
    pub binding: Binding,
    /// There is none if no scope of its database's contexts would ever choose it.
    pub scope: Option<usize>,
}

/// A context, and the position of one of the entries that it can be bound to.
#[derive(Debug, Clone, Copy)]
pub(super) struct Binding {
    pub context: usize,
    pub entry: usize,
}

/// A clip that a fragment or a transition names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedClip {
    pub name: String,
    pub is_missing: bool,
}

/// One way from a FragmentID to another.
#[derive(Debug, Clone, PartialEq)]
pub struct ListedTransition {
    /// Each side is a FragmentID or `any`, with the tags that it needs in brackets.
    pub from: String,
    pub to: String,
    pub clips: Vec<ListedClip>,
    /// The seconds over which the new fragment fades in.
    pub fade: Option<f64>,
}

/// A position in `Outline::ids`, and one among the fragments of that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FragmentPlace {
    pub id: usize,
    pub fragment: usize,
}

impl Outline {
    pub fn fragment(&self, place: FragmentPlace) -> Option<&ListedFragment> {
        self.ids.get(place.id)?.fragments.get(place.fragment)
    }

    /// What to call a fragment: its FragmentID, then its tags and its option if it has any.
    pub fn title(&self, place: FragmentPlace) -> Option<String> {
        let fragment = self.fragment(place)?;
        let mut title = with_tags(
            &self.ids[place.id].name,
            &[fragment.tags.as_slice(), &fragment.fragtags].concat(),
        );
        if fragment.option_count > 1 {
            title += &format!(", option {}", fragment.option + 1);
        }
        Some(title)
    }
}

impl ListedFragment {
    pub fn lacks_clips(&self) -> bool {
        self.clips.iter().any(|clip| clip.is_missing)
    }
}

/// Writes `Idle (stand+bow)`, or just the name if there are no tags.
pub(super) fn with_tags(name: &str, tags: &[String]) -> String {
    if tags.is_empty() {
        name.into()
    } else {
        format!("{name} ({})", tags.join("+"))
    }
}
