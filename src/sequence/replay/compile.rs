//! Runs the engine's queue once from start to end, jumping from one moment that matters to the next.

use std::collections::BTreeSet;

use super::effort::Effort;
use super::instant::INSTANT;
use super::plan::FindClip;
use super::schedule::{Bar, Change, Lane, Parameter, Schedule};
use super::state::{Installed, Replay, Request};
use crate::formats::Result;
use crate::formats::mannequin::database::Transition;
use crate::formats::mannequin::history::{self, Action, History, Item, RANDOM_OPTION};
use crate::sequence::setup::definitions::{Definitions, Scopes, each};
use crate::sequence::setup::resolved::Setup;
use crate::sequence::setup::tags::TagSet;

const LONGEST_QUEUE: usize = 10;
const ROUNDS_PER_FRAME: usize = 5;
const FRAME: f64 = 1.0 / 60.0;
/// A request can wait for a phase that never comes; this many fruitless looks end the wait until the next item.
const MOST_WAKEUPS: usize = 500;

/// Fails if the replay passes a limit on its work.
pub fn compile(history: &History, whole: &Setup, find: FindClip) -> Result<Schedule> {
    let setup = &whole.definitions;
    let lane = |scope: &crate::sequence::setup::definitions::Scope| Lane {
        name: scope.name.clone(),
        mask: scope.mask.clone(),
        is_base: scope.layers.contains(&0),
        bars: Vec::new(),
    };
    let mut replay = Replay {
        setup,
        find,
        now: 0.0,
        tags: TagSet::new(),
        contexts: &whole.contexts,
        bound: whole
            .contexts
            .iter()
            .map(|entries| entries.iter().position(|entry| entry.enabled))
            .collect(),
        queue: Vec::new(),
        installed: Vec::new(),
        tenancies: vec![None; setup.scopes.len()],
        schedule: Schedule {
            lanes: setup.scopes.iter().map(lane).collect(),
            main_context: whole.main_context,
            ..Schedule::default()
        },
        effort: Effort::default(),
        warnings: BTreeSet::new(),
    };
    let mut items = history
        .items
        .iter()
        .zip(draw_options(history, setup, &replay.effort)?)
        .peekable();
    let mut wakeups = 0;
    while replay.now.is_finite() {
        while let Some((item, option)) =
            items.next_if(|(item, _)| item.time <= replay.now + INSTANT)
        {
            replay.apply(item, option);
            replay.effort.check()?;
            wakeups = 0;
        }
        let wake = replay.settle();
        replay.effort.check()?;
        wakeups += 1;
        let next_item = items.peek().map_or(f64::INFINITY, |(item, _)| item.time);
        replay.now = if wakeups < MOST_WAKEUPS {
            wake.max(replay.now + INSTANT).min(next_item)
        } else {
            next_item
        };
    }
    Ok(replay.finish(history))
}

/// The option number of each item. Like the editor, random ones are drawn scope by scope from a fixed seed.
fn draw_options(history: &History, setup: &Definitions, effort: &Effort) -> Result<Vec<u32>> {
    let (mut options, mut random, mut tags) =
        (vec![0; history.items.len()], Vec::new(), TagSet::new());
    for (item, option) in history.items.iter().zip(&mut options) {
        match &item.action {
            Action::Tags(list) => tags = setup.tags.parse(list).set,
            Action::Request(request) if request.option != RANDOM_OPTION => *option = request.option,
            Action::Request(request) => {
                random.extend(setup.find_id(&request.fragment_id).map(|id| {
                    let scopes = setup.scopes_for(id, &tags, &fragtags(setup, id, request), effort);
                    (
                        (scopes | setup.scope_set(&request.scope_mask)).trailing_zeros(),
                        option,
                    )
                }))
            }
            _ => {}
        }
        effort.check()?;
    }

    random.sort_by_key(|(scope, _)| *scope);
    let mut generator = rand_mt::Mt::new(0);
    random
        .into_iter()
        .for_each(|(_, option)| *option = generator.next_u32());
    Ok(options)
}

fn fragtags(setup: &Definitions, id: usize, request: &history::Request) -> TagSet {
    setup
        .fragtags(Some(id))
        .map(|table| table.parse(&request.fragtags).set)
        .unwrap_or_default()
}

impl<'a> Replay<'a> {
    fn apply(&mut self, item: &Item, option: u32) {
        match &item.action {
            Action::Request(request) => self.enqueue(item, request, option),
            Action::Tags(list) => {
                let parsed = self.setup.tags.parse(list);
                self.warnings.extend(
                    parsed
                        .unknown
                        .iter()
                        .map(|name| format!("the tag {name} is not defined, and is skipped")),
                );
                if parsed.conflicts {
                    self.warnings.insert(format!(
                        "{list} names two tags of one group; the last one counts"
                    ));
                }
                self.schedule.tag_changes.push(Change {
                    item: item.index,
                    time: item.time,
                    value: self.setup.tags.names(&parsed.set),
                });
                self.tags = parsed.set;
                self.rebind_contexts();
            }
            Action::Parameter(name, value) => {
                let parameter = self
                    .schedule
                    .parameters
                    .entry(name.to_ascii_lowercase())
                    .or_insert_with(|| Parameter {
                        name: name.clone(),
                        changes: Vec::new(),
                    });
                parameter.changes.push(Change {
                    item: item.index,
                    time: item.time,
                    value: *value,
                });
            }
            Action::Inert => {}
        }
    }

    fn enqueue(&mut self, item: &Item, stored: &history::Request, option: u32) {
        let scope_mask = self.setup.scope_set(&stored.scope_mask);
        let Some(id) = self.setup.find_id(&stored.fragment_id) else {
            self.warnings.insert(format!(
                "the FragmentID \"{}\" is not defined, so its requests play nothing",
                stored.fragment_id
            ));
            return self.add_unplayed(
                item.index,
                item.time,
                scope_mask,
                &stored.fragment_id,
                "This FragmentID is not defined.",
            );
        };
        let request = Request {
            item: item.index,
            time: item.time,
            id,
            fragtags: fragtags(self.setup, id, stored),
            scope_mask,
            option,
            trump: stored.trump,
            is_reinstall: false,
        };
        let own = self.own_scopes(&request) & self.active_scopes();
        if own == 0 {
            return self.give_up(
                &request,
                "The controller definition gives it no active scope.",
            );
        }
        self.installed
            .iter_mut()
            .for_each(|installed| installed.released |= installed.scopes & own != 0);
        self.queue.push(request);
    }

    /// Installs and ends what is due, and returns when to look again.
    fn settle(&mut self) -> f64 {
        let wake = (0..ROUNDS_PER_FRAME)
            .find_map(|_| self.round())
            .unwrap_or(self.now + FRAME);
        for dropped in self.queue.split_off(self.queue.len().min(LONGEST_QUEUE)) {
            self.give_up(
                &dropped,
                "It was dropped: ten requests were already waiting.",
            );
        }
        wake
    }

    /// None if anything changed.
    fn round(&mut self) -> Option<f64> {
        self.queue_reinstalls();
        let (mut claimed, mut awaited, mut wake, mut changed) = (0, 0, f64::INFINITY, false);
        let arrivals = std::mem::take(&mut self.queue);
        // The scopes wanted by the requests behind each one.
        let mut behind: Vec<Scopes> = arrivals
            .iter()
            .rev()
            .scan(0, |all, request| {
                Some(std::mem::replace(all, *all | self.scopes_of(request)))
            })
            .collect();
        for request in arrivals {
            // Any number of requests can come at one moment. `compile` reports the limit.
            if self.effort.check().is_err() {
                return Some(wake);
            }
            let (scopes, wanted_behind) = (self.scopes_of(&request), behind.pop().unwrap_or(0));
            if scopes == 0 {
                self.give_up(
                    &request,
                    "Its scopes were no longer active when its turn came.",
                );
                continue;
            }
            if scopes & claimed == 0 {
                let in_the_way = self
                    .installed
                    .iter()
                    .filter(|installed| installed.scopes & scopes != 0);
                let waits: Vec<f64> = in_the_way
                    .map(|old| self.yields_at(old, Some((&request, scopes))))
                    .filter(|time| *time > self.now + INSTANT)
                    .collect();
                if waits.is_empty() {
                    // The engine fails to release a loop whose successor is already waiting, and hangs.
                    self.install(request, scopes, scopes & wanted_behind != 0);
                    changed = true;
                    continue;
                }
                awaited |= scopes;
                wake = waits.into_iter().fold(wake, f64::min);
            }
            claimed |= scopes;
            self.queue.push(request);
        }
        for old in std::mem::take(&mut self.installed) {
            let ends_at = if old.scopes & awaited == 0 {
                self.yields_at(&old, None)
            } else {
                f64::INFINITY
            };
            if ends_at <= self.now + INSTANT {
                each(old.scopes).for_each(|scope| self.vacate(scope));
                changed = true;
            } else {
                wake = wake.min(ends_at);
                self.installed.push(old);
            }
        }
        (!changed).then_some(wake)
    }

    /// When `old` makes way for `new`, or ends by itself; or sooner, when the answer might change.
    fn yields_at(&self, old: &Installed, new: Option<(&Request, Scopes)>) -> f64 {
        match new {
            Some((request, _)) if request.trump => return self.now,
            Some((request, _)) if request.is_reinstall => {}
            _ if !old.one_shot && !old.released => return f64::INFINITY,
            _ => {}
        }
        let scope = old.root_scope;
        let (clock, end) = (
            self.clock(scope),
            self.tenancy(scope)
                .map_or(self.now, |tenancy| tenancy.played_out),
        );
        let to = new.map(|(request, scopes)| self.party(request, scopes, scope));
        let Some(variant) = self.variants(scope, to.as_ref(), false).into_iter().next() else {
            return end;
        };
        let time = match variant.select(clock) {
            Some(Transition {
                cyclic: true,
                cycle_locked: true,
                start_time,
                ..
            }) if clock.phase_rate > 0.0 => {
                self.now
                    + ((start_time - clock.phase + INSTANT).rem_euclid(1.0) - INSTANT)
                        / clock.phase_rate
            }
            Some(Transition { cyclic: true, .. }) => self.now,
            other => end + other.map_or(0.0, |transition| transition.start_time),
        };
        time.min(self.now + variant.next_change(clock).max(2.0 * INSTANT))
    }

    fn queue_reinstalls(&mut self) {
        let follows_tags = |installed: &&Installed| {
            !installed.released
                && self
                    .setup
                    .ids
                    .get(installed.request.id)
                    .is_some_and(|id| id.auto_reinstall)
        };
        let is_stale = |installed: &&Installed| {
            each(installed.scopes)
                .any(|scope| !self.keeps_key(&installed.request, installed.scopes, scope))
        };
        let is_queued = |installed: &&Installed| {
            self.queue
                .iter()
                .any(|request| request.item == installed.request.item)
        };
        let stale = self
            .installed
            .iter()
            .filter(follows_tags)
            .filter(is_stale)
            .filter(|installed| !is_queued(installed));
        let again: Vec<Request> = stale
            .map(|installed| Request {
                time: self.now,
                trump: false,
                is_reinstall: true,
                ..installed.request.clone()
            })
            .collect();
        self.queue.splice(0..0, again);
    }

    fn rebind_contexts(&mut self) {
        for (context, entries) in self.contexts.iter().enumerate() {
            self.effort.add_comparisons(entries.len());
            let old = self.bound.get(context).copied().flatten();
            let switched_in = entries
                .iter()
                .position(|entry| !entry.tags.is_empty() && entry.tags.is_subset(&self.tags));
            let new = switched_in
                .or(old.filter(|old| entries.get(*old).is_some_and(|entry| entry.tags.is_empty())));
            let character =
                |entry: Option<usize>| entries.get(entry?).map(|entry| &entry.character);
            if character(old) != character(new) {
                self.clear_context(context);
            }
            self.bound
                .get_mut(context)
                .into_iter()
                .for_each(|bound| *bound = new);
        }
    }

    fn give_up(&mut self, request: &Request, reason: &str) {
        let name = self.setup.ids.get(request.id).map_or("", |id| &id.name);
        if !request.is_reinstall {
            self.add_unplayed(
                request.item,
                request.time,
                self.own_scopes(request) | request.scope_mask,
                name,
                reason,
            );
        }
    }

    /// Shows a request that plays nothing, on the first of `scopes`.
    fn add_unplayed(&mut self, item: usize, time: f64, scopes: Scopes, label: &str, reason: &str) {
        let scope = each(scopes)
            .next()
            .filter(|scope| *scope < self.setup.scopes.len())
            .unwrap_or(0);
        self.schedule.bars.push(Bar {
            item,
            scope,
            label: label.into(),
            requested: time,
            start: time,
            end: time,
            reason: reason.into(),
            ..Bar::default()
        });
    }

    fn finish(mut self, history: &History) -> Schedule {
        for request in std::mem::take(&mut self.queue) {
            self.give_up(
                &request,
                "It waits for ever, behind a fragment that never ends. Trump would start it.",
            );
        }
        let mut schedule = self.schedule;
        let last_clip_end = schedule
            .layers
            .values()
            .map(|layer| layer.end())
            .fold(1.0, f64::max);
        schedule.length = history
            .end
            .max(1.0 + last_clip_end)
            .max(history.items.last().map_or(0.0, |item| item.time));
        let stated_end = history
            .end
            .max(history.items.last().map_or(0.0, |item| item.time));
        schedule.end = schedule
            .layers
            .values()
            .map(|layer| layer.end_after(stated_end))
            .fold(stated_end, f64::max)
            .min(schedule.length);
        for bar in &mut schedule.bars {
            bar.end = bar.end.min(schedule.length);
            bar.clips.retain(|clip| clip.start < bar.end - INSTANT);
            bar.procedurals.retain_mut(|span| {
                span.end = span.end.min(bar.end);
                span.start < span.end
            });
        }
        let mut order: Vec<(usize, &Bar)> = schedule.bars.iter().enumerate().collect();
        order.sort_by(|a, b| a.1.requested.total_cmp(&b.1.requested));
        for (index, bar) in order {
            schedule
                .lanes
                .get_mut(bar.scope)
                .into_iter()
                .for_each(|lane| lane.bars.push(index));
        }
        schedule.warnings = self.warnings.into_iter().collect();
        schedule
    }
}
