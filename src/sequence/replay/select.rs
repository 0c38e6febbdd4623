//! Which scopes, fragment and transition a set of tags selects.

use std::cmp::Reverse;

use super::effort::Effort;
use super::instant::INSTANT;
use crate::formats::mannequin::database::Transition;
use crate::formats::text::shortened;
use crate::sequence::setup::database::{Database, Options, Variant};
use crate::sequence::setup::definitions::{Definitions, Scopes};
use crate::sequence::setup::tags::{Key, TagSet};

/// Names from files can be of any length, and a message needs no more of one than this.
const LONGEST_LABEL: usize = 200;

/// A request as one scope sees it.
#[derive(Debug, Clone, PartialEq)]
pub struct Party {
    pub id: usize,
    pub offered: Key,
    /// Whether the scope looks up a fragment for it, and is not merely held.
    pub principal: bool,
}

/// How far the outgoing fragment has come.
#[derive(Debug, Clone, Copy, Default)]
pub struct Clock {
    pub since_install: f64,
    /// From 0 to 1, of the newest clip on the scope's first layer.
    pub phase: f64,
    /// Phase per second.
    pub phase_rate: f64,
}

impl Definitions {
    /// The scopes that the controller definition gives a request.
    pub fn scopes_for(
        &self,
        id: usize,
        tags: &TagSet,
        fragtags: &TagSet,
        effort: &Effort,
    ) -> Scopes {
        let rules = self
            .ids
            .get(id)
            .map(|id| id.scopes.as_slice())
            .unwrap_or_default();
        effort.add_comparisons(rules.len());
        let matching = rules
            .iter()
            .filter(|(key, _)| key.tags.is_subset(tags) && key.fragtags.is_subset(fragtags));
        matching
            .min_by_key(|(key, _)| Reverse(self.score(Some(id), key)))
            .map_or(Scopes::MAX, |(_, scopes)| *scopes)
    }

    pub fn describe(&self, id: usize, key: &Key) -> String {
        let fragtags = self
            .fragtags(Some(id))
            .map(|table| table.names(&key.fragtags))
            .unwrap_or_default();
        let names = [self.tags.names(&key.tags), fragtags].concat();
        if names.is_empty() {
            "no tags".into()
        } else {
            shortened(&names.join("+"), LONGEST_LABEL)
        }
    }
}

impl Database {
    /// The keys that match, the winner first: the highest score, and on a tie the one loaded first.
    pub fn ranked(&self, party: &Party, required: &TagSet, effort: &Effort) -> Vec<&Options> {
        effort.add_comparisons(self.fragments.get(&party.id).map_or(0, Vec::len));
        let keyed = self
            .fragments
            .get(&party.id)
            .filter(|_| party.principal)
            .into_iter()
            .flatten();
        let mut matching: Vec<_> = keyed
            .filter(|options| options.key.matches(&party.offered, required))
            .collect();
        matching.sort_by_key(|options| Reverse(options.score));
        matching
    }

    /// The variants that play between two requests, in order. `neutral` stands in for a side that is absent.
    pub fn variants_between(
        &self,
        from: Option<&Party>,
        to: Option<&Party>,
        trump: bool,
        neutral: &Key,
        required: &TagSet,
        effort: &Effort,
    ) -> Vec<&Variant> {
        let offered = [from, to].map(|side| side.map_or(neutral, |side| &side.offered));
        let best = |ids: [Option<usize>; 2]| {
            let variants = self.variants.get(&ids)?;
            effort.add_comparisons(
                variants
                    .iter()
                    .map(|variant| 1 + variant.transitions.len())
                    .sum(),
            );
            let matching = variants.iter().filter(|variant| {
                variant
                    .keys
                    .iter()
                    .zip(offered)
                    .all(|(key, offered)| key.matches(offered, required))
            });
            matching
                .filter(|variant| !variant.transitions.is_empty())
                .min_by_key(|variant| Reverse(variant.score))
        };
        let [principal_from, principal_to] =
            [from, to].map(|side| side.filter(|side| side.principal).map(|side| side.id));
        let direct = from
            .zip(to)
            .filter(|(from, to)| from.principal || to.principal)
            .and_then(|(from, to)| best([Some(from.id), Some(to.id)]));
        let leaving = principal_from
            .filter(|_| !trump)
            .and_then(|from| best([Some(from), None]));
        let entering = principal_to.and_then(|to| best([None, Some(to)]));
        match direct {
            Some(direct) => vec![direct],
            None if leaving.is_some() || entering.is_some() => {
                leaving.into_iter().chain(entering).collect()
            }
            None => best([None, None])
                .filter(|_| principal_to.is_some() || to.is_none())
                .into_iter()
                .collect(),
        }
    }
}

impl Clock {
    fn reading(self, transition: &Transition) -> f64 {
        if transition.cyclic || transition.cycle_locked {
            self.phase
        } else {
            self.since_install
        }
    }
}

impl Variant {
    pub fn select(&self, clock: Clock) -> Option<&Transition> {
        self.transitions
            .iter()
            .rfind(|transition| transition.select_time <= clock.reading(transition) + INSTANT)
            .or(self.transitions.first())
    }

    /// How long until `select` may give another answer.
    pub fn next_change(&self, clock: Clock) -> f64 {
        let wait =
            |transition: &Transition| match transition.select_time - clock.reading(transition) {
                gap if !(transition.cyclic || transition.cycle_locked) => {
                    if gap > INSTANT {
                        gap
                    } else {
                        f64::INFINITY
                    }
                }
                _ if clock.phase_rate <= 0.0 || self.transitions.len() == 1 => f64::INFINITY,
                gap => {
                    (if gap > INSTANT {
                        gap.min(1.0 - clock.phase)
                    } else {
                        1.0 - clock.phase
                    }) / clock.phase_rate
                }
            };
        self.transitions
            .iter()
            .map(wait)
            .fold(f64::INFINITY, f64::min)
    }
}
