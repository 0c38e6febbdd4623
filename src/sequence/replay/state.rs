//! The state of a replay in progress.

use std::collections::BTreeSet;

use super::effort::Effort;
use super::plan::FindClip;
use super::schedule::Schedule;
use super::select::{Clock, Party};
use crate::sequence::setup::database::Database;
use crate::sequence::setup::definitions::{Definitions, Scopes};
use crate::sequence::setup::resolved::ContextEntry;
use crate::sequence::setup::tags::{Key, TagSet};

#[derive(Debug, Clone)]
pub struct Request {
    pub item: usize,
    pub time: f64,
    pub id: usize,
    pub fragtags: TagSet,
    pub scope_mask: Scopes,
    pub option: u32,
    pub trump: bool,
    /// It is already installed, and has come round again after a tag change.
    pub is_reinstall: bool,
}

#[derive(Debug, Clone)]
pub struct Installed {
    pub request: Request,
    pub scopes: Scopes,
    pub root_scope: usize,
    pub one_shot: bool,
    pub released: bool,
}

/// What a scope holds.
#[derive(Debug, Clone)]
pub struct Tenancy {
    pub party: Party,
    /// The key of the fragment that it plays.
    pub key: Option<Key>,
    pub since: f64,
    /// When the last clip on its first layer has played out.
    pub played_out: f64,
    pub bar: usize,
}

pub struct Replay<'a> {
    pub setup: &'a Definitions,
    pub contexts: &'a [Vec<ContextEntry>],
    pub find: FindClip<'a>,
    pub now: f64,
    pub tags: TagSet,
    /// The entry that each context is bound to.
    pub bound: Vec<Option<usize>>,
    pub queue: Vec<Request>,
    pub installed: Vec<Installed>,
    pub tenancies: Vec<Option<Tenancy>>,
    pub schedule: Schedule,
    pub effort: Effort,
    pub warnings: BTreeSet<String>,
}

impl<'a> Replay<'a> {
    pub fn database(&self, scope: usize) -> Option<&'a Database> {
        let context = self.setup.scopes.get(scope)?.context;
        self.contexts
            .get(context)?
            .get((*self.bound.get(context)?)?)?
            .database
            .as_deref()
    }

    pub fn active_scopes(&self) -> Scopes {
        (0..self.setup.scopes.len())
            .filter(|scope| self.database(*scope).is_some())
            .fold(0, |set, scope| set | 1 << scope)
    }

    pub fn own_scopes(&self, request: &Request) -> Scopes {
        if self.setup.masks_replace_scopes && request.scope_mask != 0 {
            return request.scope_mask;
        }
        self.setup
            .scopes_for(request.id, &self.tags, &request.fragtags, &self.effort)
    }

    pub fn scopes_of(&self, request: &Request) -> Scopes {
        (self.own_scopes(request) | request.scope_mask) & self.active_scopes()
    }

    pub fn tenancy(&self, scope: usize) -> Option<&Tenancy> {
        self.tenancies.get(scope)?.as_ref()
    }

    pub fn clock(&self, scope: usize) -> Clock {
        let layer = self.setup.scopes.get(scope).and_then(|scope| {
            self.schedule
                .layers
                .get(&(scope.context, scope.layers.clone().next()?))
        });
        let (phase, phase_rate) = layer
            .and_then(|layer| layer.phase(self.now))
            .unwrap_or_default();
        Clock {
            since_install: self
                .tenancy(scope)
                .map_or(0.0, |tenancy| self.now - tenancy.since),
            phase,
            phase_rate,
        }
    }
}
