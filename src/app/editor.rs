//! The sequence being edited, with its history of changes.

use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use crate::families::DEMO_CLIPS;
use crate::library::Library;
use crate::problem::Problem;
use crate::sequence::{Compiled, Edit, SavePlan, Sequence};

const MOST_UNDO_STEPS: usize = 200;

#[derive(Debug)]
pub struct Editor {
    pub sequence: Sequence,
    pub compiled: Arc<Compiled>,
    /// An item's position in the file.
    pub selected: Option<usize>,
    /// What was wrong with its files. Unlike the schedule's warnings, these outlast an edit.
    pub opening_problems: Vec<Problem>,
    saved: Sequence,
    /// Whether the sequence differs from `saved`. Comparing takes too long to do on every frame.
    is_modified: bool,
    undo: Vec<Sequence>,
    redo: Vec<Sequence>,
    /// The kind and item of the last edit, if the next such belongs to the same undo step.
    adjusting: Option<(Discriminant<Edit>, Option<usize>)>,
}

impl Editor {
    pub fn new(sequence: Sequence, library: &Library) -> Result<Self, Problem> {
        let compiled = Arc::new(sequence.compile(library)?);
        Ok(Self {
            saved: sequence.clone(),
            sequence,
            compiled,
            selected: None,
            opening_problems: Vec::new(),
            is_modified: false,
            undo: Vec::new(),
            redo: Vec::new(),
            adjusting: None,
        })
    }

    /// Stands, walks off, waves as it goes, and stops.
    pub fn demo(library: &Library) -> Result<Self, Problem> {
        let clips = DEMO_CLIPS.map(|name| {
            library
                .clips()
                .filter(|entry| library.name(entry) == name)
                .take(1)
                .cloned()
                .collect::<Vec<_>>()
        });
        let seconds = |clips: &[Arc<crate::library::ClipEntry>]| {
            clips
                .iter()
                .filter_map(|clip| clip.timing.as_ref().ok())
                .map(|timing| f64::from(timing.duration))
                .sum::<f64>()
        };
        let [idle, start, walk, stop, _, wave] = clips;
        let walking = 1.0 + seconds(&start);
        let stopping = walking + 4.0 * seconds(&walk);
        let standing = stopping + seconds(&stop);
        let mut editor = Self::new(Sequence::default(), library)?;
        for (clips, lane, time, fade) in [
            (idle.clone(), 0, 0.0, 0.2),
            (start, 0, 1.0, 0.2),
            (walk, 0, walking, 0.0),
            (wave, 1, walking + 0.6, 0.3),
            (stop, 0, stopping, 0.0),
            (idle, 0, standing, 0.3),
        ] {
            editor.edit(Edit::Add { clips, lane, time }, false, library)?;
            editor.selected.into_iter().try_for_each(|item| {
                editor.edit(
                    Edit::Blend {
                        item,
                        seconds: fade,
                    },
                    false,
                    library,
                )
            })?;
        }
        Self::new(editor.sequence.ending_at(standing + 2.0), library)
    }

    pub fn is_modified(&self) -> bool {
        self.is_modified
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// A run of `is_adjustment` edits of one value is one step to undo. An edit that fails changes nothing.
    pub fn edit(
        &mut self,
        edit: Edit,
        is_adjustment: bool,
        library: &Library,
    ) -> Result<(), Problem> {
        let (mut edited, kind) = (self.sequence.clone(), (discriminant(&edit), self.selected));
        let selected = edited.apply(edit, &self.compiled, library);
        if !edited.has_same_content(&self.sequence) {
            self.compiled = Arc::new(edited.compile(library)?);
            let before = std::mem::replace(&mut self.sequence, edited);
            self.undo
                .extend((!is_adjustment || self.adjusting != Some(kind)).then_some(before));
            self.undo
                .drain(..self.undo.len().saturating_sub(MOST_UNDO_STEPS));
            self.redo.clear();
            self.adjusting = is_adjustment.then_some(kind);
            self.is_modified = !self.sequence.has_same_content(&self.saved);
        }
        self.selected = selected;
        Ok(())
    }

    pub fn step(&mut self, back: bool, library: &Library) -> Result<(), Problem> {
        let (from, to) = if back {
            (&mut self.undo, &mut self.redo)
        } else {
            (&mut self.redo, &mut self.undo)
        };
        if let Some(mut other) = from.pop() {
            other.home = self.sequence.home.clone();
            to.push(std::mem::replace(&mut self.sequence, other));
        }
        self.selected = None;
        self.adjusting = None;
        self.is_modified = !self.sequence.has_same_content(&self.saved);
        self.recompile(library)
    }

    pub fn recompile(&mut self, library: &Library) -> Result<(), Problem> {
        self.compiled = Arc::new(self.sequence.compile(library)?);
        Ok(())
    }

    pub fn mark_saved(&mut self, plan: SavePlan) {
        self.sequence.mark_saved(plan);
        self.saved = self.sequence.clone();
        self.opening_problems.clear();
        self.is_modified = false;
    }

    /// The next adjustment is a step of its own to undo.
    pub fn end_adjustment(&mut self) {
        self.adjusting = None;
    }

    /// Selects the next or previous item in time.
    pub fn select_neighbour(&mut self, forward: bool) {
        let items = self.sequence.items();
        let next = match items
            .iter()
            .position(|item| Some(item.index) == self.selected)
        {
            Some(place) if forward => items.get(place + 1),
            Some(place) => items.get(place.wrapping_sub(1)),
            None => items.first(),
        };
        self.selected = next.map(|item| item.index).or(self.selected);
    }
}
