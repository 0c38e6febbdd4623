//! What decides when a sequence ends.

use super::bar::{Bar, SHORTEST_ITEM};
use super::instant::INSTANT;
use super::schedule::Schedule;

impl Schedule {
    /// Whether it has items, and its timeline goes on after they have ended.
    pub fn runs_on(&self) -> bool {
        !self.bars.is_empty() && self.end > 0.0 && self.end < self.length
    }

    /// When every item has come, each loop has begun, and each other clip has played out. No
    /// `EndTime` ends the sequence before that.
    pub(in crate::sequence) fn earliest_end(&self) -> f64 {
        let mut end = self.last_change_time();
        for layer in self.layers.values() {
            end = end.max(layer.end());
        }
        for bar in &self.bars {
            end = end.max(bar.start);
            if self.loops_to_end(bar) {
                end = end.max(bar.played_out + SHORTEST_ITEM);
            }
        }
        end.min(self.end)
    }

    /// Whether `bar` is a loop that only the end of the sequence stops.
    pub(in crate::sequence) fn loops_to_end(&self, bar: &Bar) -> bool {
        bar.is_endless() && bar.end + INSTANT >= self.end
    }

    /// When the last loop stops, not counting that of the item `except`.
    pub(in crate::sequence) fn end_of_loops(&self, except: Option<usize>) -> f64 {
        let mut end: f64 = 0.0;
        for bar in &self.bars {
            if bar.is_endless() && Some(bar.item) != except {
                end = end.max(bar.end);
            }
        }
        end
    }
}
