//! Which scopes, fragment and transitions a set of tags selects.

use std::cmp::Reverse;

use super::effort::Effort;
use crate::sequence::setup::database::{Database, IdPair, Options, Variant};
use crate::sequence::setup::definitions::Definitions;
use crate::sequence::setup::scope_set::ScopeSet;
use crate::sequence::setup::tags::{Key, TagSet};

/// What a request asks of one scope.
#[derive(Debug, Clone, PartialEq)]
pub struct Query {
    pub id: usize,
    /// The global tags, the scope's tags and the request's fragtags.
    pub offered: Key,
    /// Whether the scope looks up a fragment for it, and is not merely held.
    pub is_principal: bool,
}

/// The scopes that the controller definition gives a request: those of the best rule that matches.
pub fn scopes_for(
    definitions: &Definitions,
    id: usize,
    tags: &TagSet,
    fragtags: &TagSet,
    effort: &Effort,
) -> ScopeSet {
    let rules = &definitions.ids[id].scope_rules;
    effort.add_comparisons(rules.len());
    let best = rules
        .iter()
        .filter(|rule| rule.key.tags.is_subset(tags) && rule.key.fragtags.is_subset(fragtags))
        .min_by_key(|rule| Reverse(definitions.score(Some(id), &rule.key)));
    match best {
        Some(rule) => rule.scopes,
        None => ScopeSet::all(definitions.scopes.len()),
    }
}

/// The keys that match, the winner first: the highest score, and on a tie the one loaded first.
/// `required` are the scope's own tags.
pub fn rank<'a>(
    candidates: &'a [Options],
    query: &Query,
    required: &TagSet,
    effort: &Effort,
) -> Vec<&'a Options> {
    effort.add_comparisons(candidates.len());
    if !query.is_principal {
        return Vec::new();
    }
    let mut matching: Vec<&Options> = candidates
        .iter()
        .filter(|options| options.key.matches(&query.offered, required))
        .collect();
    matching.sort_by_key(|options| Reverse(options.score));
    matching
}

/// A search for the transitions that play when a scope goes from one request to another.
pub struct TransitionSearch<'a> {
    /// There is no old request if the scope is free.
    pub from: Option<&'a Query>,
    /// There is no new request if the old one is ending by itself.
    pub to: Option<&'a Query>,
    /// Whether the new request trumps, which skips the old one's way out.
    pub trump: bool,
    /// This is offered for a side that is absent.
    pub neutral: Key,
    /// The scope's own tags.
    pub required: &'a TagSet,
    pub effort: &'a Effort,
}

impl TransitionSearch<'_> {
    /// The variants that play, in order. That is the one between these two FragmentIDs; else one
    /// out of the old and one into the new; else the one from any to any.
    pub fn run<'d>(&self, database: &'d Database) -> Vec<&'d Variant> {
        let mut direct = None;
        if let Some(from) = self.from
            && let Some(to) = self.to
            && (from.is_principal || to.is_principal)
        {
            direct = self.best(database, Some(from.id), Some(to.id));
        }

        let mut halves = Vec::new();
        if let Some(from) = self.from
            && from.is_principal
            && !self.trump
        {
            halves.extend(self.best(database, Some(from.id), None));
        }
        if let Some(to) = self.to
            && to.is_principal
        {
            halves.extend(self.best(database, None, Some(to.id)));
        }

        if let Some(direct) = direct {
            return vec![direct];
        }
        if !halves.is_empty() {
            return halves;
        }
        match self.best(database, None, None) {
            Some(general) if self.to.is_none_or(|to| to.is_principal) => vec![general],
            _ => Vec::new(),
        }
    }

    /// The matching variant with the highest score, of those listed under these FragmentIDs.
    fn best<'d>(
        &self,
        database: &'d Database,
        from: Option<usize>,
        to: Option<usize>,
    ) -> Option<&'d Variant> {
        let variants = database.variants.get(&IdPair { from, to })?;
        for variant in variants {
            self.effort.add_comparisons(1 + variant.transitions.len());
        }
        variants
            .iter()
            .filter(|variant| self.matches(&variant.keys.from, self.from))
            .filter(|variant| self.matches(&variant.keys.to, self.to))
            .filter(|variant| !variant.transitions.is_empty())
            .min_by_key(|variant| Reverse(variant.score))
    }

    fn matches(&self, key: &Key, side: Option<&Query>) -> bool {
        match side {
            Some(query) => key.matches(&query.offered, self.required),
            None => key.matches(&self.neutral, self.required),
        }
    }
}
