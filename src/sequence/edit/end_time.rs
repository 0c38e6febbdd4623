//! Keeps the start and the end of a sequence in step with its items.

use super::items::rounded;
use crate::formats::mannequin::history::History;
use crate::formats::xml::Element;
use crate::sequence::document::{Compiled, Sequence};

/// An item that an edit has deleted.
#[derive(Clone, Copy)]
pub(super) struct Deleted {
    /// The position that it had.
    pub item: usize,
    pub came_last: bool,
}

impl Sequence {
    /// If the sequence was built here and its items now end earlier than in `before`, `EndTime`
    /// comes back to their end. It does so too if the last of them was `deleted`.
    pub(super) fn shorten_to_items(
        &mut self,
        origin: f64,
        before: &Compiled,
        deleted: Option<Deleted>,
    ) {
        self.keep_origin(origin);
        // A replay that fails is reported when the edited sequence is compiled.
        if self.was_built_here()
            && let Ok(remaining) = self.replay(&before.clip_finder)
        {
            let old = &before.schedule;
            let mut end = remaining.earliest_end();
            // A loop has no end of its own, and keeps the one that it had.
            if remaining.bars.iter().any(|bar| remaining.loops_to_end(bar)) {
                end = end.max(old.end_of_loops(deleted.map(|deleted| deleted.item)));
            }
            let old_end = old.earliest_end().max(old.end_of_loops(None));
            if end < old_end || deleted.is_some_and(|deleted| deleted.came_last) {
                self.shorten_to(origin + end);
            }
        }
    }

    /// Whether Ganiview made or saved the sequence. Any other has its author's `EndTime`.
    pub fn was_built_here(&self) -> bool {
        self.home.path.is_none() || self.home.is_ours
    }

    pub(super) fn end_at(&mut self, stored_time: f64) {
        self.history.set("EndTime", rounded(stored_time));
    }

    pub(super) fn extend_to(&mut self, stored_time: f64) {
        if stored_time > self.history.number("EndTime", 0.0) {
            self.end_at(stored_time);
        }
    }

    fn shorten_to(&mut self, stored_time: f64) {
        if stored_time < self.history.number("EndTime", 0.0) {
            self.end_at(stored_time);
        }
    }

    /// Replay starts at the earliest item. If that is now later than `origin`, this adds an item
    /// there that does nothing, so that the others stay where they are.
    pub(super) fn keep_origin(&mut self, origin: f64) {
        if History::read(&self.history).origin > origin {
            let inert = Element::new("Item").with("Time", origin);
            self.history.children.push(inert);
        }
    }
}
