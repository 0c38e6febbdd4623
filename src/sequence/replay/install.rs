//! Puts a request's fragments on its scopes, and takes them off again.

use super::layer::Layer;
use super::plan::{Plan, starts};
use super::schedule::{Bar, BarClip, LastClip, Procedural};
use super::select::Party;
use super::state::{Installed, Replay, Request, Tenancy};
use crate::formats::mannequin::database::{DEFAULT_FADE, Flags, Layers, Transition};
use crate::sequence::setup::database::{Fragment, Options, Variant};
use crate::sequence::setup::definitions::{Scopes, each};
use crate::sequence::setup::tags::{Key, TagSet};

/// In the explanation of one item. The warnings name them all.
const MOST_MISSING_LISTED: usize = 8;

impl<'a> Replay<'a> {
    fn scope_tags(&self, scope: usize) -> &'a TagSet {
        static NONE: TagSet = TagSet::new();
        self.setup
            .scopes
            .get(scope)
            .map_or(&NONE, |scope| &scope.tags)
    }

    /// `request`, which takes `scopes`, as `scope` sees it under the present tags.
    pub(super) fn party(&self, request: &Request, scopes: Scopes, scope: usize) -> Party {
        self.effort
            .add_comparisons(self.tags.len() + self.scope_tags(scope).len());
        let context = |scope: usize| self.setup.scopes.get(scope).map(|scope| scope.context);
        let is_first_of_context =
            each(scopes).find(|other| context(*other) == context(scope)) == Some(scope);
        let offered = Key {
            tags: self.setup.tags.merge(&self.tags, self.scope_tags(scope)),
            fragtags: request.fragtags.clone(),
        };
        Party {
            id: request.id,
            offered,
            principal: scopes >> scope & 1 == 1
                && (is_first_of_context || !self.scope_tags(scope).is_empty()),
        }
    }

    fn ranked(&self, party: &Party, scope: usize) -> Vec<&'a Options> {
        self.database(scope)
            .map(|database| database.ranked(party, self.scope_tags(scope), &self.effort))
            .unwrap_or_default()
    }

    /// Whether the present tags still select the key that `scope` plays.
    pub(super) fn keeps_key(&self, request: &Request, scopes: Scopes, scope: usize) -> bool {
        let winner = self
            .ranked(&self.party(request, scopes, scope), scope)
            .first()
            .map(|options| &options.key);
        self.tenancy(scope)
            .is_some_and(|tenancy| tenancy.party.id == request.id && tenancy.key.as_ref() == winner)
    }

    pub(super) fn variants(
        &self,
        scope: usize,
        to: Option<&Party>,
        trump: bool,
    ) -> Vec<&'a Variant> {
        let Some(database) = self
            .database(scope)
            .filter(|database| !database.variants.is_empty())
        else {
            return Vec::new();
        };
        self.effort.add_comparisons(self.tags.len());
        let neutral = Key {
            tags: self.setup.tags.merge(&self.tags, self.scope_tags(scope)),
            fragtags: TagSet::new(),
        };
        database.variants_between(
            self.tenancy(scope).map(|tenancy| &tenancy.party),
            to,
            trump,
            &neutral,
            self.scope_tags(scope),
            &self.effort,
        )
    }

    fn transitions(&self, scope: usize, to: Option<&Party>, trump: bool) -> Vec<&'a Transition> {
        self.variants(scope, to, trump)
            .into_iter()
            .filter_map(|variant| variant.select(self.clock(scope)))
            .collect()
    }

    fn plan(&self, transitions: &[&Transition], fragment: Option<&Layers>, delay: f64) -> Plan {
        for layers in transitions
            .iter()
            .map(|transition| &transition.layers)
            .chain(fragment)
        {
            self.effort.add_clips(layers);
        }
        Plan::new(transitions, fragment, delay, self.find)
    }

    pub(super) fn install(&mut self, request: Request, scopes: Scopes, released: bool) {
        let (displaced, staying): (Vec<_>, Vec<_>) = std::mem::take(&mut self.installed)
            .into_iter()
            .partition(|old| old.scopes & scopes != 0);
        self.installed = staying;
        displaced
            .iter()
            .flat_map(|old| each(old.scopes & !scopes))
            .for_each(|scope| self.vacate(scope));
        let may_play_on = request.is_reinstall
            && displaced
                .iter()
                .any(|old| old.request.item == request.item && !old.one_shot);

        let persistent = self
            .setup
            .ids
            .get(request.id)
            .is_some_and(|id| id.persistent);
        let (mut root, mut delay) = (None, 0.0);
        for scope in each(scopes) {
            let party = self.party(&request, scopes, scope);
            let ranked = self.ranked(&party, scope);
            let fragment = ranked.first().and_then(|options| {
                options
                    .fragments
                    .get(request.option as usize % options.fragments.len().max(1))
            });
            let plan = self.plan(
                &self.transitions(scope, Some(&party), request.trump),
                fragment.map(|fragment| &fragment.layers),
                delay,
            );
            if root.is_none() && fragment.is_some() {
                let loops = plan
                    .layers
                    .first()
                    .and_then(|layer| layer.last())
                    .is_some_and(|cue| cue.flags().has(Flags::LOOP));
                (root, delay) = (
                    Some((scope, !persistent && !loops)),
                    plan.lead_in_for_others,
                );
            }
            if !(may_play_on && self.keeps_key(&request, scopes, scope)) {
                self.occupy(scope, &request, party, &ranked, fragment, &plan);
            }
        }
        let (root_scope, one_shot) = root.unwrap_or((scopes.trailing_zeros() as usize, true));
        self.installed.push(Installed {
            request,
            scopes,
            root_scope,
            one_shot,
            released,
        });
    }

    fn occupy(
        &mut self,
        scope: usize,
        request: &Request,
        party: Party,
        ranked: &[&Options],
        fragment: Option<&Fragment>,
        plan: &Plan,
    ) {
        self.end_tenancy(scope);
        self.place(scope, plan);
        let first_layer = plan.layers.first().filter(|_| {
            self.setup
                .scopes
                .get(scope)
                .is_some_and(|scope| !scope.layers.is_empty())
        });
        let timed: Vec<_> = first_layer
            .into_iter()
            .flat_map(|layer| starts(layer).map(|start| self.now + start).zip(layer))
            .collect();
        let procedural_length = || {
            fragment
                .and_then(|fragment| fragment.layers.procedural.first())
                .into_iter()
                .flatten()
                .map(|clip| clip.0)
                .sum::<f64>()
        };
        let played_out = timed.last().map_or_else(
            || self.now + plan.lead_in + procedural_length(),
            |(start, cue)| start + cue.span(),
        );

        let named = |cue: &&super::plan::Cue| {
            cue.animation
                .as_ref()
                .filter(|animation| !animation.name.is_empty())
                .map(|animation| animation.name.clone())
        };
        let missing: Vec<String> = plan
            .layers
            .iter()
            .flatten()
            .filter(|cue| cue.clip.is_none())
            .filter_map(|cue| named(&cue))
            .collect();
        self.warnings.extend(
            missing
                .iter()
                .map(|name| format!("no open clip is named {name}")),
        );
        let mut reason = self.reason(request, &party, ranked);
        reason.extend(
            missing
                .iter()
                .take(MOST_MISSING_LISTED)
                .map(|name| format!("\nNo open clip is named {name}.")),
        );
        self.schedule.bars.push(Bar {
            item: request.item,
            scope,
            label: self
                .setup
                .ids
                .get(request.id)
                .map(|id| id.name.clone())
                .unwrap_or_default(),
            requested: request.time.min(self.now),
            start: self.now,
            end: f64::INFINITY,
            reason,
            plays: fragment.is_some() && missing.is_empty(),
            clips: timed
                .iter()
                .filter_map(|(start, cue)| {
                    Some(BarClip {
                        start: *start,
                        fade: cue.blend.duration.max(0.0),
                        name: named(cue)?,
                    })
                })
                .collect(),
            procedurals: fragment
                .map(|fragment| procedurals(&fragment.layers, self.now + plan.lead_in))
                .unwrap_or_default(),
            played_out,
            last_clip: timed.last().map(|(_, cue)| LastClip {
                duration: cue.duration(),
                loops: cue.flags().has(Flags::LOOP),
            }),
            fragment: fragment.map(|fragment| fragment.element.clone()),
        });
        let tenancy = Tenancy {
            party,
            key: ranked.first().map(|options| options.key.clone()),
            since: self.now,
            played_out,
            bar: self.schedule.bars.len() - 1,
        };
        self.tenancies
            .get_mut(scope)
            .into_iter()
            .zip([tenancy])
            .for_each(|(slot, tenancy)| *slot = Some(tenancy));
    }

    fn reason(&self, request: &Request, party: &Party, ranked: &[&Options]) -> String {
        let describe = |key: &Key| self.setup.describe(request.id, key);
        let again = if request.is_reinstall {
            "Installed again after a tag change. "
        } else {
            ""
        };
        let (winner, others) = match ranked {
            _ if !party.principal => {
                return "It only holds this scope; its fragment plays on an earlier one.".into();
            }
            [] => {
                return format!(
                    "{again}No fragment matches under {}.",
                    describe(&party.offered)
                );
            }
            [winner, others @ ..] => (winner, others),
        };
        let mut reason = format!(
            "{again}Under {}, the fragment with {} wins (score {})",
            describe(&party.offered),
            describe(&winner.key),
            winner.score
        );
        for other in others.iter().take(4) {
            let tie = if other.score == winner.score {
                ", loaded later"
            } else {
                ""
            };
            reason += &format!("; it beats {} ({}{tie})", describe(&other.key), other.score);
        }
        match winner.fragments.len() {
            0 | 1 => reason + ".",
            count => format!(
                "{reason}. It is option {} of {count}.",
                request.option as usize % count + 1
            ),
        }
    }

    /// Frees a scope, through a transition to nothing if there is one.
    pub(super) fn vacate(&mut self, scope: usize) {
        let plan = self.plan(&self.transitions(scope, None, false), None, 0.0);
        self.end_tenancy(scope);
        self.place(scope, &plan);
    }

    pub(super) fn clear_context(&mut self, context: usize) {
        for scope in (0..self.setup.scopes.len()).filter(|scope| {
            self.setup
                .scopes
                .get(*scope)
                .is_some_and(|scope| scope.context == context)
        }) {
            self.end_tenancy(scope);
            self.installed
                .iter_mut()
                .for_each(|installed| installed.scopes &= !(1 << scope));
        }
        self.installed.retain(|installed| installed.scopes != 0);
        for (_, layer) in self
            .schedule
            .layers
            .range_mut((context, 0)..=(context, u32::MAX))
        {
            layer.discard_from(self.now);
            layer.stop(self.now, 0.0);
        }
    }

    fn end_tenancy(&mut self, scope: usize) {
        if let Some(bar) = self
            .tenancies
            .get_mut(scope)
            .and_then(Option::take)
            .and_then(|tenancy| self.schedule.bars.get_mut(tenancy.bar))
        {
            bar.end = self.now;
        }
    }

    /// Replaces what was to come on the scope's layers. A layer that the plan leaves empty fades out.
    fn place(&mut self, index: usize, plan: &Plan) {
        let Some(scope) = self.setup.scopes.get(index) else {
            return;
        };
        for (offset, number) in scope.layers.clone().enumerate() {
            let layer = self
                .schedule
                .layers
                .entry((scope.context, number))
                .or_insert_with(|| Layer::new(number));
            layer.discard_from(self.now);
            let cues = plan
                .layers
                .get(offset)
                .map(Vec::as_slice)
                .unwrap_or_default();
            if cues.is_empty() {
                layer.stop(self.now, DEFAULT_FADE);
            }
            starts(cues)
                .zip(cues)
                .for_each(|(start, cue)| layer.cue(self.now + start, cue, index));
        }
    }
}

fn procedurals(layers: &Layers, start: f64) -> Vec<Procedural> {
    let mut spans: Vec<Procedural> = Vec::new();
    for (layer, clips) in layers.procedural.iter().enumerate() {
        let mut time = start;
        for (wait, label) in clips {
            time += wait;
            spans
                .last_mut()
                .into_iter()
                .filter(|last| last.layer == layer)
                .for_each(|last| last.end = time);
            spans.push(Procedural {
                layer,
                start: time,
                end: f64::INFINITY,
                label: label.clone(),
            });
        }
    }
    spans.retain(|span| !span.label.is_empty());
    spans
}
