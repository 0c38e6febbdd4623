//! Turns a sequence into one Mannequin file, which names its setup if that is a project's, and
//! else holds it.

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
use crate::sequence::setup::embedded::embed;
use crate::sequence::setup::files::SetupFiles;
use crate::sequence::setup::finding::own_setup_path;
use crate::sequence::setup::known_files::{Conflict, KnownFiles};
use crate::sequence::setup::sequence_folder::{record_setup, sequence_folder};
use crate::sequence::setup::stored_paths::make_relative;
use crate::storage::atomic::{FileSet, WriteError};
use crate::storage::identity_of;

/// What saving a sequence would write.
#[derive(Debug)]
pub struct SavePlan {
    path: PathBuf,
    bytes: Vec<u8>,
    /// The files in which an earlier release kept the setup, which are removed as it moves in.
    pub obsolete: Vec<PathBuf>,
    /// The files that may be replaced only if the user agrees.
    pub conflicts: Vec<Conflict>,
    /// Whether the sequence holds a setup of its own.
    pub has_setup: bool,
}

impl SavePlan {
    /// Makes the whole change on disk or none of it, whatever the conflicts.
    pub fn write(&self) -> Result<(), WriteError> {
        let mut files = FileSet::default();
        files.write(self.path.clone(), self.bytes.clone());
        for path in &self.obsolete {
            files.remove(path.clone());
        }
        files.commit(true)
    }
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
        let mut has_setup = false;
        // A setup that lies beside it would win over one that is only named.
        if let Some(preview) = self.shared_setup()
            && !own_setup_path(path).exists()
        {
            record_setup(&mut root, path, preview);
        } else {
            root.unset(extra::SETUP);
            let files = setup_to_save(&self.files, path, compiled, character);
            embed(&mut root, &files);
            has_setup = true;
        }
        let mut plan = SavePlan {
            path: path.into(),
            bytes: readable_bytes(&root, path)?,
            obsolete: Vec::new(),
            conflicts: Vec::new(),
            has_setup,
        };

        let home = &self.home;
        let is_at_home = home.path.as_deref().map(identity_of) == Some(identity_of(path));
        if is_at_home {
            // Only a setup with Ganiview's lanes is never named by another sequence.
            let may_be_shared = !self.files.controller().masks_replace_scopes;
            retire_side_files(home, may_be_shared, &mut plan);
        }
        let is_ours = is_at_home && home.is_ours;
        if let Some(conflict) = home.known_files.conflict(path, &plan.bytes, is_ours) {
            plan.conflicts.insert(0, conflict);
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

    /// Records that `plan` has been written.
    pub fn mark_saved(&mut self, plan: SavePlan) {
        let mut known_files = KnownFiles::default();
        known_files.remember(&plan.path, &plan.bytes);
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
            side_files: Vec::new(),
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

/// The bytes of the file, unless they could not be opened again: a setup may be within the limits
/// as several files, and not as one.
fn readable_bytes(root: &Element, path: &Path) -> Result<Vec<u8>, Problem> {
    let bytes = root
        .to_bytes()
        .map_err(|error| Problem::error(path.display(), error))?;
    if let Err(error) = Element::parse(&bytes) {
        let message = format!("it was not saved, as it would not open again: {error}");
        return Err(Problem::error(path.display(), message));
    }
    Ok(bytes)
}

/// Plans to remove the side files if Ganiview wrote them, no other sequence can need them, and the
/// sequence holds all that is in them. Otherwise all stay, and any that holds more is a conflict.
fn retire_side_files(home: &Home, may_be_shared: bool, plan: &mut SavePlan) {
    for file in &home.side_files {
        plan.conflicts.extend(home.known_files.loss(file, true));
    }
    if home.is_ours && !may_be_shared && plan.conflicts.is_empty() {
        plan.obsolete.clone_from(&home.side_files);
    }
}

/// The setup as the sequence at `path` is to hold it.
fn setup_to_save(
    files: &SetupFiles,
    path: &Path,
    compiled: &Compiled,
    character: Option<&Character>,
) -> SetupFiles {
    let mut files = files.clone();
    // With none of its clips open there is no character, and the saved models still stand.
    if let Some(character) = character {
        let models = model_paths(character).join("|");
        files.preview_mut().set(extra::MODELS, models);
    }
    files.edit_all(&mut |element| {
        if element.is("Animation") {
            pin_to_clip(element, &compiled.clip_finder);
        }
        make_relative(element, path);
    });
    files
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
