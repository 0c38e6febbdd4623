//! The sequence being edited, with its history of changes.

use std::mem::{self, Discriminant};
use std::sync::Arc;
use std::time::Instant;

use crate::catalog::ClipEntry;
use crate::families::DEMO_CLIPS;
use crate::library::Library;
use crate::problem::Problem;
use crate::sequence::{Compiled, Edit, FragmentPlace, Outline, SavePlan, Sequence};

const MOST_UNDO_STEPS: usize = 200;

/// An open sequence, with its schedule, its selected item and its steps to undo and redo.
///
/// A clone shares every version of the sequence, so it is cheap.
#[derive(Debug, Clone)]
pub struct Editor {
    pub sequence: Arc<Sequence>,
    pub compiled: Arc<Compiled>,
    /// What the setup offers, if it is a real one.
    pub outline: Option<Arc<Outline>>,
    /// The selected item's position in the file.
    pub selected: Option<usize>,
    /// What was wrong with its files. Unlike the schedule's warnings, these outlast an edit.
    pub opening_problems: Vec<Problem>,
    saved: Arc<Sequence>,
    /// Whether the sequence differs from `saved`. Comparing takes too long to do on every frame.
    is_modified: bool,
    undo_steps: Vec<Step>,
    redo_steps: Vec<Step>,
    /// The adjustment under way. More of the same takes the place of the last step to undo.
    adjusting: Option<Adjustment>,
}

/// An edit that can be undone or redone.
#[derive(Debug, Clone)]
struct Step {
    /// The sequence on the other side of the edit.
    sequence: Arc<Sequence>,
    /// The items that the edit removed, in rising order. Each moved the later ones up by one.
    removed: Vec<usize>,
    /// When it was made, undone or redone, which orders it among the edits to archives.
    time: Instant,
}

/// A value that is being dragged. Each new value is tried on the sequence as it was at first.
#[derive(Debug, Clone)]
struct Adjustment {
    kind: Discriminant<Edit>,
    /// The position that its item has in `before`.
    item: Option<usize>,
    /// The item that is selected for as long as it goes on.
    selected: Option<usize>,
    before: Arc<Editor>,
}

impl Editor {
    pub fn new(sequence: Sequence, library: &Library) -> Result<Self, Problem> {
        let compiled = Arc::new(sequence.compile(library)?);
        let sequence = Arc::new(sequence);
        Ok(Self {
            outline: sequence.outline(&compiled).map(Arc::new),
            saved: sequence.clone(),
            sequence,
            compiled,
            selected: None,
            opening_problems: Vec::new(),
            is_modified: false,
            undo_steps: Vec::new(),
            redo_steps: Vec::new(),
            adjusting: None,
        })
    }

    /// The demo's sequence, in which the figure stands, walks off, waves as it goes, and stops.
    pub fn demo(library: &Library) -> Result<Self, Problem> {
        const BODY_LANE: usize = 0;
        const UPPER_LANE: usize = 1;
        let [idle, start, walk, stop, _run, wave] = DEMO_CLIPS;
        let duration = |name: &str| match find_clip(library, name).map(|clip| &clip.timing) {
            Some(Ok(timing)) => f64::from(timing.duration),
            _ => 0.0,
        };
        let starting = 1.0;
        let walking = starting + duration(start);
        let stopping = walking + 4.0 * duration(walk);
        let standing = stopping + duration(stop);

        let mut editor = Self::new(Sequence::default(), library)?;
        let mut add = |name: &str, lane: usize, time: f64, fade: f64| {
            let clips = Vec::from_iter(find_clip(library, name).cloned());
            editor.edit(Edit::Add { clips, lane, time }, library)?;
            let Some(item) = editor.selected else {
                return Ok(());
            };
            let seconds = fade;
            editor.edit(Edit::Blend { item, seconds }, library)
        };
        add(idle, BODY_LANE, 0.0, 0.2)?;
        add(start, BODY_LANE, starting, 0.2)?;
        add(walk, BODY_LANE, walking, 0.0)?;
        add(wave, UPPER_LANE, walking + 0.6, 0.3)?;
        add(stop, BODY_LANE, stopping, 0.0)?;
        add(idle, BODY_LANE, standing, 0.3)?;
        // A new editor has nothing to undo, and counts as saved.
        let sequence = Arc::unwrap_or_clone(editor.sequence);
        Self::new(sequence.ending_at(standing + 2.0), library)
    }

    /// Whether the sequence has changed since it was opened or saved.
    pub fn is_modified(&self) -> bool {
        self.is_modified
    }

    pub fn can_undo(&self) -> bool {
        !self.undo_steps.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo_steps.is_empty()
    }

    pub fn undo_time(&self) -> Option<Instant> {
        Some(self.undo_steps.last()?.time)
    }

    pub fn redo_time(&self) -> Option<Instant> {
        Some(self.redo_steps.last()?.time)
    }

    /// Makes an edit as one step to undo. An edit that fails changes nothing.
    pub fn edit(&mut self, edit: Edit, library: &Library) -> Result<(), Problem> {
        let mut edited = Sequence::clone(&self.sequence);
        let applied = edited.apply(edit, &self.compiled, library);
        if !edited.has_same_content(&self.sequence) {
            self.compiled = Arc::new(edited.compile(library)?);
            // No edit has changed a setup that is still the project's.
            if edited.shared_setup().is_none() {
                self.outline = edited.outline(&self.compiled).map(Arc::new);
            }
            let before = self.replace_sequence(Arc::new(edited));
            self.undo_steps.push(Step {
                sequence: before,
                removed: applied.removed,
                time: Instant::now(),
            });
            if self.undo_steps.len() > MOST_UNDO_STEPS {
                self.undo_steps.remove(0);
            }
            self.redo_steps.clear();
        }
        self.adjusting = None;
        self.selected = applied.selected;
        Ok(())
    }

    /// Requests a fragment of the outline at `time`, or else at the end of its lane.
    pub fn request(
        &mut self,
        place: FragmentPlace,
        time: Option<f64>,
        library: &Library,
    ) -> Result<(), Problem> {
        let Some(outline) = &self.outline else {
            return Ok(());
        };
        let schedule = &self.compiled.schedule;
        let time = match (time, outline.lane_of(place)) {
            (Some(time), _) => time,
            (None, Some(lane)) => self.sequence.end_of_lane(lane, &self.compiled),
            (None, None) => 0.0,
        };
        match outline.request(place, schedule.tags_at(time)) {
            Some(request) => self.edit(Edit::Request { request, time }, library),
            None => Ok(()),
        }
    }

    /// Adds clips at the end of the lane that suits the first of them. `hidden` are the characters
    /// that are not shown.
    pub fn append(
        &mut self,
        clips: Vec<Arc<ClipEntry>>,
        hidden: &[usize],
        library: &Library,
    ) -> Result<(), Problem> {
        let Some(first) = clips.first() else {
            return Ok(());
        };
        let lane = self.compiled.lane_for(first, hidden, library);
        let time = self.sequence.end_of_lane(lane, &self.compiled);
        self.edit(Edit::Add { clips, lane, time }, library)
    }

    /// Switches a global tag from `time` on.
    pub fn toggle_tag(&mut self, tag: &str, time: f64, library: &Library) -> Result<(), Problem> {
        let Some(outline) = &self.outline else {
            return Ok(());
        };
        let tags = outline.toggled(self.compiled.schedule.tags_at(time), tag);
        self.edit(Edit::Tags { tags, time }, library)
    }

    /// Makes an edit that is part of a drag. A run of these on one value is one step to undo.
    pub fn adjust(&mut self, mut edit: Edit, library: &Library) -> Result<(), Problem> {
        let kind = mem::discriminant(&edit);
        self.adjusting
            .take_if(|old| old.kind != kind || old.selected != self.selected);
        let mut adjustment = match &self.adjusting {
            Some(under_way) => under_way.clone(),
            None => Adjustment {
                kind,
                item: edit.item_mut().copied(),
                selected: None,
                before: Arc::new(self.clone()),
            },
        };
        if let (Some(item), Some(at_first)) = (edit.item_mut(), adjustment.item) {
            *item = at_first;
        }
        let mut adjusted = Self::clone(&adjustment.before);
        adjusted.edit(edit, library)?;
        adjustment.selected = adjusted.selected;
        adjusted.adjusting = Some(adjustment);
        *self = adjusted;
        Ok(())
    }

    /// Makes the next adjustment a step of its own to undo.
    pub fn end_adjustment(&mut self) {
        self.adjusting = None;
    }

    /// Goes back to how all was before the adjustment under way, with what there was to redo.
    pub fn cancel_adjustment(&mut self) {
        if let Some(adjustment) = self.adjusting.take() {
            *self = Arc::unwrap_or_clone(adjustment.before);
        }
    }

    /// Takes back the last step. The selected item stays selected, unless that step added it.
    pub fn undo(&mut self, library: &Library) -> Result<(), Problem> {
        let Some(step) = self.undo_steps.pop() else {
            return Ok(());
        };
        for &restored in &step.removed {
            if let Some(selected) = self.selected
                && selected >= restored
            {
                self.selected = Some(selected + 1);
            }
        }
        let way_back = self.take_step(step);
        self.redo_steps.push(way_back);
        self.recompile(library)
    }

    /// Makes the last undone step again. The selected item stays selected, unless that deletes it.
    pub fn redo(&mut self, library: &Library) -> Result<(), Problem> {
        let Some(step) = self.redo_steps.pop() else {
            return Ok(());
        };
        if let Some(selected) = self.selected {
            self.selected = match step.removed.binary_search(&selected) {
                Ok(_) => None,
                Err(removed_before) => Some(selected - removed_before),
            };
        }
        let way_back = self.take_step(step);
        self.undo_steps.push(way_back);
        self.recompile(library)
    }

    /// Goes to the step's sequence, and returns the step that leads back.
    fn take_step(&mut self, mut step: Step) -> Step {
        Arc::make_mut(&mut step.sequence).home = self.sequence.home.clone();
        step.sequence = self.replace_sequence(step.sequence);
        self.selected = self.selected.filter(|item| self.sequence.has_item(*item));
        self.adjusting = None;
        step.time = Instant::now();
        step
    }

    /// Puts `sequence` in place of the present one, which it returns.
    fn replace_sequence(&mut self, sequence: Arc<Sequence>) -> Arc<Sequence> {
        self.is_modified = !sequence.has_same_content(&self.saved);
        mem::replace(&mut self.sequence, sequence)
    }

    /// Compiles the sequence again, as is needed when the open clips change.
    pub fn recompile(&mut self, library: &Library) -> Result<(), Problem> {
        if let Some(adjustment) = &mut self.adjusting {
            Arc::make_mut(&mut adjustment.before).recompile(library)?;
        }
        self.compiled = Arc::new(self.sequence.compile(library)?);
        self.outline = self.sequence.outline(&self.compiled).map(Arc::new);
        Ok(())
    }

    /// Records that the files of `plan` have been written.
    pub fn mark_saved(&mut self, plan: SavePlan) {
        Arc::make_mut(&mut self.sequence).mark_saved(plan);
        self.saved = self.sequence.clone();
        self.opening_problems.clear();
        self.adjusting = None;
        self.is_modified = false;
    }

    /// Selects the next item in time, or the first if none is selected.
    pub fn select_next(&mut self) {
        self.move_selection(1);
    }

    /// Selects the previous item in time, or the first if none is selected.
    pub fn select_previous(&mut self) {
        self.move_selection(-1);
    }

    fn move_selection(&mut self, distance: isize) {
        let items = self.sequence.items();
        let current = items
            .iter()
            .position(|item| Some(item.index) == self.selected);
        let place = match current {
            Some(place) => place.saturating_add_signed(distance),
            None => 0,
        };
        if let Some(item) = items.get(place) {
            self.selected = Some(item.index);
        }
    }
}

fn find_clip<'a>(library: &'a Library, name: &str) -> Option<&'a Arc<ClipEntry>> {
    library.clips().find(|entry| library.name(entry) == name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{demo_library, entry};

    /// An editor whose items 0, 1 and 2 are an idle, a walk and a wave.
    fn editor_of_three(library: &Library) -> Editor {
        let clips = ["demo_idle", "demo_walk_lp", "demo_wave"].map(|name| entry(library, name));
        let add = Edit::Add {
            clips: clips.into(),
            lane: 0,
            time: 0.0,
        };
        let mut editor = Editor::new(Sequence::default(), library).unwrap();
        editor.edit(add, library).unwrap();
        editor
    }

    fn selected_label(editor: &Editor) -> Option<&str> {
        let bar = editor.compiled.schedule.bar_of(editor.selected?).unwrap();
        Some(&bar.label)
    }

    #[test]
    fn undo_and_redo_keep_the_selection_while_its_item_exists() {
        let library = demo_library();
        let mut editor = editor_of_three(&library);
        let trump = Edit::Trump { item: 1, on: true };
        editor.edit(trump, &library).unwrap();

        editor.undo(&library).unwrap();
        assert_eq!(selected_label(&editor), Some("demo_walk_lp"));
        editor.redo(&library).unwrap();
        assert_eq!(selected_label(&editor), Some("demo_walk_lp"));

        editor.undo(&library).unwrap();
        editor.undo(&library).unwrap();
        assert_eq!(editor.selected, None);
    }

    #[test]
    fn the_selection_follows_its_item_when_a_deletion_is_undone_and_redone() {
        let library = demo_library();
        let mut editor = editor_of_three(&library);
        editor.edit(Edit::Delete { item: 1 }, &library).unwrap();
        editor.selected = Some(1);
        assert_eq!(selected_label(&editor), Some("demo_wave"));

        editor.undo(&library).unwrap();
        assert_eq!(selected_label(&editor), Some("demo_wave"));
        editor.redo(&library).unwrap();
        assert_eq!(selected_label(&editor), Some("demo_wave"));

        editor.undo(&library).unwrap();
        editor.select_previous();
        assert_eq!(selected_label(&editor), Some("demo_walk_lp"));
        editor.redo(&library).unwrap();
        assert_eq!(editor.selected, None);
    }
}
