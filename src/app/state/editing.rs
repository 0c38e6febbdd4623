//! Queues changes to the sequence, so that they can be made off the UI thread and in order.
//!
//! The changes go to the background in batches, each with a copy of the editor. The window shows
//! the editor as it was until the changed copy comes back.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::editor::Editor;
use crate::analysis::Walk;
use crate::catalog::ClipEntry;
use crate::library::Library;
use crate::problem::Problem;
use crate::sequence::{Edit, FragmentPlace, SavePlan};

/// Something that the user does to the sequence.
#[derive(Debug, Clone)]
pub enum SequenceChange {
    Edit(Edit),
    /// One of the run of edits that dragging a value makes.
    Adjust(Edit),
    /// The same for an item or an edge on the timeline, whose view is held still meanwhile.
    Drag(Edit),
    /// The dragged value has been let go.
    EndAdjustment,
    /// The drag has been given up.
    CancelAdjustment,
    /// Puts clips at the end of the lane of a character that they suit.
    Append(Vec<Arc<ClipEntry>>),
    /// Puts a walk through a motion graph at the end of the base lane.
    AppendWalk(Walk),
    /// Requests a fragment of the setup at that time, or else at the end of its lane.
    Request {
        place: FragmentPlace,
        time: Option<f64>,
    },
    /// Switches a global tag from that time on.
    ToggleTag {
        tag: String,
        time: f64,
    },
    DeleteSelected,
    DeleteSelectedWithGap,
    CloseGapBeforeSelected,
    Undo,
    Redo,
    /// Looks for the sequence's clips again, after the library has changed.
    Recompile,
    Select(Option<usize>),
    SelectPrevious,
    SelectNext,
}

impl SequenceChange {
    /// Whether the change may alter what would be saved.
    pub fn alters_sequence(&self) -> bool {
        self.renumbers_items()
            || matches!(
                self,
                Self::Edit(_)
                    | Self::Adjust(_)
                    | Self::Drag(_)
                    | Self::CancelAdjustment
                    | Self::Append(_)
                    | Self::AppendWalk(_)
                    | Self::Request { .. }
                    | Self::ToggleTag { .. }
            )
    }

    /// Whether the change cannot be made without changing a setup that is not the sequence's own.
    pub fn needs_copy_of_setup(&self, editor: &Editor) -> bool {
        let changes_setup = match self {
            Self::Edit(edit) | Self::Adjust(edit) | Self::Drag(edit) => {
                edit.changes_setup(&editor.compiled.schedule)
            }
            Self::Append(_) | Self::AppendWalk(_) => true,
            _ => false,
        };
        changes_setup && editor.sequence.shared_setup().is_some()
    }

    fn is_adjustment(&self) -> bool {
        matches!(self, Self::Adjust(_) | Self::Drag(_))
    }

    fn renumbers_items(&self) -> bool {
        matches!(
            self,
            Self::DeleteSelected
                | Self::DeleteSelectedWithGap
                | Self::CloseGapBeforeSelected
                | Self::Undo
                | Self::Redo
        )
    }

    /// Whether the change refers to items or lanes by the numbers that they have on screen.
    fn uses_numbers(&self) -> bool {
        matches!(
            self,
            Self::Edit(_) | Self::Adjust(_) | Self::Drag(_) | Self::Select(_)
        )
    }

    /// Whether the sequence has to be compiled, which takes long if it is big.
    fn is_slow(&self) -> bool {
        self.alters_sequence() || matches!(self, Self::Recompile)
    }

    fn make(self, editor: &mut Editor, hidden: &[usize], library: &Library) -> Result<(), Problem> {
        match self {
            Self::Edit(edit) => editor.edit(edit, library)?,
            Self::Adjust(edit) | Self::Drag(edit) => editor.adjust(edit, library)?,
            Self::CancelAdjustment => editor.cancel_adjustment(),
            Self::EndAdjustment => editor.end_adjustment(),
            Self::Append(clips) => editor.append(clips, hidden, library)?,
            Self::AppendWalk(walk) => {
                let steps = walk.timed(library)?;
                let lane = editor.compiled.base_lane();
                let time = editor.sequence.end_of_lane(lane, &editor.compiled);
                editor.edit(Edit::AddWalk { steps, lane, time }, library)?;
            }
            Self::Request { place, time } => editor.request(place, time, library)?,
            Self::ToggleTag { tag, time } => editor.toggle_tag(&tag, time, library)?,
            Self::DeleteSelected => {
                if let Some(item) = editor.selected {
                    editor.edit(Edit::Delete { item }, library)?;
                }
            }
            Self::DeleteSelectedWithGap => {
                if let Some(item) = editor.selected {
                    editor.edit(Edit::DeleteWithGap { item }, library)?;
                }
            }
            Self::CloseGapBeforeSelected => {
                if let Some(item) = editor.selected {
                    editor.edit(Edit::CloseGap { item }, library)?;
                }
            }
            Self::Undo => editor.undo(library)?,
            Self::Redo => editor.redo(library)?,
            Self::Recompile => editor.recompile(library)?,
            Self::Select(item) => editor.selected = item,
            Self::SelectPrevious => editor.select_previous(),
            Self::SelectNext => editor.select_next(),
        }
        Ok(())
    }
}

/// The open sequence, and the changes that have yet to show in it.
#[derive(Debug, Default)]
pub struct Editing {
    editor: Option<Editor>,
    /// The characters that were hidden when the sequence was last in view, by their positions in
    /// its setup.
    pub hidden_characters: Vec<usize>,
    /// The changes of the batch that is in the background.
    started: Vec<SequenceChange>,
    waiting: Vec<SequenceChange>,
    /// The number of the batch in the background. The result of any other is out of date.
    batch_number: u64,
}

/// Changes to make, and a copy of the editor to make them in.
pub struct Batch {
    number: u64,
    editor: Editor,
    hidden_characters: Vec<usize>,
    changes: Vec<SequenceChange>,
}

/// The editor after a batch, and why any of its changes failed.
pub struct BatchResult {
    number: u64,
    editor: Editor,
    failures: Vec<Problem>,
}

impl Batch {
    pub fn run(mut self, library: &Library) -> BatchResult {
        let mut failures = Vec::new();
        for change in self.changes {
            if let Err(problem) = change.make(&mut self.editor, &self.hidden_characters, library) {
                failures.push(problem);
            }
        }
        BatchResult {
            number: self.number,
            editor: self.editor,
            failures,
        }
    }
}

impl Editing {
    pub fn editor(&self) -> Option<&Editor> {
        self.editor.as_ref()
    }

    /// Opens another sequence or none, and returns the editor of the last. Pending changes are
    /// dropped.
    pub fn replace(&mut self, editor: Option<Editor>) -> Option<Editor> {
        self.started.clear();
        self.waiting.clear();
        self.hidden_characters.clear();
        self.batch_number += 1;
        std::mem::replace(&mut self.editor, editor)
    }

    /// Queues `change`. One that is quick and has nothing to wait for is made at once.
    pub fn push(&mut self, change: SequenceChange, library: &Library) {
        // The user chose that item on screen, and by now its number may be another's.
        if change.uses_numbers() && self.pending().any(SequenceChange::renumbers_items) {
            return;
        }
        let is_idle = self.pending().next().is_none();
        let Some(editor) = &mut self.editor else {
            return;
        };
        if is_idle && !change.is_slow() {
            // Only compiling can fail.
            change.make(editor, &self.hidden_characters, library).ok();
            return;
        }
        // A drag sets its value on every frame, and only the latest matters.
        if change.is_adjustment() {
            self.waiting.pop_if(|last| last.is_adjustment());
        }
        self.waiting.push(change);
    }

    /// The changes that are waiting, as a batch. Call this only while no batch is running: one that
    /// ended without a result is given up.
    pub fn start_batch(&mut self) -> Option<Batch> {
        self.started = std::mem::take(&mut self.waiting);
        if self.started.is_empty() {
            return None;
        }
        self.batch_number += 1;
        Some(Batch {
            number: self.batch_number,
            editor: self.editor.clone()?,
            hidden_characters: self.hidden_characters.clone(),
            changes: self.started.clone(),
        })
    }

    /// Every pending change as one batch, for a caller that cannot wait for the background. It
    /// takes the place of any batch that is running.
    pub fn restart_batch(&mut self) -> Option<Batch> {
        self.started.append(&mut self.waiting);
        self.waiting = std::mem::take(&mut self.started);
        self.start_batch()
    }

    /// Takes the editor of `result` and returns its failures, unless it is out of date.
    pub fn finish_batch(&mut self, result: BatchResult) -> Option<Vec<Problem>> {
        if result.number != self.batch_number {
            return None;
        }
        self.started.clear();
        self.editor = Some(result.editor);
        Some(result.failures)
    }

    fn pending(&self) -> impl Iterator<Item = &SequenceChange> {
        self.started.iter().chain(&self.waiting)
    }

    /// Whether the sequence has changes that have not been saved, counting those that are pending.
    pub fn is_modified(&self) -> bool {
        self.holds_or_may(Editor::is_modified)
    }

    pub fn can_undo(&self) -> bool {
        self.holds_or_may(Editor::can_undo)
    }

    pub fn can_redo(&self) -> bool {
        self.holds_or_may(Editor::can_redo)
    }

    /// Tells when the step that would be undone was made.
    pub fn undo_time(&self) -> Option<Instant> {
        self.pending_time().or(self.editor()?.undo_time())
    }

    /// Tells when the step that would be redone was undone.
    pub fn redo_time(&self) -> Option<Instant> {
        self.pending_time().or(self.editor()?.redo_time())
    }

    /// A change that is pending counts as made now.
    fn pending_time(&self) -> Option<Instant> {
        if self.pending().any(SequenceChange::alters_sequence) {
            Some(Instant::now())
        } else {
            None
        }
    }

    pub fn can_delete(&self) -> bool {
        self.holds_or_may(|editor| editor.selected.is_some())
    }

    /// Whether nothing moves on the selected item's lane just before it.
    pub fn can_close_gap(&self) -> bool {
        if let Some(editor) = self.editor()
            && let Some(item) = editor.selected
            && let Some(bar) = editor.compiled.schedule.bar_of(item)
        {
            return editor.compiled.schedule.gap_before(bar).is_some();
        }
        false
    }

    /// Whether `condition` is true of the editor, or could be after the pending changes.
    fn holds_or_may(&self, condition: impl Fn(&Editor) -> bool) -> bool {
        self.editor().is_some_and(condition) || self.pending().any(SequenceChange::alters_sequence)
    }

    /// The file that the sequence was opened from or saved in.
    pub fn path(&self) -> Option<&Path> {
        self.editor()?.sequence.home.path.as_deref()
    }

    /// Whether the sequence is the user's work, as opposed to the demo's or an empty one.
    pub fn is_users_own(&self) -> bool {
        self.path().is_some() || self.is_modified()
    }

    /// Records that the files of `plan` have been written. No change may be pending.
    pub fn mark_saved(&mut self, plan: SavePlan) {
        debug_assert!(self.pending().next().is_none());
        if let Some(editor) = &mut self.editor {
            editor.mark_saved(plan);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{demo_library, entry};
    use crate::sequence::Sequence;

    fn empty(library: &Library) -> Editing {
        let mut editing = Editing::default();
        editing.replace(Editor::new(Sequence::default(), library).ok());
        editing
    }

    fn append(editing: &mut Editing, library: &Library, name: &str) {
        editing.push(SequenceChange::Append(vec![entry(library, name)]), library);
    }

    fn run_batch(editing: &mut Editing, library: &Library) {
        let result = editing.start_batch().unwrap().run(library);
        assert_eq!(editing.finish_batch(result), Some(Vec::new()));
    }

    fn labels(editing: &Editing) -> Vec<&str> {
        let bars = &editing.editor().unwrap().compiled.schedule.bars;
        bars.iter().map(|bar| bar.label.as_str()).collect()
    }

    #[test]
    fn a_change_waits_for_its_batch_but_counts_as_unsaved_at_once() {
        let library = demo_library();
        let mut editing = empty(&library);
        append(&mut editing, &library, "demo_wave");
        assert!(labels(&editing).is_empty());
        assert!(editing.is_modified() && editing.can_undo());
        run_batch(&mut editing, &library);
        assert_eq!(labels(&editing), ["demo_wave"]);
    }

    #[test]
    fn changes_made_during_a_batch_follow_it() {
        let library = demo_library();
        let mut editing = empty(&library);
        append(&mut editing, &library, "demo_wave");
        let batch = editing.start_batch().unwrap();
        append(&mut editing, &library, "demo_idle");
        editing.push(SequenceChange::Select(Some(0)), &library);
        editing.finish_batch(batch.run(&library));
        run_batch(&mut editing, &library);
        assert_eq!(labels(&editing), ["demo_wave", "demo_idle"]);
        assert_eq!(editing.editor().unwrap().selected, Some(0));
    }

    #[test]
    fn a_batch_does_not_bring_back_a_sequence_that_was_closed() {
        let library = demo_library();
        let mut editing = empty(&library);
        append(&mut editing, &library, "demo_wave");
        let batch = editing.start_batch().unwrap();
        editing.replace(None);
        assert_eq!(editing.finish_batch(batch.run(&library)), None);
        assert!(editing.editor().is_none() && !editing.is_modified());
    }

    #[test]
    fn a_restarted_batch_makes_each_change_once() {
        let library = demo_library();
        let mut editing = empty(&library);
        append(&mut editing, &library, "demo_wave");
        let overtaken = editing.start_batch().unwrap();
        append(&mut editing, &library, "demo_idle");
        let restarted = editing.restart_batch().unwrap();
        editing.finish_batch(restarted.run(&library));
        assert_eq!(editing.finish_batch(overtaken.run(&library)), None);
        assert_eq!(labels(&editing), ["demo_wave", "demo_idle"]);
    }

    #[test]
    fn an_item_that_is_being_renumbered_cannot_be_edited_by_its_old_number() {
        let library = demo_library();
        let mut editing = empty(&library);
        append(&mut editing, &library, "demo_wave");
        append(&mut editing, &library, "demo_idle");
        run_batch(&mut editing, &library);
        editing.push(SequenceChange::Select(Some(0)), &library);
        editing.push(SequenceChange::DeleteSelected, &library);
        editing.push(SequenceChange::Edit(Edit::Delete { item: 0 }), &library);
        run_batch(&mut editing, &library);
        assert_eq!(labels(&editing), ["demo_idle"]);
    }
}
