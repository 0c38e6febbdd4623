//! Tag definitions, and sets of tags under them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::formats::mannequin::names;
use crate::formats::mannequin::tags::Tag;

/// Positions in a `TagTable`.
pub type TagSet = BTreeSet<usize>;

/// What a fragment is labelled with, and what a request offers.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Key {
    pub tags: TagSet,
    pub fragtags: TagSet,
}

#[derive(Debug, Clone, Default)]
pub struct TagTable {
    tags: Vec<Tag>,
    weights: Vec<u64>,
    /// For each tag, the number of its group.
    groups: Vec<Option<usize>>,
    by_name: HashMap<String, usize>,
}

/// A list of names, read as far as it can be.
#[derive(Debug, Default)]
pub struct Parsed {
    pub set: TagSet,
    pub unknown: Vec<String>,
    /// Whether it names two tags of one group. The last one stands.
    pub conflicts: bool,
}

impl Key {
    /// Whether a fragment with this key may play under `offered`, on a scope that requires the tags `required`.
    pub fn matches(&self, offered: &Self, required: &TagSet) -> bool {
        self.tags.is_subset(&offered.tags)
            && self.fragtags.is_subset(&offered.fragtags)
            && required.is_subset(&self.tags)
    }
}

impl TagTable {
    /// Also returns the names that were defined twice; the first definition stands.
    pub fn new(defined: Vec<Tag>) -> (Self, Vec<String>) {
        let (mut table, mut repeated) = (Self::default(), Vec::new());
        let mut counts: BTreeMap<u32, u64> = BTreeMap::new();
        let mut group_numbers: HashMap<String, usize> = HashMap::new();
        for tag in defined {
            if table.find(&tag.name).is_some() {
                repeated.push(tag.name);
                continue;
            }
            *counts.entry(tag.priority).or_default() += 1;
            table
                .by_name
                .insert(tag.name.to_ascii_lowercase(), table.tags.len());
            let next_number = group_numbers.len();
            let group = tag.group.as_ref().map(|name| {
                *group_numbers
                    .entry(name.to_ascii_lowercase())
                    .or_insert(next_number)
            });
            table.groups.push(group);
            table.tags.push(tag);
        }
        // One tag outweighs all those of lower priority together.
        let mut weight = 1u64;
        for count in counts.values_mut() {
            (*count, weight) = (weight, weight.saturating_mul(*count + 1));
        }
        table.weights = table
            .tags
            .iter()
            .map(|tag| counts.get(&tag.priority).copied().unwrap_or(1))
            .collect();
        (table, repeated)
    }

    pub fn tags(&self) -> &[Tag] {
        &self.tags
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(&name.to_ascii_lowercase()).copied()
    }

    pub fn parse(&self, list: &str) -> Parsed {
        let mut parsed = Parsed::default();
        let mut chosen_in_group = HashMap::new();
        for name in names(list) {
            let Some(tag) = self.find(name) else {
                parsed.unknown.push(name.into());
                continue;
            };
            let rival = self
                .group_of(tag)
                .and_then(|group| chosen_in_group.insert(group, tag));
            if let Some(rival) = rival
                && rival != tag
            {
                parsed.set.remove(&rival);
                parsed.conflicts = true;
            }
            parsed.set.insert(tag);
        }
        parsed
    }

    /// None if a name is unknown.
    pub fn parse_strictly(&self, list: &str) -> Option<TagSet> {
        Some(self.parse(list))
            .filter(|parsed| parsed.unknown.is_empty())
            .map(|parsed| parsed.set)
    }

    /// The union, in which `over` wins within a group.
    pub fn merge(&self, base: &TagSet, over: &TagSet) -> TagSet {
        let overridden: BTreeSet<usize> =
            over.iter().filter_map(|tag| self.group_of(*tag)).collect();
        let kept = base.iter().filter(|tag| {
            self.group_of(**tag)
                .is_none_or(|group| !overridden.contains(&group))
        });
        kept.chain(over).copied().collect()
    }

    fn group_of(&self, tag: usize) -> Option<usize> {
        *self.groups.get(tag)?
    }

    pub fn score(&self, set: &TagSet) -> u64 {
        set.iter()
            .filter_map(|tag| self.weights.get(*tag))
            .fold(0, |score, weight| score.saturating_add(*weight))
    }

    pub fn names(&self, set: &TagSet) -> Vec<String> {
        set.iter()
            .filter_map(|tag| self.tags.get(*tag))
            .map(|tag| tag.name.clone())
            .collect()
    }
}
