//! Saves the sequence, and asks first wherever that would replace something.

use std::path::Path;

use super::{departing, editing};
use crate::app::state::State;
use crate::app::state::dialog::Dialog;
use crate::problem::Problem;
use crate::sequence::{Conflict, SavePlan, SequenceMotion};

/// Saves at `path` if the user `has_agreed` to every conflict, and asks otherwise.
pub fn save(state: &mut State, path: &Path, has_agreed: impl Fn(&Conflict) -> bool) {
    editing::catch_up(state);
    let Some(editor) = state.editing.editor() else {
        return;
    };
    // The preview has already reported the problems with the clips.
    let motion = SequenceMotion::new(editor.compiled.clone(), state.library(), &mut Vec::new());
    let character = motion.map(|motion| motion.lead.character);
    match editor
        .sequence
        .plan_save(path, &editor.compiled, character.as_deref())
    {
        Ok(plan) if plan.conflicts.iter().all(has_agreed) => write(state, plan, path),
        Ok(plan) => state.dialogs.show(Dialog::Replace {
            path: path.into(),
            conflicts: plan.conflicts,
        }),
        Err(problem) => fail(state, problem),
    }
}

/// Writes the file, and then does whatever was waiting for the save.
fn write(state: &mut State, plan: SavePlan, path: &Path) {
    if let Err(error) = plan.write() {
        fail(state, Problem::error("The sequence was not saved", error));
        return;
    }
    // What was wrong with the old files is over.
    let mut replaced = vec![path.display().to_string()];
    replaced.extend(plan.obsolete.iter().map(|file| file.display().to_string()));
    state
        .messages
        .retract(|problem| replaced.contains(&problem.source));
    state.messages.status = if !plan.obsolete.is_empty() {
        format!(
            "Saved {}. It now holds the setup that lay beside it.",
            path.display()
        )
    } else if plan.has_setup {
        format!("Saved {}.", path.display())
    } else {
        format!("Saved {}. The setup is as it was.", path.display())
    };
    state.editing.mark_saved(plan);
    // The save ends any drag, whose item may have another position by now.
    state.playback.release_view();
    state.settings.add_recent(path);
    // The watcher would take this save for a change from outside, and reload it.
    state.files.library_mut().close_documents();
    editing::sequence_changed(state);
    if let Some(departure) = state.dialogs.after_save.take() {
        departing::carry_out(state, departure);
    }
}

/// Shows the problem in place of any earlier alert, and drops whatever was waiting for the save.
fn fail(state: &mut State, problem: Problem) {
    state.dialogs.after_save = None;
    state.messages.alert = None;
    state.messages.report(problem);
}
