//! Changes what one request plays.
//!
//! Blend time, looping and the clip belong to a fragment, not to a request. Where changing them
//! would affect other items, the request gets a FragmentID of its own.

use super::fragment_ids::{self, Declaration};
use super::fresh_ids::FreshIds;
use crate::formats::xml::Element;
use crate::sequence::document::Sequence;
use crate::sequence::replay::bar::Bar;
use crate::sequence::replay::schedule::{Lane, Schedule};

/// A change to what a request plays, while it is being put together.
pub struct Redefinition<'a> {
    /// A copy of the fragment that the request plays. The caller changes it.
    pub fragment: Element,
    /// The lane that the request moves to, if it moves.
    pub new_lane: Option<&'a Lane>,
    /// The name to make a new FragmentID from, if the old one no longer suits.
    pub new_name: Option<String>,
    /// Whether the other requests for its FragmentID are to change with it.
    pub is_for_all_requests: bool,
    bar: &'a Bar,
    lane: &'a Lane,
}

impl<'a> Redefinition<'a> {
    /// Starts from what `item` plays now. An item that is no request has nothing to redefine.
    pub fn of(item: usize, schedule: &'a Schedule) -> Option<Self> {
        let bar = schedule.bar_of(item)?;
        let mut fragment = match &bar.fragment {
            Some(stored) => Element::clone(stored),
            None => Element::new("Fragment"),
        };
        fragment.unset("FragTags");
        Some(Self {
            fragment,
            new_lane: None,
            new_name: None,
            is_for_all_requests: false,
            bar,
            // A request has a bar even under a controller definition that has no scopes.
            lane: schedule.lanes.get(bar.scope)?,
        })
    }

    /// Writes the change into the sequence whose schedule it was started from.
    pub fn write(self, sequence: &mut Sequence) {
        let item = self.bar.item;
        let requested_id = sequence.history.children[item].text_of("FragmentID");
        let old_def = fragment_ids::find_def(&sequence.files, &self.bar.fragment_id).cloned();
        let is_in_place = old_def.is_some()
            && self.new_name.is_none()
            && fragment_ids::count_fragments(&sequence.files, &self.bar.fragment_id) <= 1
            && (self.is_for_all_requests || count_requests(sequence, requested_id) == 1);
        let id = if is_in_place {
            self.bar.fragment_id.clone()
        } else {
            let wanted = self.new_name.as_deref().unwrap_or(requested_id);
            FreshIds::new(&sequence.files).claim(wanted)
        };

        let lane = self.new_lane.unwrap_or(self.lane);
        let request = &mut sequence.history.children[item];
        let def = match old_def {
            Some(old_def) if self.new_lane.is_none() => Element {
                name: id.clone(),
                ..old_def
            },
            _ => {
                request.set("ScopeMask", &lane.name);
                Element::new(&id)
                    .with("scopes", &lane.name)
                    .with("flags", if lane.is_lowest { "Persistent" } else { "" })
            }
        };
        let listing = Element::new(&id).holding([self.fragment.with("Tags", &lane.tags)]);
        let declaration = Declaration { def, listing };
        if is_in_place {
            fragment_ids::replace(&mut sequence.files, declaration, lane);
        } else {
            request.set("FragmentID", id);
            fragment_ids::add(&mut sequence.files, vec![declaration], lane);
        }
    }
}

fn count_requests(sequence: &Sequence, id: &str) -> usize {
    let items = sequence.history.children.iter();
    items
        .filter(|item| item.text_of("FragmentID").eq_ignore_ascii_case(id))
        .count()
}
