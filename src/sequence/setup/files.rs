//! The XML files of a setup, held whole so that what we do not understand survives a save.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::known_files::KnownFiles;
use crate::formats::limits;
use crate::formats::xml::Element;
use crate::problem::Problem;

/// The attributes that hold a path to another file, and the elements that they count on.
const REFERENCES: [(&str, &str); 12] = [
    ("controllerDef", "filename"),
    ("contextData", "database"),
    ("Tags", "filename"),
    ("Fragments", "filename"),
    ("Import", "filename"),
    ("Tag", "subTagDef"),
    ("AnimDB", "FragDef"),
    ("AnimDB", "TagDef"),
    ("AnimDB", "Def"),
    ("SubADB", "File"),
    ("contextData", "controllerDef"),
    ("contextData", "slaveDatabase"),
];
/// The largest real setups have about a hundred.
const MOST_FILES: usize = 2000;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct SetupFiles {
    pub preview: Arc<Element>,
    /// By their reference, in the form of `normalised`.
    files: BTreeMap<String, Arc<Element>>,
}

pub fn normalised(reference: &str) -> String {
    let lower = reference.trim().to_lowercase();
    lower
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "."))
        .collect::<Vec<_>>()
        .join("/")
}

pub fn reference_attributes(element: &Element) -> Vec<&'static str> {
    REFERENCES
        .iter()
        .filter(|(name, attribute)| {
            element.is(name) && !element.text_of(attribute).trim().is_empty()
        })
        .map(|(_, attribute)| *attribute)
        .collect()
}

/// References count from the game's asset root, which is some folder above `from`, and ignore letter case.
fn resolve(reference: &str, from: &Path) -> Option<PathBuf> {
    let step = |folder: PathBuf, part: &str| {
        let exact = Some(folder.join(part)).filter(|path| path.exists());
        exact.or_else(|| {
            folder
                .read_dir()
                .ok()?
                .flatten()
                .find(|entry| {
                    entry.file_name().to_string_lossy().to_lowercase() == part.to_lowercase()
                })
                .map(|entry| entry.path())
        })
    };
    let parts = reference
        .trim()
        .split(['/', '\\'])
        .filter(|part| !part.is_empty());
    std::path::absolute(from)
        .ok()?
        .ancestors()
        .skip(1)
        .find_map(|root| {
            parts
                .clone()
                .try_fold(root.to_owned(), step)
                .filter(|path| path.is_file())
        })
}

impl SetupFiles {
    /// Loads everything that `root`, which is the file at `path`, refers to. What is missing is a warning.
    pub fn gather(
        &mut self,
        root: &Element,
        path: &Path,
        known: &mut KnownFiles,
        problems: &mut Vec<Problem>,
    ) {
        let mut elements = limits::SETUP_ELEMENTS.budget();
        let references = |root: &Element, holder: &Path| -> Vec<(String, PathBuf)> {
            let own = |element: &Element| {
                reference_attributes(element)
                    .into_iter()
                    .map(|name| (element.text_of(name).to_owned(), holder.to_owned()))
                    .collect::<Vec<_>>()
            };
            root.all().into_iter().flat_map(own).rev().collect()
        };
        let (mut pending, mut tried) = (references(root, path), std::collections::HashSet::new());
        while let Some((reference, holder)) = pending.pop().filter(|_| tried.len() < MOST_FILES) {
            if self.get(&reference).is_some() || !tried.insert(normalised(&reference)) {
                continue;
            }
            match resolve(&reference, path).map(|found| (known.read(&found, problems), found)) {
                Some((Ok(element), found)) => {
                    if let Err(error) = elements.spend(element.all().len()) {
                        problems.push(Problem::error(path.display(), error));
                        return;
                    }
                    pending.extend(references(&element, &found));
                    self.insert(&reference, element);
                }
                Some((Err(problem), _)) => problems.push(problem),
                None => problems.push(Problem::warning(
                    holder.display(),
                    format_args!("it refers to {reference}, which was not found; the rest is loaded without it"),
                )),
            }
        }
    }

    pub fn get(&self, reference: &str) -> Option<&Element> {
        self.files.get(&normalised(reference)).map(|file| &**file)
    }

    /// The file, if its root element has that name.
    pub fn get_as(&self, reference: &str, root: &str) -> Option<&Element> {
        self.get(reference).filter(|file| file.is(root))
    }

    pub fn insert(&mut self, reference: &str, root: Element) {
        self.files.insert(normalised(reference), Arc::new(root));
    }

    pub fn edit(&mut self, reference: &str, edit: impl FnOnce(&mut Element)) {
        if let Some(file) = self.files.get_mut(&normalised(reference)) {
            edit(Arc::make_mut(file));
        }
    }

    /// Edits every element of the preview setup and of each file.
    pub fn edit_all(&mut self, edit: &mut impl FnMut(&mut Element)) {
        for file in self.files.values_mut().chain([&mut self.preview]) {
            Arc::make_mut(file).edit_all(edit);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Element)> {
        self.files
            .iter()
            .map(|(reference, file)| (reference.as_str(), &**file))
    }

    pub fn databases(&self) -> impl Iterator<Item = (&str, &Element)> {
        self.iter().filter(|(_, file)| file.is("AnimDB"))
    }
}
