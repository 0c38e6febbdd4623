//! The state of a replay in progress, and what the present tags select in that state.

use std::collections::BTreeSet;

use super::bindings::Bindings;
use super::blending::{FindBlendSpace, MotionParameters};
use super::clock::Clock;
use super::effort::Effort;
use super::schedule::{Lane, LayerId, Schedule};
use super::select::{Query, TransitionSearch, rank, scopes_for};
use crate::anim::blend_space::Weighting;
use crate::formats::mannequin::database::Animation;
use crate::sequence::setup::clip_finder::FoundClip;
use crate::sequence::setup::database::{Database, Options, Variant};
use crate::sequence::setup::definitions::{Definitions, Scope};
use crate::sequence::setup::resolved::{ContextEntry, Setup};
use crate::sequence::setup::scope_set::ScopeSet;
use crate::sequence::setup::tags::{Key, TagSet};

/// A function that finds the open clip for an animation of the character at a position in the setup.
pub type FindCharacterClip<'a> = &'a dyn Fn(usize, &Animation) -> Option<FoundClip>;

/// The engine's action controller, part of the way through a sequence.
pub struct Replay<'a> {
    pub definitions: &'a Definitions,
    /// The entries that each context can be bound to.
    pub contexts: &'a [Vec<ContextEntry>],
    pub find_clip: FindCharacterClip<'a>,
    pub find_blend_space: FindBlendSpace<'a>,
    pub motion_parameters: MotionParameters,
    pub now: f64,
    /// The global tags.
    pub tags: TagSet,
    /// The entry that each context is bound to.
    pub bound_entries: Vec<Option<&'a ContextEntry>>,
    /// The requests that wait, in the order of their turn.
    pub queue: Vec<Request>,
    pub installed: Vec<Installed>,
    /// What each scope holds.
    pub scope_states: Vec<Option<ScopeState>>,
    /// The result so far.
    pub schedule: Schedule,
    pub effort: Effort,
    pub warnings: BTreeSet<String>,
    /// The names that no open clip has.
    pub missing_clips: BTreeSet<String>,
}

/// A request with its names resolved.
#[derive(Debug, Clone)]
pub struct Request {
    /// The item's position in the file.
    pub item: usize,
    pub time: f64,
    pub id: usize,
    pub fragtags: TagSet,
    pub scope_mask: ScopeSet,
    pub option: u32,
    pub trump: bool,
    /// Whether it is installed already, and has come round again after a tag change.
    pub is_reinstall: bool,
    /// The FragmentID that last kept it waiting.
    pub waited_for: Option<usize>,
}

/// A request that holds its scopes.
#[derive(Debug, Clone)]
pub struct Installed {
    pub request: Request,
    pub scopes: ScopeSet,
    /// The scope whose fragment decides when it has played out.
    pub root_scope: usize,
    /// Whether it ends by itself, as it neither loops nor is persistent.
    pub is_one_shot: bool,
    /// Whether a later request has asked for one of its scopes, so that it ends when it can.
    pub is_released: bool,
}

/// What a scope holds while a request is installed on it.
#[derive(Debug, Clone)]
pub struct ScopeState {
    pub query: Query,
    /// The key of the fragment that it plays.
    pub key: Option<Key>,
    /// The position of its bar in the schedule.
    pub bar: usize,
}

impl<'a> Replay<'a> {
    /// A replay at time 0, with no tags set and nothing playing.
    pub fn new(
        setup: &'a Setup,
        find_clip: FindCharacterClip<'a>,
        find_blend_space: FindBlendSpace<'a>,
    ) -> Self {
        let definitions = &setup.definitions;
        let bound_entries: Vec<_> = setup
            .contexts
            .iter()
            .map(|entries| entries.iter().find(|entry| entry.enabled))
            .collect();
        let first_characters = bound_entries
            .iter()
            .map(|entry| entry.map(|entry| entry.character));
        let bindings = Bindings::new(first_characters);
        Self {
            definitions,
            contexts: &setup.contexts,
            find_clip,
            find_blend_space,
            motion_parameters: MotionParameters::default(),
            now: 0.0,
            tags: TagSet::new(),
            bound_entries,
            queue: Vec::new(),
            installed: Vec::new(),
            scope_states: vec![None; definitions.scopes.len()],
            schedule: Schedule {
                lanes: lanes_of(setup),
                characters: setup.characters.clone(),
                main_character: setup.main_character,
                bindings,
                ..Schedule::default()
            },
            effort: Effort::default(),
            warnings: BTreeSet::new(),
            missing_clips: BTreeSet::new(),
        }
    }

    /// The clip that an animation stands for on `scope`, by the names of its character.
    pub fn clip_on(&self, scope: usize, animation: &Animation) -> Option<FoundClip> {
        let context = self.definitions.scopes[scope].context;
        let mut clip = (self.find_clip)(self.bound_entries[context]?.character, animation)?;
        if let Some(weighting) = self.weighting_of(clip) {
            clip.timing.duration = weighting.duration() as f32;
        }
        Some(clip)
    }

    /// How `clip` would play under the present parameters, if it is a blend space.
    pub fn weighting_of(&self, clip: FoundClip) -> Option<Weighting> {
        let space = (self.find_blend_space)(clip.index)?;
        self.effort.add_weighting(&space);
        let values = self.motion_parameters.values_for(&space);
        Some(Weighting::new(space, values))
    }

    /// The database that the scope's context is bound to.
    fn database(&self, scope: usize) -> Option<&'a Database> {
        let context = self.definitions.scopes[scope].context;
        self.bound_entries[context]?.database.as_deref()
    }

    /// The scopes that can play, as their context has a database.
    pub fn active_scopes(&self) -> ScopeSet {
        let mut active = ScopeSet::EMPTY;
        for scope in 0..self.definitions.scopes.len() {
            if self.database(scope).is_some() {
                active.insert(scope);
            }
        }
        active
    }

    /// The scopes that the controller definition gives a request under the present tags.
    pub fn own_scopes(&self, request: &Request) -> ScopeSet {
        if self.definitions.masks_replace_scopes && !request.scope_mask.is_empty() {
            return request.scope_mask;
        }
        scopes_for(
            self.definitions,
            request.id,
            &self.tags,
            &request.fragtags,
            &self.effort,
        )
    }

    /// The scopes that a request would take if it were installed now.
    pub fn scopes_of(&self, request: &Request) -> ScopeSet {
        let wanted = self.own_scopes(request).union(request.scope_mask);
        wanted.intersection(self.active_scopes())
    }

    /// What `request`, which takes `scopes`, asks of `scope` under the present tags. A scope is
    /// principal if it has tags of its own, or is the request's first in its context.
    pub fn query(&self, request: &Request, scopes: ScopeSet, scope: usize) -> Query {
        let all_scopes = &self.definitions.scopes;
        let own = &all_scopes[scope];
        self.effort
            .add_comparisons(self.tags.len() + own.tags.len());
        let first_of_context = scopes
            .iter()
            .find(|other| all_scopes[*other].context == own.context);
        let leads = first_of_context == Some(scope) || !own.tags.is_empty();
        Query {
            id: request.id,
            offered: Key {
                tags: self.definitions.tags.merge(&self.tags, &own.tags),
                fragtags: request.fragtags.clone(),
            },
            is_principal: scopes.contains(scope) && leads,
        }
    }

    /// Every key that the scope's database has for a FragmentID, whether it matches or not.
    pub fn candidates(&self, id: usize, scope: usize) -> &'a [Options] {
        match self.database(scope) {
            Some(database) => database.options_of(id),
            None => &[],
        }
    }

    /// The keys that match a query on `scope`, the winner first.
    pub fn ranked(&self, query: &Query, scope: usize) -> Vec<&'a Options> {
        let candidates = self.candidates(query.id, scope);
        let required = &self.definitions.scopes[scope].tags;
        rank(candidates, query, required, &self.effort)
    }

    /// Whether the present tags still select the key that `scope` plays.
    pub fn keeps_key(&self, request: &Request, scopes: ScopeSet, scope: usize) -> bool {
        let ranked = self.ranked(&self.query(request, scopes, scope), scope);
        let winner = ranked.first().map(|options| &options.key);
        match &self.scope_states[scope] {
            Some(state) => state.query.id == request.id && state.key.as_ref() == winner,
            None => false,
        }
    }

    /// The variants that lead from what `scope` holds to `to`, or to nothing.
    pub fn variants(&self, scope: usize, to: Option<&Query>, trump: bool) -> Vec<&'a Variant> {
        let Some(database) = self.database(scope) else {
            return Vec::new();
        };
        if database.variants.is_empty() {
            return Vec::new();
        }
        self.effort.add_comparisons(self.tags.len());
        let required = &self.definitions.scopes[scope].tags;
        let search = TransitionSearch {
            from: self.scope_states[scope].as_ref().map(|state| &state.query),
            to,
            trump,
            neutral: Key {
                tags: self.definitions.tags.merge(&self.tags, required),
                fragtags: TagSet::new(),
            },
            required,
            effort: &self.effort,
        };
        search.run(database)
    }

    /// How far the fragment on `scope` has come.
    pub fn clock(&self, scope: usize) -> Clock {
        let mut clock = Clock::default();
        if let Some(state) = &self.scope_states[scope] {
            clock.since_install = self.now - self.schedule.bars[state.bar].start;
        }
        let scope = &self.definitions.scopes[scope];
        let first_layer = LayerId {
            context: scope.context,
            number: scope.layers.start,
        };
        if !scope.layers.is_empty()
            && let Some(layer) = self.schedule.layers.get(&first_layer)
            && let Some(phase) = layer.phase(self.now)
        {
            clock.phase = phase;
        }
        clock
    }

    /// When the last clip on the scope's first layer has played out. A free scope has done so now.
    pub fn played_out(&self, scope: usize) -> f64 {
        match &self.scope_states[scope] {
            Some(state) => self.schedule.bars[state.bar].played_out,
            None => self.now,
        }
    }
}

fn lanes_of(setup: &Setup) -> Vec<Lane> {
    let scopes = setup.definitions.scopes.iter();
    let mut lanes: Vec<Lane> = scopes.map(|scope| lane_of(scope, setup)).collect();
    for position in 0..lanes.len() {
        let lane = &lanes[position];
        let has_lower = lanes.iter().any(|other| other.lies_under(lane));
        lanes[position].is_lowest = !lane.layers.is_empty() && !has_lower;
    }
    lanes
}

/// Leaves `is_lowest` off, as that depends on the other lanes.
fn lane_of(scope: &Scope, setup: &Setup) -> Lane {
    let entries = setup.contexts.get(scope.context).into_iter().flatten();
    let first_entry = entries.min_by_key(|entry| !entry.enabled);
    Lane {
        name: scope.name.clone(),
        mask: scope.mask.clone(),
        is_base: scope.layers.contains(&0),
        is_lowest: false,
        context: scope.context,
        layers: scope.layers.clone(),
        character: first_entry.map(|entry| entry.character),
        tags: setup.definitions.tags.names(&scope.tags).join("+"),
        bars: Vec::new(),
    }
}
