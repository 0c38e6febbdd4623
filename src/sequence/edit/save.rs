//! Turns a sequence into ordinary Mannequin files: itself, and beside it a setup of its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::apply::set_loop;
use crate::formats::mannequin::database::{Animation, Flags};
use crate::formats::mannequin::extra;
use crate::formats::xml::Element;
use crate::library::{Character, identity_of};
use crate::problem::Problem;
use crate::sequence::document::Home;
use crate::sequence::document::{Compiled, Sequence};
use crate::sequence::setup::clip_finder::{record_clip, whole_path};
use crate::sequence::setup::files::{normalised, reference_attributes};
use crate::sequence::setup::finding::own_setup_path;
use crate::sequence::setup::known_files::Conflict;
use crate::sequence::setup::stored_paths::{VERSION, make_relative};

/// What saving a sequence would write.
#[derive(Debug)]
pub struct SavePlan {
    path: PathBuf,
    /// Paths and their new contents. They are to be written all or not at all.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The files among them that may be replaced only if the user agrees.
    pub conflicts: Vec<Conflict>,
}

impl Sequence {
    /// Works out a save at `path`, and writes nothing. `cast` is what the sequence plays on.
    pub fn plan_save(
        &self,
        path: &Path,
        compiled: &Compiled,
        character: Option<&Character>,
    ) -> Result<SavePlan, Problem> {
        let is_same_place = self
            .home
            .path
            .as_deref()
            .is_some_and(|own| identity_of(own) == identity_of(path));
        let mut plan = SavePlan {
            path: path.into(),
            files: Vec::new(),
            conflicts: Vec::new(),
        };
        let mut documents = vec![(path.to_owned(), self.sorted_history())];
        documents.extend(self.setup_to_save(&own_setup_path(path), compiled, character));
        for (file, root) in documents {
            let bytes = root
                .to_bytes()
                .map_err(|error| Problem::error(file.display(), error))?;
            plan.conflicts.extend(self.home.known_files.conflict(
                &file,
                &bytes,
                is_same_place && self.home.is_ours,
            ));
            plan.files.push((file, bytes));
        }
        Ok(plan)
    }

    /// To be called once the files of `plan` have been written.
    pub fn mark_saved(&mut self, plan: SavePlan) {
        self.home = Home {
            path: Some(plan.path),
            is_ours: true,
            ..Home::default()
        };
        for (file, bytes) in &plan.files {
            self.home.known_files.remember(file, bytes);
        }
    }

    /// The preview setup at `setup_path`, and the files that it refers to, named after it.
    fn setup_to_save(
        &self,
        setup_path: &Path,
        compiled: &Compiled,
        character: Option<&Character>,
    ) -> Vec<(PathBuf, Element)> {
        let mut preview = Element::clone(&self.files.preview).with(extra::VERSION, VERSION);
        // With none of its clips open there is no cast, and the models that it was saved with still stand.
        if let Some(character) = character {
            preview.set(extra::MODELS, model_paths(character).join("|"));
        }
        let names = self.file_names(&setup_path.file_stem().unwrap_or_default().to_string_lossy());
        let mut documents = vec![(setup_path.to_owned(), preview)];
        for (reference, root) in self.files.iter() {
            documents.extend(
                names
                    .get(reference)
                    .map(|name| (setup_path.with_file_name(name), root.clone())),
            );
        }
        for (_, root) in &mut documents {
            root.edit_all(&mut |element| {
                for attribute in reference_attributes(element) {
                    if let Some(name) = names.get(&normalised(element.text_of(attribute))) {
                        element.set(attribute, name);
                    }
                }
                if element.is("Animation") {
                    pin_to_clip(element, compiled);
                }
                make_relative(element, setup_path);
            });
        }
        documents
    }

    /// The name that each file of the setup is saved under.
    fn file_names(&self, prefix: &str) -> HashMap<String, String> {
        let id_file = normalised(&self.files.controller().fragment_id_file);
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let names = self.files.iter().map(|(reference, root)| {
            let (role, extension) = match root.name.to_ascii_lowercase().as_str() {
                "animdb" => ("clips", "adb"),
                "controllerdef" => ("controller", "xml"),
                _ if reference == id_file => ("fragments", "xml"),
                _ => ("tags", "xml"),
            };
            let count = *counts
                .entry(role)
                .and_modify(|count| *count += 1)
                .or_insert(1);
            (
                reference.to_owned(),
                format!(
                    "{prefix}.{role}{}.{extension}",
                    if count > 1 {
                        count.to_string()
                    } else {
                        String::new()
                    }
                ),
            )
        });
        names.collect()
    }

    /// The editor plays items in file order.
    fn sorted_history(&self) -> Element {
        let mut history = self.history.clone();
        history
            .children
            .sort_by(|a, b| a.number("Time", -1.0).total_cmp(&b.number("Time", -1.0)));
        history
    }
}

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
fn pin_to_clip(element: &mut Element, compiled: &Compiled) {
    let animation = Animation::read(element);
    let Some((index, timing)) = compiled.catalog.find(&animation) else {
        return;
    };
    if animation.loops_with_clip {
        set_loop(element, timing.loops || animation.flags.has(Flags::LOOP));
    }
    if let Some(entry) = compiled.catalog.entries.get(index) {
        record_clip(element, entry);
    }
}
