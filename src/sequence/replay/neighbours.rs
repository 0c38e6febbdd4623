//! What comes before and after a bar on its lane, and how much of the timeline has anything on it.

use std::collections::HashSet;

use super::bar::Bar;
use super::schedule::Schedule;

/// A shorter gap, in seconds, is none for whoever edits the items.
const SHORTEST_GAP: f64 = 0.005;

impl Schedule {
    /// The first bar of each item that comes after `bar` on its lane, in order.
    pub fn later_on_lane(&self, bar: &Bar) -> Vec<&Bar> {
        let mut seen = HashSet::new();
        let mut has_passed_it = false;
        let mut later = Vec::new();
        for other in self.bars_on(bar.scope) {
            let is_first_of_item = seen.insert(other.item);
            if other.item == bar.item {
                has_passed_it = true;
            } else if has_passed_it && is_first_of_item {
                later.push(other);
            }
        }
        later
    }

    /// The bar of the next item on the lane of `bar`.
    pub fn next_on_lane(&self, bar: &Bar) -> Option<&Bar> {
        let lane = self.bars_on(bar.scope);
        let mut from_it = lane.skip_while(|other| other.item != bar.item);
        from_it.find(|other| other.item != bar.item)
    }

    /// The bar of the next item on its lane, if that starts just as `bar` stops moving.
    pub fn successor_of(&self, bar: &Bar) -> Option<&Bar> {
        let next = self.next_on_lane(bar);
        next.filter(|next| next.start < bar.moves_until() + SHORTEST_GAP)
    }

    /// The bar that comes just before the item of `bar` on its lane.
    pub fn previous_on_lane(&self, bar: &Bar) -> Option<&Bar> {
        let lane = self.bars_on(bar.scope);
        lane.take_while(|other| other.item != bar.item).last()
    }

    /// The seconds before `bar` in which nothing moves on its lane, if there are any.
    pub fn gap_before(&self, bar: &Bar) -> Option<f64> {
        let gap = match self.previous_on_lane(bar) {
            Some(previous) => bar.start - previous.moves_until(),
            None => bar.start,
        };
        if gap < SHORTEST_GAP { None } else { Some(gap) }
    }

    /// Whether `bar` is on a lane that moves the whole body.
    pub fn is_on_base_lane(&self, bar: &Bar) -> bool {
        self.lanes.get(bar.scope).is_some_and(|lane| lane.is_base)
    }

    /// Whether the lane only adds to others: it has no layer, or one under it has items.
    pub(in crate::sequence) fn is_overlay(&self, scope: usize) -> bool {
        let Some(lane) = self.lanes.get(scope) else {
            return false;
        };
        let mut with_items = self.lanes.iter().filter(|other| !other.bars.is_empty());
        lane.layers.is_empty() || with_items.any(|other| other.lies_under(lane))
    }

    /// When all that happens has happened, if that is within a small part of the timeline. A loop
    /// that merely goes on does not count beyond its first round.
    pub fn early_end(&self) -> Option<f64> {
        const SMALL_PART: f64 = 0.25;
        let mut end: f64 = 0.0;
        for bar in &self.bars {
            let own_end = match bar.last_clip {
                Some(clip) if clip.loops => (bar.played_out + clip.duration).min(bar.end),
                _ => bar.moves_until(),
            };
            end = end.max(own_end);
        }
        end = end.max(self.last_change_time());
        if end > 0.0 && end < SMALL_PART * self.length {
            Some(end)
        } else {
            None
        }
    }

    fn bars_on(&self, scope: usize) -> impl Iterator<Item = &Bar> {
        let positions = self
            .lanes
            .get(scope)
            .into_iter()
            .flat_map(|lane| &lane.bars);
        positions.map(|position| &self.bars[*position])
    }
}
