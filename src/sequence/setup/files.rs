//! The XML files of a setup, held whole so that what we do not understand survives a save.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::references::normalised;
use crate::formats::mannequin::controller::Controller;
use crate::formats::mannequin::database::Animation;
use crate::formats::mannequin::preview::Preview;
use crate::formats::xml::Element;

/// The name of the shown character's context in a setup that gives it none.
pub const DEFAULT_CONTEXT: &str = "Character";

/// A preview setup and the files that it leads to. Clones share each file until one of them edits
/// it, so that a step to undo costs little.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SetupFiles {
    pub preview: Arc<Element>,
    /// The root of each other file, by its `normalised` reference.
    files: BTreeMap<String, Arc<Element>>,
}

impl SetupFiles {
    /// The root of the file that `reference` names, however that is spelled.
    pub fn get(&self, reference: &str) -> Option<&Element> {
        self.files.get(&normalised(reference)).map(Arc::as_ref)
    }

    /// The file, if its root element has the name `root`.
    pub fn get_as(&self, reference: &str, root: &str) -> Option<&Element> {
        self.get(reference).filter(|file| file.is(root))
    }

    pub fn get_mut(&mut self, reference: &str) -> Option<&mut Element> {
        let file = self.files.get_mut(&normalised(reference))?;
        Some(Arc::make_mut(file))
    }

    pub fn preview_mut(&mut self) -> &mut Element {
        Arc::make_mut(&mut self.preview)
    }

    pub fn insert(&mut self, reference: &str, root: Element) {
        self.files.insert(normalised(reference), Arc::new(root));
    }

    /// Edits every element of the preview setup and of each file.
    pub fn edit_all(&mut self, edit: &mut impl FnMut(&mut Element)) {
        for file in self.files.values_mut() {
            Arc::make_mut(file).edit_all(edit);
        }
        self.preview_mut().edit_all(edit);
    }

    /// The reference and the root of each file but the preview setup.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Element)> {
        self.files
            .iter()
            .map(|(reference, file)| (reference.as_str(), file.as_ref()))
    }

    /// The reference and the root of each animation database.
    pub fn databases(&self) -> impl Iterator<Item = (&str, &Element)> {
        self.iter().filter(|(_, file)| file.is("AnimDB"))
    }

    /// Every animation in the database at `reference`, and in its sub-databases.
    pub fn animations_of(&self, reference: &str) -> Vec<Animation> {
        let mut animations = Vec::new();
        let mut seen = HashSet::new();
        let mut pending = vec![reference];
        while let Some(reference) = pending.pop() {
            if seen.insert(normalised(reference))
                && let Some(database) = self.get_as(reference, "AnimDB")
            {
                for element in database.all() {
                    if element.is("Animation") {
                        animations.push(Animation::read(element));
                    } else if element.is("SubADB") {
                        pending.push(element.text_of("File"));
                    }
                }
            }
        }
        animations
    }

    /// The reference of the controller definition.
    pub fn controller_file(&self) -> String {
        Preview::read(&self.preview).controller_file
    }

    /// The controller definition, which is empty if the setup has none.
    pub fn controller(&self) -> Controller {
        match self.get(&self.controller_file()) {
            Some(root) => Controller::read(root),
            None => Controller::default(),
        }
    }

    /// The root of the controller definition, for editing.
    pub fn controller_mut(&mut self) -> Option<&mut Element> {
        self.get_mut(&self.controller_file())
    }

    /// Adds a controller definition, and points the preview setup at it.
    pub fn set_controller(&mut self, reference: &str, root: Element) {
        self.insert(reference, root);
        let link = self.preview_mut().child_or_insert("controllerDef");
        link.set("filename", reference);
    }

    /// The context of the character that is shown: the first enabled one that has scopes, or else
    /// that of the lowest layer.
    pub fn main_context(&self) -> String {
        let scopes = self.controller().scopes;
        for entry in Preview::read(&self.preview).contexts {
            let has_scopes = scopes
                .iter()
                .any(|scope| scope.context.eq_ignore_ascii_case(&entry.context));
            if entry.enabled && (has_scopes || scopes.is_empty()) {
                return entry.context;
            }
        }
        let lowest = scopes
            .into_iter()
            .min_by_key(|scope| (scope.layer_count == 0, scope.layer));
        match lowest {
            Some(scope) => scope.context,
            None => DEFAULT_CONTEXT.into(),
        }
    }

    /// The reference of the main context's database, which is empty if it has none.
    pub fn main_database(&self) -> String {
        let context = self.main_context();
        for entry in Preview::read(&self.preview).contexts {
            if entry.enabled && entry.context.eq_ignore_ascii_case(&context) {
                return entry.database;
            }
        }
        String::new()
    }

    /// The reference of the character's database if that is loaded, or else of the main one.
    pub fn database_of(&self, character: Option<usize>) -> String {
        if let Some(position) = character
            && let Some(entry) = Preview::entries(&self.preview).nth(position)
            && self.get_as(&entry.database, "AnimDB").is_some()
        {
            return entry.database;
        }
        self.main_database()
    }
}
