//! Puts a request's fragments on its scopes, and takes them off again.

use super::bar::Bar;
use super::explain::Explainer;
use super::layer::Layer;
use super::plan::{Cue, Plan, start_times};
use super::schedule::LayerId;
use super::select::Query;
use super::state::{Installed, Replay, Request, ScopeState};
use crate::formats::mannequin::database::{Animation, DEFAULT_FADE, Layers, Transition};
use crate::sequence::setup::database::{Fragment, Options};
use crate::sequence::setup::scope_set::ScopeSet;

/// What a request is to play on one scope.
struct Selection<'a> {
    query: Query,
    /// The keys that match, the winner first.
    ranked: Vec<&'a Options>,
    fragment: Option<&'a Fragment>,
    plan: Plan,
}

impl<'a> Replay<'a> {
    /// Starts a request now on `scopes`, in place of whatever holds any of them.
    pub(super) fn install(&mut self, request: Request, scopes: ScopeSet, is_released: bool) {
        let displaced = self.displace(scopes);
        // Where a loop is installed again, the scopes whose key has not changed play on.
        let may_play_on = request.is_reinstall
            && displaced
                .iter()
                .any(|old| old.request.item == request.item && !old.is_one_shot);

        // The root scope is the first that finds a fragment, or else the first of all.
        let mut root_scope = None;
        let mut is_one_shot = true;
        let mut delay = 0.0;
        for scope in scopes.iter() {
            let selection = self.select(&request, scopes, scope, delay);
            if root_scope.is_none() && selection.fragment.is_some() {
                let loops = selection.plan.cues(0).last().is_some_and(Cue::loops);
                root_scope = Some(scope);
                is_one_shot = !loops && !self.definitions.ids[request.id].persistent;
                delay = selection.plan.delay_for_others;
            }
            let plays_on = may_play_on && self.keeps_key(&request, scopes, scope);
            if !plays_on {
                self.start_on_scope(scope, &request, selection);
            }
        }
        self.installed.push(Installed {
            request,
            scopes,
            root_scope: root_scope.or(scopes.first()).unwrap_or(0),
            is_one_shot,
            is_released,
        });
    }

    /// Removes and returns the requests that hold any of `scopes`, and frees their other scopes.
    fn displace(&mut self, scopes: ScopeSet) -> Vec<Installed> {
        let displaced: Vec<Installed> = self
            .installed
            .extract_if(.., |old| old.scopes.overlaps(scopes))
            .collect();
        for old in &displaced {
            self.free_scopes(old.scopes.without(scopes));
        }
        displaced
    }

    fn select(
        &self,
        request: &Request,
        scopes: ScopeSet,
        scope: usize,
        delay: f64,
    ) -> Selection<'a> {
        let query = self.query(request, scopes, scope);
        let ranked = self.ranked(&query, scope);
        let fragment = ranked
            .first()
            .map(|&winner| &winner.fragments[request.option as usize % winner.fragments.len()]);
        let transitions = self.transitions(scope, Some(&query), request.trump);
        let layers = fragment.map(|fragment| &fragment.layers);
        Selection {
            query,
            ranked,
            fragment,
            plan: self.plan(scope, &transitions, layers, delay),
        }
    }

    /// The transitions that play now from what `scope` holds to `to`, or to nothing.
    fn transitions(&self, scope: usize, to: Option<&Query>, trump: bool) -> Vec<&'a Transition> {
        let clock = self.clock(scope);
        self.variants(scope, to, trump)
            .into_iter()
            .filter_map(|variant| clock.select(variant))
            .collect()
    }

    /// Makes a plan, and counts its clips towards the limit.
    fn plan(
        &self,
        scope: usize,
        transitions: &[&Transition],
        fragment: Option<&Layers>,
        delay: f64,
    ) -> Plan {
        for transition in transitions {
            self.effort.add_clips(&transition.layers);
        }
        if let Some(fragment) = fragment {
            self.effort.add_clips(fragment);
        }
        let find_clip = |animation: &Animation| self.clip_on(scope, animation);
        Plan::new(transitions, fragment, delay, &find_clip)
    }

    fn start_on_scope(&mut self, scope: usize, request: &Request, selection: Selection) {
        let missing_clips = missing_clips(&selection.plan);
        for name in &missing_clips {
            self.missing_clips.insert((*name).into());
        }
        let bar = self.new_bar(scope, request, &selection, &missing_clips);

        self.end_bar(scope);
        self.put_on_layers(scope, &selection.plan);
        self.scope_states[scope] = Some(ScopeState {
            query: selection.query,
            key: selection.ranked.first().map(|winner| winner.key.clone()),
            bar: self.schedule.bars.len(),
        });
        self.schedule.bars.push(bar);
    }

    /// The bar for a request that is about to start on `scope`. It has no end yet.
    fn new_bar(
        &self,
        scope: usize,
        request: &Request,
        selection: &Selection,
        missing_clips: &[&str],
    ) -> Bar {
        let requested = request.time.min(self.now);
        let old_state = self.scope_states[scope].as_ref();
        let explainer = Explainer {
            definitions: self.definitions,
            request,
            query: &selection.query,
            candidates: self.candidates(request.id, scope),
            ranked: &selection.ranked,
            waited: self.now - requested,
            waited_for: request.waited_for.map(|id| self.label_of(id, scope)),
            previous: old_state.map(|state| self.label_of(state.query.id, scope)),
            missing_clips,
            parameter_remarks: self.parameter_remarks(&selection.plan),
        };
        let fragment_start = self.now + selection.plan.lead_in;
        let mut bar = Bar {
            item: request.item,
            scope,
            label: self.label_of(request.id, scope).into(),
            fragment_id: self.definitions.ids[request.id].name.clone(),
            requested,
            start: self.now,
            end: f64::INFINITY,
            reason: explainer.reason(),
            details: explainer.details(),
            played_out: fragment_start,
            ..Bar::default()
        };
        if let Some(fragment) = selection.fragment {
            bar.plays = missing_clips.is_empty();
            bar.fragment = Some(fragment.element.clone());
            bar.add_procedurals(&fragment.layers, fragment_start);
        }
        if !self.definitions.scopes[scope].layers.is_empty() {
            bar.add_clips(selection.plan.cues(0));
        }
        bar
    }

    /// What there is to say of the parameters that steer the blend spaces of `plan`.
    fn parameter_remarks(&self, plan: &Plan) -> Vec<String> {
        let mut remarks = Vec::new();
        for clip in plan.layers.iter().flatten().filter_map(|cue| cue.clip) {
            if let Some(space) = (self.find_blend_space)(clip.index) {
                remarks.extend(self.motion_parameters.remarks_on(&space));
            }
        }
        remarks.sort();
        remarks.dedup();
        remarks
    }

    /// Frees each of the scopes, through a transition to nothing if there is one.
    pub(super) fn free_scopes(&mut self, scopes: ScopeSet) {
        for scope in scopes.iter() {
            let trump = false;
            let transitions = self.transitions(scope, None, trump);
            let plan = self.plan(scope, &transitions, None, 0.0);
            self.end_bar(scope);
            self.put_on_layers(scope, &plan);
        }
    }

    /// Stops at once all that plays in a context, whose character has changed.
    pub(super) fn clear_context(&mut self, context: usize) {
        for (index, scope) in self.definitions.scopes.iter().enumerate() {
            if scope.context == context {
                self.end_bar(index);
                for installed in &mut self.installed {
                    installed.scopes.remove(index);
                }
            }
        }
        self.installed
            .retain(|installed| !installed.scopes.is_empty());
        for (_, layer) in self.schedule.layers.range_mut(LayerId::all_of(context)) {
            layer.discard_from(self.now);
            layer.fade_out(self.now, 0.0);
        }
    }

    /// Leaves the scope holding nothing, and ends the bar of what it held.
    fn end_bar(&mut self, scope: usize) {
        if let Some(state) = self.scope_states[scope].take() {
            self.schedule.bars[state.bar].end = self.now;
        }
    }

    /// Replaces what was to come on the scope's layers. One that the plan leaves empty fades out.
    fn put_on_layers(&mut self, scope: usize, plan: &Plan) {
        let context = self.definitions.scopes[scope].context;
        let numbers = self.definitions.scopes[scope].layers.clone();
        for (offset, number) in numbers.enumerate() {
            let cues = plan.cues(offset);
            let weightings: Vec<_> = cues
                .iter()
                .map(|cue| self.weighting_of(cue.clip?))
                .collect();
            let layer = self
                .schedule
                .layers
                .entry(LayerId { context, number })
                .or_insert_with(|| Layer::new(number));
            layer.discard_from(self.now);
            if cues.is_empty() {
                layer.fade_out(self.now, DEFAULT_FADE);
            }
            for ((cue, delay), weighting) in cues.iter().zip(start_times(cues)).zip(weightings) {
                layer.add_cue(self.now + delay, cue, scope, weighting);
            }
        }
    }
}

/// The names in a plan that no open clip has.
fn missing_clips(plan: &Plan) -> Vec<&str> {
    let cues = plan.layers.iter().flatten();
    cues.filter(|cue| cue.clip.is_none())
        .filter_map(Cue::name)
        .collect()
}
