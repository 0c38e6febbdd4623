//! Turns a sequence into ordinary Mannequin files: itself alone if it is on a project's setup,
//! and else with a setup of its own beside it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::fragment::set_loop_flag;
use crate::families::Character;
use crate::formats::mannequin::database::{Animation, Flags};
use crate::formats::mannequin::extra;
use crate::formats::mannequin::history::stored_time;
use crate::formats::xml::Element;
use crate::problem::Problem;
use crate::sequence::document::{Compiled, Home, Sequence};
use crate::sequence::setup::clip_finder::{ClipFinder, record_clip, whole_path};
use crate::sequence::setup::files::SetupFiles;
use crate::sequence::setup::finding::own_setup_path;
use crate::sequence::setup::known_files::{Conflict, KnownFiles};
use crate::sequence::setup::references::{normalised, reference_attributes};
use crate::sequence::setup::sequence_folder::{record_setup, sequence_folder};
use crate::sequence::setup::stored_paths::{VERSION, make_relative};
use crate::storage::identity_of;

/// What saving a sequence would write.
#[derive(Debug)]
pub struct SavePlan {
    path: PathBuf,
    /// Paths and their new contents. They are to be written all or not at all.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The files among them that may be replaced only if the user agrees.
    pub conflicts: Vec<Conflict>,
    /// Whether a setup of its own is saved beside the sequence.
    pub has_setup: bool,
}

/// An XML file that is about to be saved.
struct XmlFile {
    path: PathBuf,
    root: Element,
}

impl Sequence {
    /// Works out a save at `path`, and writes nothing. `character` is what the sequence plays on.
    pub fn plan_save(
        &self,
        path: &Path,
        compiled: &Compiled,
        character: Option<&Character>,
    ) -> Result<SavePlan, Problem> {
        let mut root = sorted_by_time(&self.history);
        let setup_path = own_setup_path(path);
        let mut xml_files = Vec::new();
        // A setup of its own that lies there would win when it is opened, so that is replaced.
        if let Some(preview) = self.shared_setup()
            && !setup_path.exists()
        {
            record_setup(&mut root, path, preview);
        } else {
            root.unset(extra::SETUP);
            xml_files = setup_to_save(&self.files, &setup_path, compiled, character);
        }
        let has_setup = !xml_files.is_empty();
        xml_files.insert(
            0,
            XmlFile {
                path: path.into(),
                root,
            },
        );

        let is_ours = match &self.home.path {
            Some(home) => self.home.is_ours && identity_of(home) == identity_of(path),
            None => false,
        };
        let mut plan = SavePlan {
            path: path.into(),
            files: Vec::new(),
            conflicts: Vec::new(),
            has_setup,
        };
        for XmlFile { path, root } in xml_files {
            let bytes = root
                .to_bytes()
                .map_err(|error| Problem::error(path.display(), error))?;
            if let Some(conflict) = self.home.known_files.conflict(&path, &bytes, is_ours) {
                plan.conflicts.push(conflict);
            }
            plan.files.push((path, bytes));
        }
        Ok(plan)
    }

    /// The folder in which the Mannequin editor looks for sequences, if the setup is a project's.
    pub fn project_folder(&self) -> Option<PathBuf> {
        if self.files.controller().masks_replace_scopes {
            return None;
        }
        sequence_folder(self.setups.current.as_ref()?, &self.files.controller_file())
    }

    /// Records that the files of `plan` have been written.
    pub fn mark_saved(&mut self, plan: SavePlan) {
        let mut known_files = KnownFiles::default();
        for (path, bytes) in &plan.files {
            known_files.remember(path, bytes);
        }
        self.shares_setup &= !plan.has_setup;
        let mut neighbours = self.home.neighbours.to_vec();
        if !neighbours.contains(&plan.path) {
            neighbours.push(plan.path.clone());
        }
        self.home = Home {
            path: Some(plan.path),
            neighbours: neighbours.into(),
            known_files,
            is_ours: true,
        };
    }
}

/// Sorts the items, as the Mannequin editor plays them in file order.
fn sorted_by_time(history: &Element) -> Element {
    let mut sorted = history.clone();
    sorted
        .children
        .sort_by(|a, b| stored_time(a).total_cmp(&stored_time(b)));
    sorted
}

/// The preview setup at `setup_path`, and the files that it refers to, named after it.
fn setup_to_save(
    files: &SetupFiles,
    setup_path: &Path,
    compiled: &Compiled,
    character: Option<&Character>,
) -> Vec<XmlFile> {
    let mut preview = Element::clone(&files.preview).with(extra::VERSION, VERSION);
    // With none of its clips open there is no character, and the saved models still stand.
    if let Some(character) = character {
        preview.set(extra::MODELS, model_paths(character).join("|"));
    }
    let mut xml_files = vec![XmlFile {
        path: setup_path.into(),
        root: preview,
    }];

    let prefix = setup_path.file_stem().unwrap_or_default().to_string_lossy();
    let saved_names = saved_names(files, &prefix);
    for (reference, root) in files.iter() {
        xml_files.push(XmlFile {
            path: setup_path.with_file_name(&saved_names[reference]),
            root: root.clone(),
        });
    }

    for file in &mut xml_files {
        file.root.edit_all(&mut |element| {
            rename_references(element, &saved_names);
            if element.is("Animation") {
                pin_to_clip(element, &compiled.clip_finder);
            }
            make_relative(element, setup_path);
        });
    }
    xml_files
}

/// The name that each file of the setup is saved under, by its reference: `walk.preview.tags.xml`,
/// `walk.preview.tags2.xml` and so on.
fn saved_names(files: &SetupFiles, prefix: &str) -> HashMap<String, String> {
    let id_file = normalised(&files.controller().fragment_id_file);
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let mut names = HashMap::new();
    for (reference, root) in files.iter() {
        let role = if root.is("AnimDB") {
            "clips"
        } else if root.is("ControllerDef") {
            "controller"
        } else if reference == id_file {
            "fragments"
        } else {
            "tags"
        };
        let extension = if root.is("AnimDB") { "adb" } else { "xml" };
        let count = counts.entry(role).or_default();
        *count += 1;
        let name = if *count == 1 {
            format!("{prefix}.{role}.{extension}")
        } else {
            format!("{prefix}.{role}{count}.{extension}")
        };
        names.insert(reference.to_owned(), name);
    }
    names
}

/// Points the element's references at the saved files. One that was never found stays as it is.
fn rename_references(element: &mut Element, saved_names: &HashMap<String, String>) {
    for attribute in reference_attributes(element) {
        if let Some(name) = saved_names.get(&normalised(element.text_of(attribute))) {
            element.set(attribute, name);
        }
    }
}

/// The files that hold the character's rig, skeleton and models.
fn model_paths(character: &Character) -> Vec<String> {
    let rig_and_skeleton = character
        .rig
        .iter()
        .chain(&character.skeleton)
        .filter_map(|asset_ref| asset_ref.asset());
    let mut paths: Vec<String> = rig_and_skeleton
        .chain(&character.models)
        .filter_map(|asset| whole_path(&asset.source))
        .collect();
    paths.dedup();
    paths
}

/// Ties an animation to the clip that it plays now, if any.
fn pin_to_clip(element: &mut Element, clip_finder: &ClipFinder) {
    let animation = Animation::read(element);
    let Some(clip) = clip_finder.find_to_pin(&animation) else {
        return;
    };
    if animation.loops_with_clip {
        let loops = clip.timing.loops || animation.flags.has(Flags::LOOP);
        set_loop_flag(element, loops);
    }
    record_clip(element, &clip_finder.entries[clip.index]);
}
