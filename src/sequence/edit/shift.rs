//! Time that is put into a sequence, or taken out of it, on all its lanes.

use std::collections::HashSet;

use super::items::SAME_TIME;
use crate::formats::mannequin::history::{Action, Item};

/// All that comes from some time on moves by some seconds. If it moves earlier, what it passes
/// over gathers where it lands.
#[derive(Clone, Copy)]
pub struct Shift {
    pub from: f64,
    pub seconds: f64,
}

impl Shift {
    pub fn new_time(self, time: f64) -> f64 {
        if time > self.from - SAME_TIME {
            (time + self.seconds).max(0.0)
        } else {
            time.min(self.from + self.seconds)
        }
    }

    /// Whether `time` is among those that it passes over. A shift to later passes over none.
    pub fn takes_out(self, time: f64) -> bool {
        (self.from + self.seconds - SAME_TIME..self.from - SAME_TIME).contains(&time)
    }

    /// The positions of the tag changes and parameter values that gather with a later one of their
    /// kind, and so no longer count. `items` are in order of their old times.
    pub fn overridden<'a>(self, items: impl DoubleEndedIterator<Item = &'a Item>) -> Vec<usize> {
        let gathered = self.from + self.seconds - SAME_TIME..self.from + SAME_TIME;
        let mut has_tags = false;
        let mut parameters = HashSet::new();
        let mut overridden = Vec::new();
        for item in items.rev().filter(|item| gathered.contains(&item.time)) {
            let is_overridden = match &item.action {
                Action::Tags(_) => std::mem::replace(&mut has_tags, true),
                Action::Parameter { name, .. } => !parameters.insert(name.to_ascii_lowercase()),
                Action::Request(_) | Action::Inert => false,
            };
            if is_overridden {
                overridden.push(item.index);
            }
        }
        overridden
    }
}
