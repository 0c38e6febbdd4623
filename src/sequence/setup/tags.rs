//! Tag definitions, and sets of tags under them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::formats::mannequin::names;
use crate::formats::mannequin::tags::Tag;

/// A set of positions in one `TagTable`.
pub type TagSet = BTreeSet<usize>;

/// What a fragment is labelled with, and what a request offers.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Key {
    pub tags: TagSet,
    /// Fragtags are the tags that belong to one FragmentID.
    pub fragtags: TagSet,
}

impl Key {
    /// Whether a fragment with this key may play under `offered`, on a scope that requires the tags
    /// `required`.
    pub fn matches(&self, offered: &Self, required: &TagSet) -> bool {
        self.tags.is_subset(&offered.tags)
            && self.fragtags.is_subset(&offered.fragtags)
            && required.is_subset(&self.tags)
    }
}

/// The tags of one tag file and its imports.
#[derive(Debug, Clone, Default)]
pub struct TagTable {
    tags: Vec<Tag>,
    /// What each tag adds to a score.
    weights: Vec<u64>,
    /// The number of each tag's group.
    groups: Vec<Option<usize>>,
    /// The position of each tag, by its name in lower case.
    by_name: HashMap<String, usize>,
    /// The names that were defined again. The first definition counts.
    pub repeated_names: Vec<String>,
}

/// A list of names, read as far as it can be.
#[derive(Debug, Default)]
pub struct ParsedTags {
    pub set: TagSet,
    pub unknown: Vec<String>,
    /// Whether it names two tags of one group. The last one counts.
    pub has_conflict: bool,
}

impl TagTable {
    pub fn new(defined: Vec<Tag>) -> Self {
        let mut table = Self::default();
        for tag in defined {
            if table.find(&tag.name).is_some() {
                table.repeated_names.push(tag.name);
            } else {
                let name = tag.name.to_ascii_lowercase();
                table.by_name.insert(name, table.tags.len());
                table.tags.push(tag);
            }
        }
        table.weights = weights(&table.tags);
        table.groups = group_numbers(&table.tags);
        table
    }

    pub fn tags(&self) -> &[Tag] {
        &self.tags
    }

    /// The position of the tag that has this name, in any letter case.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(&name.to_ascii_lowercase()).copied()
    }

    /// Reads a list such as `stand+bow`, skipping the names that it does not know.
    pub fn parse(&self, list: &str) -> ParsedTags {
        let mut parsed = ParsedTags::default();
        let mut chosen_in_group = HashMap::new();
        for name in names(list) {
            let Some(tag) = self.find(name) else {
                parsed.unknown.push(name.into());
                continue;
            };
            if let Some(group) = self.groups[tag]
                && let Some(earlier) = chosen_in_group.insert(group, tag)
                && earlier != tag
            {
                parsed.set.remove(&earlier);
                parsed.has_conflict = true;
            }
            parsed.set.insert(tag);
        }
        parsed
    }

    /// Reads a list, unless one of its names is unknown.
    pub fn parse_strictly(&self, list: &str) -> Option<TagSet> {
        let parsed = self.parse(list);
        if parsed.unknown.is_empty() {
            Some(parsed.set)
        } else {
            None
        }
    }

    /// The union of two sets, in which `over` wins within a group.
    pub fn merge(&self, base: &TagSet, over: &TagSet) -> TagSet {
        let overridden: BTreeSet<usize> = over.iter().filter_map(|tag| self.groups[*tag]).collect();
        let kept = base.iter().filter(|tag| match self.groups[**tag] {
            Some(group) => !overridden.contains(&group),
            None => true,
        });
        kept.chain(over).copied().collect()
    }

    /// The sum of the tags' weights. Of the fragments that match, the highest score plays.
    pub fn score(&self, set: &TagSet) -> u64 {
        let mut score: u64 = 0;
        for tag in set {
            score = score.saturating_add(self.weights[*tag]);
        }
        score
    }

    pub fn names(&self, set: &TagSet) -> Vec<String> {
        set.iter().map(|tag| self.tags[*tag].name.clone()).collect()
    }
}

/// Weighs the tags so that each one outweighs all those of lower priority together.
fn weights(tags: &[Tag]) -> Vec<u64> {
    let mut count_by_priority: BTreeMap<u32, u64> = BTreeMap::new();
    for tag in tags {
        *count_by_priority.entry(tag.priority).or_default() += 1;
    }
    let mut weight_by_priority = HashMap::new();
    let mut weight: u64 = 1;
    for (priority, count) in count_by_priority {
        weight_by_priority.insert(priority, weight);
        weight = weight.saturating_mul(count + 1);
    }
    tags.iter()
        .map(|tag| weight_by_priority[&tag.priority])
        .collect()
}

/// Numbers the groups, whose names count in any letter case, and gives each tag its number.
fn group_numbers(tags: &[Tag]) -> Vec<Option<usize>> {
    let mut numbers: HashMap<String, usize> = HashMap::new();
    let mut number_of = |group: &str| {
        let next = numbers.len();
        *numbers.entry(group.to_ascii_lowercase()).or_insert(next)
    };
    tags.iter()
        .map(|tag| tag.group.as_deref().map(&mut number_of))
        .collect()
}
