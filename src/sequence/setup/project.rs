//! The game project that a preview setup belongs to, and the model files that it names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::references::{normalised, root_of};
use crate::families::FAMILIES;
use crate::formats::mannequin::preview::Preview;
use crate::formats::xml::Element;
use crate::storage::Source;

/// What lies on disk around a preview setup. It is empty for a sequence that has none.
#[derive(Debug, Clone, Default)]
pub struct Project {
    /// The folder that the setup's references count from. A setup that names no model is of no
    /// game, and has none.
    pub root: Option<PathBuf>,
    /// The file of each model that was found, by its `normalised` reference.
    models: HashMap<String, Arc<Source>>,
}

impl Project {
    /// Looks for the models of the preview setup `root`, which was read from `path`.
    pub fn around(root: &Element, path: &Path) -> Self {
        let mut project = Self::default();
        let preview = Preview::read(root);
        let mut references: Vec<String> = Preview::entries(root)
            .map(|entry| normalised(&entry.model))
            .filter(|reference| !reference.is_empty())
            .collect();
        references.sort();
        references.dedup();
        if !references.is_empty() {
            project.root = root_of(&preview.controller_file, path);
        }
        for family in FAMILIES {
            project
                .models
                .extend(family.setup_models(&references, path));
        }
        project
    }

    /// The file of the model that `reference` names, if it was found.
    pub fn model(&self, reference: &str) -> Option<&Arc<Source>> {
        self.models.get(&normalised(reference))
    }

    /// The files on disk that hold its models: their own, or their packages.
    pub fn model_files(&self) -> impl Iterator<Item = &Path> {
        let files = self.models.values().filter_map(|source| source.file());
        files.map(|file| file.path.as_path())
    }

    /// Whether `source` is in a file under the project's root.
    pub fn holds(&self, source: &Source) -> bool {
        source
            .file()
            .is_some_and(|file| self.holds_file(&file.path))
    }

    pub fn holds_file(&self, file: &Path) -> bool {
        let Some(root) = &self.root else {
            return false;
        };
        std::path::absolute(file).is_ok_and(|path| path.starts_with(root))
    }
}
