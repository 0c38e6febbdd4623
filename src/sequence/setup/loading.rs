//! Reads a sequence's setup from disk, following the references from file to file.
//!
//! A setup is the Mannequin files that say what a sequence's fragments mean. Its top file is
//! usually a preview setup, which names a controller definition and the animation databases.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::embedded;
use super::files::SetupFiles;
use super::finding::{SetupSource, own_setup_path};
use super::known_files::KnownFiles;
use super::project::Project;
use super::references::{normalised, reference_attributes, resolve};
use super::side_files::is_side_file;
use super::stored_paths;
use crate::formats::limits;
use crate::formats::text::some_of;
use crate::formats::xml::Element;
use crate::problem::Problem;

/// The largest real setups have about a hundred files.
const MOST_FILES: usize = 2000;
/// `SetupFiles` keeps each file under the reference that led to it. No reference leads to a file
/// that was opened without a preview setup, so it is kept under one of these.
const NAMED_CONTROLLER: &str = "named/controller.xml";
const NAMED_DATABASE: &str = "named/database.adb";

/// As much of a setup as could be found and read.
#[derive(Default)]
pub struct LoadedSetup {
    pub files: SetupFiles,
    pub project: Project,
    /// The key in `files` of a database that was opened without a preview setup, so that nothing
    /// says which character it is for.
    pub unbound_database: Option<&'static str>,
    /// Whether Ganiview saved it with the sequence, in this release or an earlier one.
    pub is_ours: bool,
    /// The files that were read for it, or could not be.
    paths: Vec<PathBuf>,
}

impl LoadedSetup {
    /// Those of its files that lie beside the sequence at `sequence`, and are named after it.
    pub fn side_files(&self, sequence: &Path) -> Vec<PathBuf> {
        let mut paths = self.paths.clone();
        paths.retain(|path| is_side_file(path, sequence));
        paths
    }
}

/// Loads the setup of the sequence at `sequence`. What is missing or damaged is added to
/// `problems`, and the rest is loaded without it. Only a setup of a later version is an error.
///
/// `known_files` records each file that is read, so that saving can tell whether it has changed
/// since.
pub fn load_setup(
    sequence: &Path,
    source: SetupSource,
    known_files: &mut KnownFiles,
    problems: &mut Vec<Problem>,
) -> Result<LoadedSetup, Problem> {
    let mut loader = Loader {
        setup: LoadedSetup::default(),
        known_files,
        problems,
    };
    match source {
        SetupSource::Preview(path) => loader.load_preview(&path, sequence)?,
        SetupSource::Parts {
            controller,
            database,
        } => {
            if let Some(path) = controller {
                loader.load_controller(&path);
            }
            if let Some(path) = database {
                loader.load_database(&path);
            }
        }
    }
    Ok(loader.setup)
}

/// Like [`load_setup`], for the `files` that the sequence held. A reference that led nowhere when
/// it was saved is tried on disk again.
pub fn load_embedded(
    sequence: &Path,
    files: SetupFiles,
    known_files: &mut KnownFiles,
    problems: &mut Vec<Problem>,
) -> LoadedSetup {
    let mut links = Vec::new();
    for (_, root) in files.iter() {
        push_links(&mut links, root, sequence);
    }
    push_links(&mut links, &files.preview, sequence);
    let setup = LoadedSetup {
        project: Project::around(&files.preview, sequence),
        files,
        ..LoadedSetup::default()
    };
    let mut loader = Loader {
        setup,
        known_files,
        problems,
    };
    loader.follow_links(links, sequence);
    stored_paths::make_absolute(&mut loader.setup.files, sequence);
    loader.setup
}

/// Loads what the preview setup `root`, the file at `path`, leads to, only to look at it.
pub fn load_quietly(root: Element, path: &Path) -> SetupFiles {
    let mut loader = Loader {
        setup: LoadedSetup::default(),
        known_files: &mut KnownFiles::default(),
        problems: &mut Vec::new(),
    };
    loader.follow_references(&root, path);
    loader.setup.files.preview = root.into();
    loader.setup.files
}

/// A setup while it is being loaded.
struct Loader<'a> {
    setup: LoadedSetup,
    known_files: &'a mut KnownFiles,
    problems: &'a mut Vec<Problem>,
}

/// A reference that is yet to be followed.
struct Link {
    reference: String,
    /// The file that contains it.
    holder: PathBuf,
}

impl Loader<'_> {
    fn load_preview(&mut self, path: &Path, sequence: &Path) -> Result<(), Problem> {
        let Some(root) = self.read(path) else {
            return Ok(());
        };
        embedded::check_version(&root, path)?;
        self.follow_references(&root, path);
        self.setup.is_ours = embedded::is_ours(&root) && path == own_setup_path(sequence);
        self.setup.project = Project::around(&root, path);
        self.setup.files.preview = root.into();
        stored_paths::make_absolute(&mut self.setup.files, path);
        Ok(())
    }

    fn load_controller(&mut self, path: &Path) {
        let Some(root) = self.read(path) else { return };
        self.follow_references(&root, path);
        self.setup.files.set_controller(NAMED_CONTROLLER, root);
    }

    fn load_database(&mut self, path: &Path) {
        let Some(root) = self.read(path) else { return };
        self.follow_references(&root, path);
        self.setup.files.insert(NAMED_DATABASE, root);
        stored_paths::make_absolute(&mut self.setup.files, path);
        self.setup.unbound_database = Some(NAMED_DATABASE);
    }

    /// Reads one file, or reports why it cannot.
    fn read(&mut self, path: &Path) -> Option<Element> {
        self.setup.paths.push(path.into());
        match self.known_files.read(path, self.problems) {
            Ok(root) => Some(root),
            Err(problem) => {
                self.problems.push(problem);
                None
            }
        }
    }

    /// Loads everything that `root`, the file at `path`, leads to, depth first.
    fn follow_references(&mut self, root: &Element, path: &Path) {
        let mut links = Vec::new();
        push_links(&mut links, root, path);
        self.follow_links(links, path);
    }

    /// Loads everything that a stack of links leads to. `path` is the top file.
    fn follow_links(&mut self, mut pending: Vec<Link>, path: &Path) {
        let mut element_budget = limits::SETUP_ELEMENTS.budget();
        let mut tried = HashSet::new();
        let mut missing = Vec::new();

        while let Some(Link { reference, holder }) = pending.pop() {
            let is_loaded = self.setup.files.get(&reference).is_some();
            if is_loaded || !tried.insert(normalised(&reference)) {
                continue;
            }
            if tried.len() > MOST_FILES {
                let message =
                    format!("it leads to more than {MOST_FILES} files; the rest are not loaded");
                self.problems
                    .push(Problem::warning(path.display(), message));
                break;
            }
            // A reference counts from the asset root above the top file, whichever file holds it.
            let Some(found) = resolve(&reference, path) else {
                missing.push(Link { reference, holder });
                continue;
            };
            let Some(file) = self.read(&found) else {
                continue;
            };
            if let Err(error) = element_budget.spend(file.all().len()) {
                self.problems.push(Problem::error(path.display(), error));
                break;
            }
            push_links(&mut pending, &file, &found);
            self.setup.files.insert(&reference, file);
        }
        self.problems.extend(summary_of_missing(missing, path));
    }
}

/// One warning for all the references that lead nowhere from the top file at `path`.
fn summary_of_missing(missing: Vec<Link>, path: &Path) -> Option<Problem> {
    if let [Link { reference, holder }] = missing.as_slice() {
        let message =
            format!("it refers to {reference}, which was not found; the rest is loaded without it");
        return Some(Problem::warning(holder.display(), message));
    }
    if missing.is_empty() {
        return None;
    }
    let references: Vec<String> = missing.into_iter().map(|link| link.reference).collect();
    let message = format!(
        "it leads to {} files that were not found: {}. The rest is loaded without them",
        references.len(),
        some_of(&references)
    );
    Some(Problem::warning(path.display(), message))
}

/// Pushes the references in `root` on a stack, so that they come off it in the file's order.
fn push_links(stack: &mut Vec<Link>, root: &Element, holder: &Path) {
    for element in root.all().into_iter().rev() {
        for attribute in reference_attributes(element).into_iter().rev() {
            stack.push(Link {
                reference: element.text_of(attribute).to_owned(),
                holder: holder.to_owned(),
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::Scratch;

    #[test]
    fn a_setup_of_too_many_files_says_that_some_are_left_out() {
        let scratch = Scratch::new();
        let mut preview = String::from("<MannequinPreview>");
        for number in 0..=MOST_FILES {
            scratch.write(&format!("{number}.xml"), "<TagDefinition/>");
            preview += &format!(r#"<Import filename="{number}.xml"/>"#);
        }
        scratch.write("preview.xml", preview + "</MannequinPreview>");

        let sequence = scratch.path().join("sequence.xml");
        let mut problems = Vec::new();
        let source = SetupSource::Preview(scratch.path().join("preview.xml"));
        let setup =
            load_setup(&sequence, source, &mut KnownFiles::default(), &mut problems).unwrap();
        assert!(
            setup
                .files
                .get(&format!("{}.xml", MOST_FILES - 1))
                .is_some()
        );
        assert_eq!(problems.len(), 1);
        assert!(problems[0].message.contains("the rest are not loaded"));
    }
}
