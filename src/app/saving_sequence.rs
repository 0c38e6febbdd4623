//! Saves the sequence, and asks first wherever that, or not doing it, would lose something.

use std::path::Path;

use super::saving::Purpose;
use super::state::{Dialog, State};
use crate::library::Library;
use crate::problem::Problem;
use crate::sequence::{Conflict, SavePlan, SequenceMotion};
use crate::storage::atomic;

impl State {
    /// Saves the sequence where it came from, or asks for a path if it is new.
    pub(super) fn save_sequence(&mut self) {
        if let Some(editor) = &self.editor
            && let Some(path) = editor.sequence.home.path.clone()
        {
            self.write_sequence(&path, |_| false);
        } else {
            self.ask_path(Purpose::Sequence);
        }
    }

    /// Saves at `path` if the user `has_agreed` to every conflict, and asks otherwise.
    pub(super) fn write_sequence(&mut self, path: &Path, has_agreed: impl Fn(&Conflict) -> bool) {
        let Some(editor) = &self.editor else { return };
        // The preview has already reported the problems with the clips.
        let motion = SequenceMotion::new(editor.compiled.clone(), &self.library, &mut Vec::new());
        let character = motion.map(|motion| motion.lead.character);
        let planned = editor
            .sequence
            .plan_save(path, &editor.compiled, character.as_deref());
        match planned {
            Ok(plan) if plan.conflicts.iter().all(has_agreed) => self.write_plan(plan, path),
            Ok(plan) => {
                self.dialog = Some(Dialog::Replace {
                    path: path.into(),
                    conflicts: plan.conflicts,
                });
            }
            Err(problem) => self.fail_to_save(problem),
        }
    }

    /// Writes the files, and then does whatever was waiting for the save.
    fn write_plan(&mut self, plan: SavePlan, path: &Path) {
        let may_replace = true;
        if let Err(error) = atomic::write_all(&plan.files, may_replace) {
            self.fail_to_save(Problem::error("The sequence was not saved", error));
            return;
        }
        // What was wrong with the old files is over.
        let written: Vec<String> = plan
            .files
            .iter()
            .map(|(file, _)| file.display().to_string())
            .collect();
        self.retract(|problem| written.contains(&problem.source));
        if let Some(editor) = &mut self.editor {
            editor.mark_saved(plan);
        }
        self.status = format!("Saved {}, with its setup beside it.", path.display());
        self.settings.add_recent(path);
        // The watcher would take this save for a change from outside, and reload it.
        self.change_library(Library::close_documents);
        self.sequence_changed(Ok(()));
        if let Some(action) = self.after_save.take() {
            self.perform(action);
        }
    }

    /// Reports the problem, and drops whatever was waiting for the save.
    fn fail_to_save(&mut self, problem: Problem) {
        self.after_save = None;
        self.alert = None;
        self.report([problem]);
    }

    /// Acts on the answer to `Dialog::Replace`: replaces the files that it listed, or else asks for
    /// another name.
    pub(super) fn answer_replace(&mut self, replace: bool) {
        let Some(Dialog::Replace { path, conflicts }) = self.dialog.take() else {
            return;
        };
        if replace {
            self.write_sequence(&path, |conflict| conflicts.contains(conflict));
        } else {
            self.ask_path(Purpose::Sequence);
        }
    }

    /// Acts on the answer to `Dialog::Unsaved`: goes on with its action, after a save if the user
    /// wants to `keep` the edits.
    pub(super) fn answer_unsaved(&mut self, keep: bool) {
        let Some(Dialog::Unsaved(action)) = self.dialog.take() else {
            return;
        };
        if keep {
            self.after_save = Some(*action);
            self.save_sequence();
        } else {
            self.perform(*action);
        }
    }
}
