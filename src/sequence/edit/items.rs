//! Writes requests, tag changes and parameters, as the Mannequin editor does. None of this touches
//! the setup.

use crate::formats::mannequin::history::{
    Action, History, Item, ParameterValue, VALUE_FIELDS, stored_time,
};
use crate::formats::xml::Element;
use crate::sequence::outline::FragmentRequest;
use crate::sequence::replay::schedule::Schedule;

/// Two items that are closer than this, in seconds, are at the same time for whoever edits them.
pub const SAME_TIME: f64 = 0.005;

/// The root of a sequence's file, while items are written in it. Times count from the origin.
pub struct ItemWriter<'a> {
    root: &'a mut Element,
    /// The items as they were before any was written.
    before: History,
}

impl<'a> ItemWriter<'a> {
    /// `origin` is the stored time that the times count from.
    pub fn new(root: &'a mut Element, origin: f64) -> Self {
        let mut before = History::read(root);
        for item in &mut before.items {
            item.time += before.origin - origin;
        }
        before.origin = origin;
        Self { root, before }
    }

    /// Adds a request, and the tags that it needs if they are not set. Returns the request's item.
    pub fn add_request(&mut self, wanted: FragmentRequest, mut time: f64, old: &Schedule) -> usize {
        if wanted.tags != old.tags_at(time) {
            let change = self.set_tags(&wanted.tags, time);
            // A tag change that was there already may lie a moment later, and must come first.
            time = time.max(stored_time(&self.root.children[change]) - self.before.origin);
            self.restore_tags_after(time, old.tags_at(time));
        }
        let request = wanted.request;
        let mut item = self
            .new_item(time)
            .with("ScopeMask", request.scope_mask)
            .with("FragmentID", request.fragment_id)
            .with("OptionIdx", request.option);
        if !request.fragtags.is_empty() {
            item.set("TagState", request.fragtags);
        }
        self.push(item)
    }

    /// Sets `tags` again for the first request after `time`, so that it plays what it did. A tag
    /// change that comes by then does that already.
    fn restore_tags_after(&mut self, time: f64, tags: &[String]) {
        let next_time = |is_wanted: fn(&Action) -> bool| {
            let mut items = self.before.items.iter();
            let next = items.find(|item| item.time > time + SAME_TIME && is_wanted(&item.action));
            next.map(|item| item.time)
        };
        let next_change = next_time(|action| matches!(action, Action::Tags(_)));
        if let Some(request) = next_time(|action| matches!(action, Action::Request(_)))
            && next_change.is_none_or(|change| change > request)
        {
            self.set_tags(tags, request);
        }
    }

    /// Sets the global tags from `time` on, in the tag change at that time or else in a new one.
    pub fn set_tags(&mut self, tags: &[String], time: f64) -> usize {
        let existing = self.last_at(time, |item| matches!(item.action, Action::Tags(_)));
        let item = match existing {
            Some(item) => item,
            None => self.push(self.new_item(time)),
        };
        self.root.children[item].set("TagState", tags.join("+"));
        item
    }

    /// Sets a parameter from `time` on, in its item at that time or else in a new one.
    pub fn set_parameter(&mut self, name: &str, value: ParameterValue, time: f64) -> usize {
        let existing = self.last_at(time, |item| match &item.action {
            Action::Parameter { name: own, .. } => own.eq_ignore_ascii_case(name),
            _ => false,
        });
        let item = match existing {
            Some(item) => item,
            None => {
                let item = self.new_item(time).with("ParamName", name);
                self.push(
                    item.with("Type", "Location")
                        .holding([Element::new("Value")]),
                )
            }
        };
        set_value(&mut self.root.children[item], value);
        item
    }

    /// The position of the item that counts at `time`, among those that are wanted.
    fn last_at(&self, time: f64, is_wanted: impl Fn(&Item) -> bool) -> Option<usize> {
        let mut items = self.before.items.iter();
        let item = items.rfind(|item| (item.time - time).abs() < SAME_TIME && is_wanted(item))?;
        Some(item.index)
    }

    fn new_item(&self, time: f64) -> Element {
        Element::new("Item").with("Time", rounded(self.before.origin + time.max(0.0)))
    }

    fn push(&mut self, item: Element) -> usize {
        self.root.children.push(item);
        self.root.children.len() - 1
    }
}

/// Gives a parameter's item another value.
pub fn set_value(item: &mut Element, value: ParameterValue) {
    if let Some(stored) = item.children.first_mut() {
        for (field, number) in VALUE_FIELDS.into_iter().zip(value) {
            stored.set(field, number);
        }
    }
}

/// Rounds to a microsecond, which keeps the numbers in a saved file short.
pub fn rounded(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}
