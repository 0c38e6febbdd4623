//! Moves and removes items, together with the tag changes that are there for them.
//!
//! A tag change is a request's own if the two are at the same time and no other request stays
//! there. Every request that stays where it is keeps the tags that it had.

use std::collections::{BTreeSet, HashMap};

use super::items::{SAME_TIME, rounded};
use super::shift::Shift;
use crate::formats::mannequin::history::{Action, History, Item};
use crate::formats::mannequin::names;
use crate::formats::xml::Element;
use crate::sequence::document::Sequence;
use crate::sequence::replay::bar::Bar;
use crate::sequence::replay::instant::INSTANT;
use crate::sequence::replay::schedule::Schedule;

/// New times for some items, while they are being put together. Times count from the origin.
pub struct Retiming<'a> {
    /// The sequence as it was before.
    pub schedule: &'a Schedule,
    /// The stored time that the times count from.
    pub origin: f64,
    fates: HashMap<usize, Fate>,
    /// The sequence must last until this time.
    end: f64,
    /// Whether the items that move only make way, and so are to keep their tags.
    makes_way: bool,
    /// What becomes of the items that have no fate of their own, and of the sequence's end.
    shift: Option<Shift>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    MovedTo(f64),
    Removed,
}

impl<'a> Retiming<'a> {
    pub fn new(schedule: &'a Schedule, origin: f64) -> Self {
        Self {
            schedule,
            origin,
            fates: HashMap::new(),
            end: 0.0,
            makes_way: false,
            shift: None,
        }
    }

    pub fn put(&mut self, item: usize, time: f64) {
        self.fates.insert(item, Fate::MovedTo(time.max(0.0)));
    }

    pub fn remove(&mut self, item: usize) {
        self.fates.insert(item, Fate::Removed);
    }

    /// Makes the sequence last until `time`, if it is shorter.
    pub fn reach(&mut self, time: f64) {
        self.end = self.end.max(time);
    }

    /// Shifts each item after `bar` on its lane. All else that comes as late goes along, unless
    /// that lane only adds to others, or another character's items would pile up.
    pub fn shift_after(&mut self, bar: &Bar, shift: Shift) {
        let seconds = shift.seconds;
        if seconds.abs() < INSTANT {
            return;
        }
        self.makes_way = true;
        if !self.schedule.is_overlay(bar.scope) && !self.takes_out_start_of_other(bar, shift) {
            self.shift = Some(shift);
        }
        for later in self.schedule.later_on_lane(bar) {
            self.put(later.item, later.start + seconds);
            self.reach(later.natural_end().min(later.end) + seconds);
        }
    }

    /// Whether an item of another character starts in the time that `shift` takes out.
    fn takes_out_start_of_other(&self, bar: &Bar, shift: Shift) -> bool {
        self.schedule.bars.iter().any(|other| {
            other.item != bar.item
                && other.scope != bar.scope
                && shift.takes_out(other.start)
                && !self.schedule.is_overlay(other.scope)
        })
    }

    /// Makes the changes, and returns the positions of the items that it removed, in rising order.
    pub fn write(mut self, sequence: &mut Sequence) -> Vec<usize> {
        let history = History::read(&sequence.history);
        let before = history.items;
        if let Some(shift) = self.shift {
            self.shift_the_rest(shift, &before);
            sequence.end_at(self.origin + shift.new_time(history.end));
        }
        let tags_to_keep = self.take_tags_along(&before);
        self.remove_overridden(&before);

        let mut removed = BTreeSet::new();
        for (&item, &fate) in &self.fates {
            match fate {
                Fate::MovedTo(time) => {
                    sequence.history.children[item].set("Time", rounded(self.origin + time));
                }
                Fate::Removed => {
                    removed.insert(item);
                }
            }
        }
        if let Some(tags_to_keep) = tags_to_keep {
            restore_tags(&mut sequence.history, &removed, &tags_to_keep);
            let after = remaining_items(&sequence.history, &removed);
            for change in idle_changes(&after).difference(&idle_changes(&before)) {
                if !self.fates.contains_key(change) && is_with_request(*change, &after) {
                    removed.insert(*change);
                }
            }
        }
        for &item in removed.iter().rev() {
            sequence.history.remove_child(item);
        }
        sequence.extend_to(self.origin + self.end);
        removed.into_iter().collect()
    }

    fn shift_the_rest(&mut self, shift: Shift, items: &[Item]) {
        for item in items {
            let time = shift.new_time(item.time);
            if (time - item.time).abs() >= INSTANT {
                self.fates.entry(item.index).or_insert(Fate::MovedTo(time));
            }
        }
    }

    /// Removes the tag changes and parameter values that the shift leaves no time to count.
    fn remove_overridden(&mut self, items: &[Item]) {
        let Some(shift) = self.shift else {
            return;
        };
        let stays = |item: &&Item| self.fates.get(&item.index) != Some(&Fate::Removed);
        for item in shift.overridden(items.iter().filter(stays)) {
            self.remove(item);
        }
    }

    /// Gives each tag change that is a request's own the fate of that request. If an edited
    /// request came with a tag change, this returns the tags that the requests are to keep, by
    /// their position. An edit of a tag change itself is meant to change what they play.
    fn take_tags_along(&mut self, items: &[Item]) -> Option<HashMap<usize, String>> {
        let mut tags_to_keep = HashMap::new();
        let mut disturbs_tags = false;
        let mut tags = "";
        for moment in moments(items) {
            let requests = positions_of_requests(moment);
            for change in moment {
                if let Action::Tags(list) = &change.action {
                    tags = list;
                    if let Some(fate) = self.shared_fate(&requests) {
                        self.fates.insert(change.index, fate);
                    }
                }
            }
            let has_change = moment.iter().any(is_tag_change);
            for request in requests {
                let is_edited = self.fates.contains_key(&request);
                if has_change || !is_edited || self.makes_way {
                    tags_to_keep.insert(request, tags.to_owned());
                }
                disturbs_tags |= has_change && is_edited;
            }
        }
        if disturbs_tags {
            Some(tags_to_keep)
        } else {
            None
        }
    }

    /// The fate of the first of `requests`, if none of them stays where it is.
    fn shared_fate(&self, requests: &[usize]) -> Option<Fate> {
        if requests.iter().all(|item| self.fates.contains_key(item)) {
            self.fates.get(requests.first()?).copied()
        } else {
            None
        }
    }
}

/// Adds a tag change for each request that no longer has the tags that it is to keep.
fn restore_tags(root: &mut Element, removed: &BTreeSet<usize>, kept: &HashMap<usize, String>) {
    let items = remaining_items(root, removed);
    let mut tags = "";
    for moment in moments(&items) {
        for item in moment {
            if let Action::Tags(list) = &item.action {
                tags = list;
            }
        }
        if let Some(request) = moment.iter().find(|item| kept.contains_key(&item.index))
            && let Some(wanted) = kept.get(&request.index)
            && !are_same_tags(tags, wanted)
        {
            let time = root.children[request.index].text_of("Time");
            let change = Element::new("Item").with("Time", time);
            root.children.push(change.with("TagState", wanted));
            tags = wanted;
        }
    }
}

/// The positions of the tag changes that set the tags which are set already.
fn idle_changes(items: &[Item]) -> BTreeSet<usize> {
    let mut idle = BTreeSet::new();
    let mut tags = "";
    for item in items {
        if let Action::Tags(list) = &item.action {
            if are_same_tags(tags, list) {
                idle.insert(item.index);
            }
            tags = list;
        }
    }
    idle
}

/// Whether some request comes at the same time as the item at position `change`.
fn is_with_request(change: usize, items: &[Item]) -> bool {
    let mut moments = moments(items);
    let own = moments.find(|moment| moment.iter().any(|item| item.index == change));
    own.is_some_and(|moment| !positions_of_requests(moment).is_empty())
}

fn remaining_items(root: &Element, removed: &BTreeSet<usize>) -> Vec<Item> {
    let mut items = History::read(root).items;
    items.retain(|item| !removed.contains(&item.index));
    items
}

/// The runs of items that are at the same time.
fn moments(items: &[Item]) -> impl Iterator<Item = &[Item]> {
    items.chunk_by(|earlier, later| later.time - earlier.time < SAME_TIME)
}

fn positions_of_requests(items: &[Item]) -> Vec<usize> {
    let requests = items
        .iter()
        .filter(|item| matches!(item.action, Action::Request(_)));
    requests.map(|item| item.index).collect()
}

fn is_tag_change(item: &Item) -> bool {
    matches!(item.action, Action::Tags(_))
}

fn are_same_tags(first: &str, second: &str) -> bool {
    let set = |list| -> BTreeSet<String> { names(list).map(str::to_ascii_lowercase).collect() };
    set(first) == set(second)
}
