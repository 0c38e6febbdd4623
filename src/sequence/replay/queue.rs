//! The queue of requests: which one may start, and when an installed one makes way or ends.

use std::mem;

use super::bar::Bar;
use super::instant::INSTANT;
use super::state::{Installed, Replay, Request};
use crate::formats::mannequin::history::{self, Item};
use crate::sequence::setup::scope_set::ScopeSet;

/// The engine drops the requests that wait behind this many others.
const LONGEST_QUEUE: usize = 10;
/// It goes through the queue at most this often in one frame.
const PASSES_PER_FRAME: usize = 5;
const FRAME_SECONDS: f64 = 1.0 / 60.0;

/// What one pass through the queue has found so far.
struct Pass {
    /// Whether it installed or ended anything, so that another pass may find more to do.
    has_changed: bool,
    /// The earliest time at which anything may be due.
    wake_time: f64,
    /// The scopes that waiting requests want. No request behind them may take these.
    claimed: ScopeSet,
    /// Those of them whose request waits only for what is installed there.
    awaited: ScopeSet,
}

/// A request whose turn has come, with the scopes that it would take.
#[derive(Clone, Copy)]
struct Successor<'a> {
    request: &'a Request,
    scopes: ScopeSet,
}

/// Why a successor cannot start yet.
struct Wait {
    /// When the first of the requests in its way may yield.
    wake_time: f64,
    /// The FragmentID of the one that yields last.
    for_id: usize,
}

impl Replay<'_> {
    /// Puts a request at the back of the queue, and releases what is installed on its scopes.
    pub(super) fn enqueue(&mut self, item: &Item, stored: &history::Request, option: u32) {
        let scope_mask = self.definitions.scope_set(&stored.scope_mask);
        let name = &stored.fragment_id;
        let Some(id) = self.definitions.find_id(name) else {
            self.warnings.insert(format!(
                "the FragmentID \"{name}\" is not defined, so its requests play nothing"
            ));
            let reason = "This FragmentID is not defined.";
            self.add_unplayed_bar(item.index, item.time, scope_mask, name, reason);
            return;
        };
        let request = Request {
            item: item.index,
            time: item.time,
            id,
            fragtags: self.definitions.fragtag_set(id, &stored.fragtags),
            scope_mask,
            option,
            trump: stored.trump,
            is_reinstall: false,
            waited_for: None,
        };
        let own_scopes = self.own_scopes(&request).intersection(self.active_scopes());
        if own_scopes.is_empty() {
            let reason = "The controller definition gives it no active scope.";
            self.give_up(&request, reason);
            return;
        }
        for installed in &mut self.installed {
            if installed.scopes.overlaps(own_scopes) {
                installed.is_released = true;
            }
        }
        self.queue.push(request);
    }

    /// Installs and ends what is due now, and returns when to look again.
    pub(super) fn settle(&mut self) -> f64 {
        let mut wake_time = self.now + FRAME_SECONDS;
        for _ in 0..PASSES_PER_FRAME {
            let pass = self.run_pass();
            if !pass.has_changed {
                wake_time = pass.wake_time;
                break;
            }
        }
        if self.queue.len() > LONGEST_QUEUE {
            let reason = "It was dropped: ten requests were already waiting.";
            for dropped in self.queue.split_off(LONGEST_QUEUE) {
                self.give_up(&dropped, reason);
            }
        }
        wake_time
    }

    /// Gives up on the requests that still wait when nothing more will happen.
    pub(super) fn abandon_queue(&mut self) {
        let reason = "It waits for ever, behind a fragment that never ends. Trump would start it.";
        for request in mem::take(&mut self.queue) {
            self.give_up(&request, reason);
        }
    }

    fn run_pass(&mut self) -> Pass {
        let mut pass = Pass {
            has_changed: false,
            wake_time: f64::INFINITY,
            claimed: ScopeSet::EMPTY,
            awaited: ScopeSet::EMPTY,
        };
        self.queue_reinstalls();
        let waiting = mem::take(&mut self.queue);
        let wanted_behind = self.scopes_wanted_behind(&waiting);
        for (request, wanted_behind) in waiting.into_iter().zip(wanted_behind) {
            // Any number of requests can come at one moment. `compile` reports the limit.
            if self.effort.check().is_err() {
                pass.has_changed = false;
                return pass;
            }
            self.try_to_start(request, wanted_behind, &mut pass);
        }
        self.end_finished(&mut pass);
        pass
    }

    /// For each request, the scopes that the requests behind it want.
    fn scopes_wanted_behind(&self, requests: &[Request]) -> Vec<ScopeSet> {
        let mut behind_each = vec![ScopeSet::EMPTY; requests.len()];
        let mut wanted = ScopeSet::EMPTY;
        for (index, request) in requests.iter().enumerate().rev() {
            behind_each[index] = wanted;
            wanted = wanted.union(self.scopes_of(request));
        }
        behind_each
    }

    /// Installs a request if nothing is in its way, and otherwise puts it back in the queue.
    fn try_to_start(&mut self, mut request: Request, wanted_behind: ScopeSet, pass: &mut Pass) {
        let scopes = self.scopes_of(&request);
        if scopes.is_empty() {
            let reason = "Its scopes were no longer active when its turn came.";
            self.give_up(&request, reason);
            return;
        }
        if !scopes.overlaps(pass.claimed) {
            let successor = Successor {
                request: &request,
                scopes,
            };
            let Some(wait) = self.wait_of(successor) else {
                // The engine fails to release a loop whose successor is already waiting, and hangs.
                let is_released = scopes.overlaps(wanted_behind);
                self.install(request, scopes, is_released);
                pass.has_changed = true;
                return;
            };
            request.waited_for = Some(wait.for_id);
            pass.awaited = pass.awaited.union(scopes);
            pass.wake_time = pass.wake_time.min(wait.wake_time);
        }
        pass.claimed = pass.claimed.union(scopes);
        self.queue.push(request);
    }

    /// What the successor must wait for, unless everything on its scopes yields now.
    fn wait_of(&self, successor: Successor) -> Option<Wait> {
        let mut earliest = f64::INFINITY;
        let mut latest = self.now + INSTANT;
        let mut last_to_yield = None;
        for old in &self.installed {
            if !old.scopes.overlaps(successor.scopes) {
                continue;
            }
            let time = self.yield_time(old, Some(successor));
            if time > self.now + INSTANT {
                earliest = earliest.min(time);
            }
            if time > latest {
                latest = time;
                last_to_yield = Some(old.request.id);
            }
        }
        Some(Wait {
            wake_time: earliest,
            for_id: last_to_yield?,
        })
    }

    /// Ends each installed request that has played out, unless a successor is to take over from it.
    fn end_finished(&mut self, pass: &mut Pass) {
        for old in mem::take(&mut self.installed) {
            let end = if old.scopes.overlaps(pass.awaited) {
                f64::INFINITY
            } else {
                self.yield_time(&old, None)
            };
            if end <= self.now + INSTANT {
                self.free_scopes(old.scopes);
                pass.has_changed = true;
            } else {
                pass.wake_time = pass.wake_time.min(end);
                self.installed.push(old);
            }
        }
    }

    /// When `old` makes way for its successor, or with none ends by itself. The time is earlier
    /// than that if the answer might change before then.
    fn yield_time(&self, old: &Installed, successor: Option<Successor>) -> f64 {
        if successor.is_some_and(|new| new.request.trump) {
            return self.now;
        }
        let is_reinstall = successor.is_some_and(|new| new.request.is_reinstall);
        if !old.is_one_shot && !old.is_released && !is_reinstall {
            return f64::INFINITY;
        }

        let scope = old.root_scope;
        let played_out = self.played_out(scope);
        let to = successor.map(|new| self.query(new.request, new.scopes, scope));
        let trump = false;
        let Some(&variant) = self.variants(scope, to.as_ref(), trump).first() else {
            return played_out;
        };
        let clock = self.clock(scope);
        let time = match clock.select(variant) {
            None => played_out,
            Some(transition) if !transition.cyclic => played_out + transition.start_time,
            Some(transition) if transition.cycle_locked && clock.phase.rate > 0.0 => {
                self.now + clock.until_phase(transition.start_time)
            }
            Some(_) => self.now,
        };
        // The next look must be more than an instant away, or it would count as yielding now.
        let next_look = self.now + clock.until_next_choice(variant).max(2.0 * INSTANT);
        time.min(next_look)
    }

    /// Puts each request that follows the tags, and is out of date, at the front of the queue.
    fn queue_reinstalls(&mut self) {
        let mut reinstalls = Vec::new();
        for installed in &self.installed {
            if self.needs_reinstall(installed) {
                reinstalls.push(Request {
                    time: self.now,
                    trump: false,
                    is_reinstall: true,
                    waited_for: None,
                    ..installed.request.clone()
                });
            }
        }
        self.queue.splice(0..0, reinstalls);
    }

    fn needs_reinstall(&self, installed: &Installed) -> bool {
        let request = &installed.request;
        if installed.is_released || !self.definitions.ids[request.id].auto_reinstall {
            return false;
        }
        let scopes = installed.scopes;
        let is_up_to_date = scopes
            .iter()
            .all(|scope| self.keeps_key(request, scopes, scope));
        !is_up_to_date && !self.queue.iter().any(|queued| queued.item == request.item)
    }

    /// Shows why a request never starts. A reinstall has a bar already, and gets no other.
    fn give_up(&mut self, request: &Request, reason: &str) {
        if request.is_reinstall {
            return;
        }
        let name = &self.definitions.ids[request.id].name;
        let scopes = self.own_scopes(request).union(request.scope_mask);
        self.add_unplayed_bar(request.item, request.time, scopes, name, reason);
    }

    /// Shows a request that plays nothing, on the first of `scopes`.
    fn add_unplayed_bar(
        &mut self,
        item: usize,
        time: f64,
        scopes: ScopeSet,
        fragment_id: &str,
        reason: &str,
    ) {
        let label = match (self.definitions.find_id(fragment_id), scopes.first()) {
            (Some(id), Some(scope)) => self.label_of(id, scope),
            _ => fragment_id,
        };
        self.schedule.bars.push(Bar {
            item,
            scope: scopes.first().unwrap_or(0),
            label: label.into(),
            fragment_id: fragment_id.into(),
            requested: time,
            start: time,
            end: time,
            reason: reason.into(),
            ..Bar::default()
        });
    }
}
