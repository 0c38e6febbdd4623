//! Saves the sequence, and asks first wherever that, or not doing it, would lose something.

use std::path::Path;

use super::State;
use super::saving::Purpose;
use super::state::Dialog;
use crate::library::Library;
use crate::problem::Problem;
use crate::sequence::{Conflict, SavePlan, SequenceMotion};
use crate::storage::atomic;

impl State {
    pub(super) fn save_sequence(&mut self) {
        match self
            .editor
            .as_ref()
            .and_then(|editor| editor.sequence.home.path.clone())
        {
            Some(path) => self.write_sequence(&path, |_| false),
            None => self.ask_path(Purpose::Sequence),
        }
    }

    /// Saves at `path` if the user `has_agreed` to every conflict, and asks otherwise.
    pub(super) fn write_sequence(&mut self, path: &Path, has_agreed: impl Fn(&Conflict) -> bool) {
        let Some(editor) = &self.editor else { return };
        let motion = SequenceMotion::new(editor.compiled.clone(), &self.library, &mut Vec::new());
        let character = motion.map(|motion| motion.lead.character);
        match editor
            .sequence
            .plan_save(path, &editor.compiled, character.as_deref())
        {
            Ok(plan) if plan.conflicts.iter().all(has_agreed) => self.carry_out(plan, path),
            Ok(plan) => {
                self.dialog = Some(Dialog::Replace {
                    path: path.into(),
                    conflicts: plan.conflicts,
                })
            }
            Err(problem) => self.fail_to_save(problem),
        }
    }

    fn carry_out(&mut self, plan: SavePlan, path: &Path) {
        if let Err(error) = atomic::write_all(&plan.files, true) {
            return self.fail_to_save(Problem::error("The sequence was not saved", error));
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

    fn fail_to_save(&mut self, problem: Problem) {
        self.after_save = None;
        self.alert = None;
        self.report([problem]);
    }

    /// The answer to `Dialog::Replace`: to replace the files that it listed, or else to save under another name.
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

    /// The answer to `Dialog::Unsaved`.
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
