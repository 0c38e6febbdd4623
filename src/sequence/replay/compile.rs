//! Runs the engine's queue once from start to end, jumping from one moment that matters to the
//! next.

use super::blending::FindBlendSpace;
use super::instant::INSTANT;
use super::options::choose_options;
use super::schedule::{Change, Parameter, Schedule};
use super::state::{FindCharacterClip, Replay};
use crate::formats::Result;
use crate::formats::mannequin::history::{Action, History, Item, ParameterValue};
use crate::formats::text::some_of;
use crate::sequence::setup::resolved::Setup;

/// A request can wait for a phase that never comes. After this many looks at the queue with no new
/// item, the replay skips to the next one.
const MOST_WAKEUPS: usize = 500;
/// The Mannequin editor's timeline runs on for this many seconds after the last clip.
const RUN_OUT: f64 = 1.0;
/// It takes the last clip to end no sooner than this.
const EARLIEST_CLIP_END: f64 = 1.0;

/// Replays a sequence. This fails only if the replay passes a limit on its work.
pub fn compile(
    history: &History,
    setup: &Setup,
    find_clip: FindCharacterClip,
    find_blend_space: FindBlendSpace,
) -> Result<Schedule> {
    let mut replay = Replay::new(setup, find_clip, find_blend_space);
    let options = choose_options(history, &setup.definitions, &replay.effort)?;
    let mut next = 0;
    let mut wakeups = 0;
    while replay.now.is_finite() {
        while let Some(item) = history.items.get(next)
            && item.time <= replay.now + INSTANT
        {
            replay.apply(item, options[next]);
            replay.effort.check()?;
            next += 1;
            wakeups = 0;
        }
        let wake_time = replay.settle();
        replay.effort.check()?;
        wakeups += 1;

        let next_item_time = match history.items.get(next) {
            Some(item) => item.time,
            None => f64::INFINITY,
        };
        replay.now = if wakeups < MOST_WAKEUPS {
            wake_time.max(replay.now + INSTANT).min(next_item_time)
        } else {
            next_item_time
        };
    }
    replay.abandon_queue();

    let mut schedule = replay.schedule;
    schedule.warnings = replay.warnings.into_iter().collect();
    if !replay.missing_clips.is_empty() {
        let names = some_of(&Vec::from_iter(replay.missing_clips));
        schedule
            .warnings
            .push(format!("no open clip is named {names}"));
    }
    set_length(&mut schedule, history);
    finish_bars(&mut schedule);
    Ok(schedule)
}

impl Replay<'_> {
    fn apply(&mut self, item: &Item, option: u32) {
        match &item.action {
            Action::Request(request) => self.enqueue(item, request, option),
            Action::Tags(list) => self.set_tags(item, list),
            Action::Parameter { name, value } => self.set_parameter(item, name, *value),
            Action::Inert => {}
        }
    }

    fn set_tags(&mut self, item: &Item, list: &str) {
        let parsed = self.definitions.tags.parse(list);
        for name in &parsed.unknown {
            let warning = format!("the tag {name} is not defined, and is skipped");
            self.warnings.insert(warning);
        }
        if parsed.has_conflict {
            let warning = format!("{list} names two tags of one group; the last one counts");
            self.warnings.insert(warning);
        }
        self.schedule.tag_changes.push(Change {
            item: item.index,
            time: item.time,
            value: self.definitions.tags.names(&parsed.set),
        });
        self.tags = parsed.set;
        for context in 0..self.contexts.len() {
            self.rebind(context);
        }
    }

    /// Binds a context to the first entry that the tags switch in. With none, it keeps an entry
    /// that needs no tags, and loses any other.
    fn rebind(&mut self, context: usize) {
        let entries = &self.contexts[context];
        self.effort.add_comparisons(entries.len());
        let switched_in = entries
            .iter()
            .find(|entry| !entry.tags.is_empty() && entry.tags.is_subset(&self.tags));
        let old = self.bound_entries[context];
        let new = match switched_in {
            Some(entry) => Some(entry),
            None => old.filter(|entry| entry.tags.is_empty()),
        };
        if old.map(|entry| &entry.files) != new.map(|entry| &entry.files) {
            self.clear_context(context);
        }
        self.bound_entries[context] = new;
        let character = new.map(|entry| entry.character);
        self.schedule.bindings.bind(context, self.now, character);
    }

    fn set_parameter(&mut self, item: &Item, name: &str, value: ParameterValue) {
        self.motion_parameters.set(name, value);
        for layer in self.schedule.layers.values_mut() {
            layer.steer(self.now, &self.motion_parameters, &self.effort);
        }
        let parameter = self
            .schedule
            .parameters
            .entry(name.to_ascii_lowercase())
            .or_insert_with(|| Parameter {
                name: name.into(),
                changes: Vec::new(),
            });
        parameter.changes.push(Change {
            item: item.index,
            time: item.time,
            value,
        });
    }
}

/// Works out the schedule's `length` and `end`.
fn set_length(schedule: &mut Schedule, history: &History) {
    let last_item_time = match history.items.last() {
        Some(item) => item.time,
        None => 0.0,
    };
    let stated_end = history.end.max(last_item_time);
    let mut last_clip_end = EARLIEST_CLIP_END;
    let mut end = stated_end;
    for layer in schedule.layers.values() {
        last_clip_end = last_clip_end.max(layer.end());
        end = end.max(layer.end_after(stated_end));
    }
    schedule.length = stated_end.max(last_clip_end + RUN_OUT);
    schedule.end = end.min(schedule.length);
}

/// Ends the bars that are still open, and lists each bar on its lane.
fn finish_bars(schedule: &mut Schedule) {
    for (index, bar) in schedule.bars.iter_mut().enumerate() {
        // One that comes at the very end is shown in the time that the timeline runs on for.
        if bar.start + INSTANT < schedule.end {
            bar.trim(schedule.end);
        } else {
            bar.trim(schedule.length);
        }
        // A controller definition with no scopes has no lane for the requests that it refuses.
        if let Some(lane) = schedule.lanes.get_mut(bar.scope) {
            lane.bars.push(index);
        }
    }
    let bars = &schedule.bars;
    for lane in &mut schedule.lanes {
        lane.bars
            .sort_by(|a, b| bars[*a].requested.total_cmp(&bars[*b].requested));
    }
}
