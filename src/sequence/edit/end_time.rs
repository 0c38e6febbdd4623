//! Keeps the start and the end of a sequence in step with its items.

use super::items::rounded;
use crate::formats::mannequin::history::History;
use crate::formats::xml::Element;
use crate::sequence::document::{Compiled, Sequence};

impl Sequence {
    /// If the sequence was built here and its items now end earlier than in `before`, `EndTime`
    /// comes back to their end. It does so too if the edit has `removed_last` of them.
    pub(super) fn shorten_to_items(&mut self, origin: f64, before: &Compiled, removed_last: bool) {
        self.keep_origin(origin);
        // A replay that fails is reported when the edited sequence is compiled.
        if self.was_built_here()
            && let Ok(remaining) = self.replay(&before.clip_finder)
        {
            let end = remaining.end_of_items();
            if removed_last || end < before.schedule.end_of_items() {
                self.shorten_to(origin + end);
            }
        }
    }

    /// Whether Ganiview made the sequence and its setup. Any other has its author's `EndTime`.
    fn was_built_here(&self) -> bool {
        let is_new_or_ours = self.home.path.is_none() || self.home.is_ours;
        is_new_or_ours && self.files.controller().masks_replace_scopes
    }

    pub(super) fn extend_to(&mut self, stored_time: f64) {
        if stored_time > self.history.number("EndTime", 0.0) {
            self.history.set("EndTime", rounded(stored_time));
        }
    }

    fn shorten_to(&mut self, stored_time: f64) {
        if stored_time < self.history.number("EndTime", 0.0) {
            self.history.set("EndTime", rounded(stored_time));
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
