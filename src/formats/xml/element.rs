//! The tree, and the ways to search and change it.

use std::collections::HashSet;

/// An XML element. Its name and those of its attributes are matched in any letter case, as the
/// engine matches them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
    /// Mannequin has no use for text; it is kept so that it survives a save.
    pub text: String,
    /// Comments too are kept only for saving.
    pub comments: Vec<Comment>,
}

/// An attribute, with the escapes in its value resolved.
#[derive(Debug, Clone, PartialEq)]
pub struct Attribute {
    pub name: String,
    pub value: String,
}

/// A comment, which the nearest element keeps so that the two move together.
#[derive(Debug, Clone, PartialEq)]
pub struct Comment {
    pub(super) place: Place,
    pub(super) text: String,
}

/// Where a comment stands, seen from the element that keeps it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Before,
    /// It stands inside, after the last child.
    AtEnd,
    /// Only a root has comments after it.
    After,
}

impl Element {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// The same element with this attribute set.
    pub fn with(mut self, attribute: &str, value: impl ToString) -> Self {
        self.set(attribute, value);
        self
    }

    /// The same element with these children added.
    pub fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Whether it has that name.
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The value of an attribute.
    pub fn get(&self, attribute: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|own| own.is(attribute))?;
        Some(&found.value)
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.get(attribute).is_some()
    }

    /// The value of an attribute, which is empty if the attribute is missing.
    pub fn text_of(&self, attribute: &str) -> &str {
        self.get(attribute).unwrap_or_default()
    }

    /// Sets an attribute. One that is there already keeps its place and its spelling.
    pub fn set(&mut self, attribute: &str, value: impl ToString) {
        let value = value.to_string();
        match self.attributes.iter_mut().find(|own| own.is(attribute)) {
            Some(old) => old.value = value,
            None => self.attributes.push(Attribute {
                name: attribute.into(),
                value,
            }),
        }
    }

    pub fn unset(&mut self, attribute: &str) {
        self.attributes.retain(|own| !own.is(attribute));
    }

    /// The first child of that name.
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.is(name))
    }

    /// The first child of that name, which is added if there is none.
    #[expect(clippy::indexing_slicing, reason = "the child was just found or added")]
    pub fn child_or_insert(&mut self, name: &str) -> &mut Self {
        let index = match self.children.iter().position(|child| child.is(name)) {
            Some(index) => index,
            None => {
                self.children.push(Self::new(name));
                self.children.len() - 1
            }
        };
        &mut self.children[index]
    }

    /// The children of the first child of that name.
    pub fn section(&self, name: &str) -> &[Self] {
        match self.child(name) {
            Some(section) => &section.children,
            None => &[],
        }
    }

    /// The element itself and everything below it, in the order of the file.
    pub fn all(&self) -> Vec<&Self> {
        let mut elements = vec![self];
        for child in &self.children {
            elements.extend(child.all());
        }
        elements
    }

    /// Edits the element itself and everything below it.
    pub fn edit_all(&mut self, edit: &mut impl FnMut(&mut Self)) {
        edit(self);
        for child in &mut self.children {
            child.edit_all(edit);
        }
    }

    /// Removes a child, which must exist, and leaves its comments where it stood.
    pub fn remove_child(&mut self, index: usize) {
        let texts = self.children.remove(index).comment_texts();
        match self.children.get_mut(index) {
            Some(next_child) => next_child.prepend_comments(Place::Before, texts),
            None => self.prepend_comments(Place::AtEnd, texts),
        }
    }

    /// Becomes `other`, and keeps in front of it those of its comments that `other` lacks.
    pub fn replace_with(&mut self, mut other: Self) {
        let kept: HashSet<String> = other.comment_texts().into_iter().collect();
        let mut lacking = self.comment_texts();
        lacking.retain(|text| !kept.contains(text));
        other.append_comments(Place::Before, lacking);
        *self = other;
    }

    pub(super) fn append_comments(&mut self, place: Place, texts: Vec<String>) {
        let comments = texts.into_iter().map(|text| Comment { place, text });
        self.comments.extend(comments);
    }

    fn prepend_comments(&mut self, place: Place, texts: Vec<String>) {
        let comments = texts.into_iter().map(|text| Comment { place, text });
        self.comments.splice(0..0, comments);
    }

    /// The text of every comment that it and its descendants keep.
    fn comment_texts(&self) -> Vec<String> {
        self.all()
            .into_iter()
            .flat_map(|element| &element.comments)
            .map(|comment| comment.text.clone())
            .collect()
    }
}

impl Attribute {
    fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}
