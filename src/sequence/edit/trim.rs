//! Moves the edges of an item, and with its end the items that follow on from it.

use super::fragment;
use super::items::SAME_TIME;
use super::redefine::Redefinition;
use super::retime::Retiming;
use super::shift::Shift;
use crate::sequence::document::Sequence;
use crate::sequence::replay::bar::{Bar, SHORTEST_ITEM};
use crate::sequence::replay::excerpt::Excerpt;
use crate::sequence::replay::schedule::Schedule;

/// A loop can be drawn out to this time, which is within a sequence's limit of a day.
const LATEST_END: f64 = 86_000.0;

/// A change to when an item starts or ends.
#[derive(Clone, Copy)]
pub enum Trim {
    Start(f64),
    End(f64),
    Speed(f64),
    /// It comes forward to the end of the item before.
    Gap,
}

/// The times between which an item, or one of its edges, can be moved.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    pub earliest: f64,
    pub latest: f64,
}

impl Limits {
    /// An item as a whole can go to any time that leaves it room in a sequence.
    pub const ANY_TIME: Self = Self {
        earliest: 0.0,
        latest: LATEST_END,
    };

    /// The times at which a sequence can be made to end.
    pub fn of_sequence_end(schedule: &Schedule) -> Self {
        Self {
            earliest: schedule.earliest_end(),
            latest: LATEST_END.max(schedule.end),
        }
    }

    /// The time within the limits that is nearest to `time`.
    pub fn nearest(self, time: f64) -> f64 {
        time.min(self.latest).max(self.earliest)
    }
}

impl Sequence {
    /// Where the start of `bar` can be trimmed to, if it can.
    pub fn start_limits(&self, bar: &Bar, schedule: &Schedule) -> Option<Limits> {
        let excerpt = self.trimmable(bar)?;
        let mut earliest = match schedule.previous_on_lane(bar) {
            None => 0.0,
            Some(previous) if previous.is_endless() || self.is_trump(bar.item) => {
                previous.start + SHORTEST_ITEM
            }
            Some(previous) => previous.moves_until(),
        };
        if !excerpt.loops {
            earliest = earliest.max(bar.start - excerpt.offset / excerpt.speed);
        }
        Some(Limits {
            earliest: earliest.min(bar.start),
            latest: (bar.moves_until() - SHORTEST_ITEM).max(bar.start),
        })
    }

    /// Where the end of `bar` can be moved to, if it can. Unless its clip can be cut, it ends only
    /// by the next item taking over, or with the sequence.
    pub fn end_limits(&self, bar: &Bar, schedule: &Schedule) -> Option<Limits> {
        if self.ends_with_sequence(bar, schedule) {
            return Some(Limits::of_sequence_end(schedule));
        }
        let latest = match self.trimmable(bar) {
            Some(excerpt) => bar.start + excerpt.longest(),
            None if !bar.plays || schedule.successor_of(bar).is_none() => return None,
            None if bar.is_endless() => LATEST_END,
            None => bar.natural_end(),
        };
        Some(Limits {
            earliest: (bar.start + SHORTEST_ITEM).min(bar.moves_until()),
            latest: latest.min(LATEST_END).max(bar.moves_until()),
        })
    }

    /// Whether `bar` is a last loop that cannot be cut, so that its end is that of the sequence.
    fn ends_with_sequence(&self, bar: &Bar, schedule: &Schedule) -> bool {
        self.trimmable(bar).is_none()
            && schedule.loops_to_end(bar)
            && schedule.next_on_lane(bar).is_none()
    }

    /// What `bar` plays, if that is one clip which moves, on a setup that may be changed.
    fn trimmable(&self, bar: &Bar) -> Option<Excerpt> {
        match self.shared_setup() {
            Some(_) => None,
            None => bar.excerpt.filter(Excerpt::moves),
        }
    }

    /// Changes what the item of `bar` plays, and leaves the changes of time in `retiming`.
    pub(super) fn plan_trim(&mut self, bar: &Bar, trim: Trim, retiming: &mut Retiming) {
        match trim {
            Trim::Start(time) => self.set_start(bar, time, retiming),
            Trim::End(time) => self.set_end(bar, time, retiming),
            Trim::Speed(speed) => self.set_speed(bar, speed, retiming),
            Trim::Gap => {
                if let Some(gap) = retiming.schedule.gap_before(bar) {
                    retiming.put(bar.item, bar.start - gap);
                    let shift = Shift {
                        from: bar.start,
                        seconds: -gap,
                    };
                    retiming.shift_after(bar, shift);
                }
            }
        }
    }

    fn set_start(&mut self, bar: &Bar, time: f64, retiming: &mut Retiming) {
        let Some(limits) = self.start_limits(bar, retiming.schedule) else {
            return;
        };
        let skipped = limits.nearest(time) - bar.start;
        if let Some(mut excerpt) = bar.excerpt
            && skipped.abs() >= SAME_TIME
        {
            excerpt.offset = excerpt.clip_time(skipped);
            excerpt.cut_after = excerpt.cut_after.map(|seconds| seconds - skipped);
            self.set_excerpt(bar.item, excerpt, retiming.schedule);
            retiming.put(bar.item, bar.start + skipped);
        }
    }

    fn set_end(&mut self, bar: &Bar, time: f64, retiming: &mut Retiming) {
        let schedule = retiming.schedule;
        let Some(limits) = self.end_limits(bar, schedule) else {
            return;
        };
        let end = limits.nearest(time);
        if (end - bar.moves_until()).abs() < SAME_TIME {
            return;
        }
        if self.ends_with_sequence(bar, schedule) {
            self.end_at(retiming.origin + end);
            return;
        }
        let successor = schedule.successor_of(bar);
        // A loop that plays until the next item needs no cut, and goes on doing so.
        let needs_cut = !bar.is_endless() || successor.is_none();
        if needs_cut && let Some(mut excerpt) = self.trimmable(bar) {
            excerpt.cut_after = Some(end - bar.start);
            self.set_excerpt(bar.item, excerpt, schedule);
        } else if let Some(next) = successor
            && end < bar.played_out
        {
            self.history.children[next.item].set("Trump", 1);
        }
        follow_end(bar, end, retiming);
    }

    fn set_speed(&mut self, bar: &Bar, speed: f64, retiming: &mut Retiming) {
        let Some(mut excerpt) = bar.excerpt else {
            return;
        };
        if excerpt.moves() && speed > 0.0 {
            let stretch = excerpt.speed / speed;
            excerpt.cut_after = excerpt.cut_after.map(|seconds| seconds * stretch);
            if !bar.is_endless() || retiming.schedule.successor_of(bar).is_some() {
                let length = bar.moves_until() - bar.start;
                follow_end(bar, bar.start + length * stretch, retiming);
            }
        }
        excerpt.speed = speed;
        self.set_excerpt(bar.item, excerpt, retiming.schedule);
    }

    /// Makes the item play `excerpt` of its clip. No other item changes with it.
    pub(super) fn set_excerpt(&mut self, item: usize, excerpt: Excerpt, schedule: &Schedule) {
        if let Some(mut redefinition) = Redefinition::of(item, schedule) {
            fragment::set_excerpt(&mut redefinition.fragment, excerpt);
            redefinition.write(self);
        }
    }
}

/// Moves the later items on the lane for the new `end` of `bar`: along with it if they follow on
/// from it, and otherwise only as far as it pushes them.
fn follow_end(bar: &Bar, end: f64, retiming: &mut Retiming) {
    let schedule = retiming.schedule;
    retiming.reach(end);
    if let Some(next) = schedule.next_on_lane(bar)
        && (end > next.start || schedule.successor_of(bar).is_some())
    {
        let shift = Shift {
            from: next.start,
            seconds: end - next.start,
        };
        retiming.shift_after(bar, shift);
    }
}
