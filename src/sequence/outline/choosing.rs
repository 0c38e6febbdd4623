//! Works out the tags and the request that make a sequence play one fragment of the outline.

use super::entries::{FragmentPlace, FragmentSlot, Outline};
use crate::formats::mannequin::history::{Action, History, Item, Request};
use crate::sequence::document::Compiled;
use crate::sequence::replay;
use crate::sequence::setup::tags::{Key, TagSet};

/// A request, and the global tags under which it plays the fragment that it was made for.
#[derive(Debug, Clone)]
pub struct FragmentRequest {
    pub(in crate::sequence) request: Request,
    pub(in crate::sequence) tags: Vec<String>,
}

impl Outline {
    /// Makes the request for a fragment. Of the tags that are `set`, it keeps all that it can.
    pub fn request(&self, place: FragmentPlace, set: &[String]) -> Option<FragmentRequest> {
        let fragment = self.fragment(place)?;
        let table = &self.setup.definitions.tags;
        let tags = self.tags_to_select(&fragment.slot, &table.parse(&set.join("+")).set);
        Some(FragmentRequest {
            request: Request {
                fragment_id: self.ids[place.id].name.clone(),
                scope_mask: fragment.scope.clone(),
                fragtags: fragment.fragtags.join("+"),
                option: fragment.option as u32,
                trump: false,
            },
            tags: table.names(&tags),
        })
    }

    /// Adds the tags that the fragment needs to those that are `set`, and takes away any that would
    /// let another fragment win.
    fn tags_to_select(&self, slot: &FragmentSlot, set: &TagSet) -> TagSet {
        let definitions = &self.setup.definitions;
        let entry = &self.setup.contexts[slot.binding.context][slot.binding.entry];
        let scope_tags = match slot.scope {
            Some(scope) => definitions.scopes[scope].tags.clone(),
            None => TagSet::new(),
        };
        let needed = definitions
            .tags
            .merge(&entry.tags, &(&slot.key.tags - &scope_tags));
        let mut tags = definitions.tags.merge(set, &needed);

        let Some(database) = &entry.database else {
            return tags;
        };
        let score = definitions.score(Some(slot.id), &slot.key);
        let mut is_loaded_earlier = true;
        for rival in database.options_of(slot.id) {
            if rival.key == slot.key {
                is_loaded_earlier = false;
            }
            let offered = Key {
                tags: definitions.tags.merge(&tags, &scope_tags),
                fragtags: slot.key.fragtags.clone(),
            };
            let outranks = rival.score > score || (rival.score == score && is_loaded_earlier);
            if outranks && rival.key.matches(&offered, &scope_tags) {
                tags.retain(|tag| needed.contains(tag) || !rival.key.tags.contains(tag));
            }
        }
        tags
    }

    /// The tags that are `set`, with `tag` switched. Switching it on clears the rest of its group.
    pub fn toggled(&self, set: &[String], tag: &str) -> Vec<String> {
        let table = &self.setup.definitions.tags;
        let set = table.parse(&set.join("+")).set;
        let tag = table.parse(tag).set;
        if tag.is_subset(&set) {
            table.names(&(&set - &tag))
        } else {
            table.names(&table.merge(&set, &tag))
        }
    }

    /// The lane that the fragment plays on, if it has one.
    pub fn lane_of(&self, place: FragmentPlace) -> Option<usize> {
        self.fragment(place)?.slot.scope
    }

    /// Replays the fragment alone, over the clips of the sequence that the outline was made for.
    pub fn replay_alone(&self, place: FragmentPlace, sequence: &Compiled) -> Option<Compiled> {
        let FragmentRequest { request, tags } = self.request(place, &[])?;
        let mut history = History {
            origin: 0.0,
            end: 0.0,
            items: Vec::new(),
        };
        for action in [Action::Tags(tags.join("+")), Action::Request(request)] {
            history.items.push(Item {
                index: history.items.len(),
                time: 0.0,
                action,
            });
        }
        let clip_finder = sequence.clip_finder.clone();
        let replayed = replay::compile(
            &history,
            &self.setup,
            &|character, animation| clip_finder.find_for(character, animation),
            &|index| clip_finder.blend_space(index),
        );
        let mut schedule = replayed.ok()?;
        // A sequence runs on for a second in the rest pose, which would break up a preview's loop.
        let ends = schedule.bars.iter().map(|bar| bar.natural_end());
        let end = ends.fold(0.0, f64::max);
        if end > 0.0 {
            schedule.length = end;
            schedule.end = end;
        }
        Some(Compiled {
            schedule,
            clip_finder,
        })
    }
}
