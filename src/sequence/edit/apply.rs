//! How each edit changes the items of a sequence.

use std::sync::Arc;

use super::end_time::Deleted;
use super::fragment_ids::{self, Declaration};
use super::fresh_ids::FreshIds;
use super::items::{ItemWriter, rounded, set_value};
use super::kinds::Edit;
use super::redefine::Redefinition;
use super::retime::Retiming;
use super::shift::Shift;
use super::siblings::siblings;
use super::trim::{Limits, Trim};
use super::{fragment, lanes};
use crate::analysis::TimedStep;
use crate::catalog::ClipEntry;
use crate::formats::mannequin::database::DEFAULT_FADE;
use crate::formats::mannequin::history::History;
use crate::formats::xml::Element;
use crate::library::Library;
use crate::sequence::document::{Compiled, Sequence};
use crate::sequence::replay::bar::SHOWN_LOOPS;
use crate::sequence::replay::excerpt::Excerpt;
use crate::sequence::replay::schedule::{Lane, Schedule};

/// Start, loop and stop clips are made to meet, and need hardly any fade.
const SIBLING_FADE: f64 = 0.05;

/// What an edit did to the positions of the items.
#[derive(Debug, Default)]
pub struct Applied {
    /// The item to select after it.
    pub selected: Option<usize>,
    /// The positions that the items which it removed had, in rising order.
    pub removed: Vec<usize>,
}

/// An item that is about to be added.
struct NewItem {
    /// What to call its FragmentID, if no other has that name.
    name: String,
    fragment: Element,
    /// The seconds until the next item.
    duration: f64,
    is_trump: bool,
}

impl Sequence {
    /// Makes an edit. `compiled` is the sequence as it was before the edit.
    pub fn apply(&mut self, mut edit: Edit, compiled: &Compiled, library: &Library) -> Applied {
        // A drag can outlast its item, which an undo may remove meanwhile.
        if edit.item_mut().is_some_and(|item| !self.has_item(*item)) {
            return Applied::default();
        }
        let schedule = &compiled.schedule;
        let origin = History::read(&self.history).origin;
        if edit.changes_setup(schedule) {
            self.shares_setup = false;
        }
        let applied = match edit {
            Edit::Move { item, time, lane } => {
                if let Some(lane) = lane {
                    self.move_to_lane(item, lane, schedule);
                }
                self.extend_to(origin + time + last_clip_duration(item, schedule));
                let mut retiming = Retiming::new(schedule, origin);
                retiming.put(item, time);
                Applied::to(item, retiming.write(self))
            }
            Edit::TrimStart { item, time } => self.trim(item, Trim::Start(time), origin, compiled),
            Edit::TrimEnd { item, time } => self.trim(item, Trim::End(time), origin, compiled),
            Edit::Speed { item, speed } => self.trim(item, Trim::Speed(speed), origin, compiled),
            Edit::CloseGap { item } => self.trim(item, Trim::Gap, origin, compiled),
            Edit::Delete { item } => self.delete(item, None, origin, compiled),
            Edit::DeleteWithGap { item } => {
                self.delete(item, shift_to_close(item, schedule), origin, compiled)
            }
            _ => Applied::selecting(self.change_in_place(edit, origin, compiled, library)),
        };
        self.keep_origin(origin);
        applied
    }

    /// Makes an edit that moves and removes no item, and returns the item to select after it.
    fn change_in_place(
        &mut self,
        edit: Edit,
        origin: f64,
        compiled: &Compiled,
        library: &Library,
    ) -> Option<usize> {
        let schedule = &compiled.schedule;
        match edit {
            Edit::Request { request, time } => {
                self.extend_to(origin + time);
                let mut writer = ItemWriter::new(&mut self.history, origin);
                let item = writer.add_request(request, time, schedule);
                self.make_room_for(item, origin, compiled);
                Some(item)
            }
            Edit::Tags { tags, time } => {
                self.extend_to(origin + time);
                Some(ItemWriter::new(&mut self.history, origin).set_tags(&tags, time))
            }
            Edit::Parameter { name, value, time } => {
                self.extend_to(origin + time);
                Some(ItemWriter::new(&mut self.history, origin).set_parameter(&name, value, time))
            }
            Edit::Value { item, value } => {
                set_value(&mut self.history.children[item], value);
                Some(item)
            }
            Edit::Add { clips, lane, time } => {
                let items = items_of_clips(&clips, library);
                self.add_items(items, schedule.lanes.get(lane)?, origin + time)
            }
            Edit::AddWalk { steps, lane, time } => {
                let items = steps.iter().map(|step| item_of_step(step, library));
                self.add_items(items.collect(), schedule.lanes.get(lane)?, origin + time)
            }
            Edit::Assign { item, clip } => {
                let mut redefinition = Redefinition::of(item, schedule)?;
                let bar = schedule.bar_of(item)?;
                redefinition.is_for_all_requests = !bar.plays;
                let name = library.name(&clip);
                if bar.plays && bar.is_named_after_clip() && bar.label != name {
                    redefinition.new_name = Some(name.into());
                }
                fragment::set_clip(&mut redefinition.fragment, library, &clip);
                redefinition.write(self);
                Some(item)
            }
            Edit::Weight { item, weight } => {
                let excerpt = schedule.bar_of(item)?.excerpt?;
                self.set_excerpt(item, Excerpt { weight, ..excerpt }, schedule);
                Some(item)
            }
            Edit::Trump { item, on } => {
                self.history.children[item].set("Trump", u8::from(on));
                Some(item)
            }
            Edit::Loop { item, on } => {
                let mut redefinition = Redefinition::of(item, schedule)?;
                match schedule.bar_of(item)?.excerpt {
                    Some(mut excerpt) => {
                        excerpt.loops = on;
                        fragment::set_excerpt(&mut redefinition.fragment, excerpt);
                    }
                    None => fragment::set_looping(&mut redefinition.fragment, on),
                }
                redefinition.write(self);
                Some(item)
            }
            Edit::Blend { item, seconds } => {
                let mut redefinition = Redefinition::of(item, schedule)?;
                fragment::set_fade(&mut redefinition.fragment, rounded(seconds));
                redefinition.write(self);
                Some(item)
            }
            Edit::End { time } => {
                self.end_at(origin + Limits::of_sequence_end(schedule).nearest(time));
                None
            }
            Edit::Mask { lane, mask } => {
                lanes::set_mask(&mut self.files, lane, &mask);
                None
            }
            Edit::AddLane { mask } => {
                lanes::add(&mut self.files, &mask);
                None
            }
            Edit::Move { .. }
            | Edit::TrimStart { .. }
            | Edit::TrimEnd { .. }
            | Edit::Speed { .. }
            | Edit::CloseGap { .. }
            | Edit::Delete { .. }
            | Edit::DeleteWithGap { .. } => None,
        }
    }

    /// Gives each item a FragmentID and a request, the first of them at the stored time `start`.
    /// Returns the first new item.
    fn add_items(&mut self, mut items: Vec<NewItem>, lane: &Lane, start: f64) -> Option<usize> {
        // Only layer 0 starts at full weight by itself. Any other would fade in from the rest pose.
        let opens_character = lane.is_lowest && !lane.is_base && lane.bars.is_empty();
        if opens_character && let Some(first) = items.first_mut() {
            fragment::set_fade(&mut first.fragment, 0.0);
        }
        let first_item = self.history.children.len();
        let mut fresh_ids = FreshIds::new(&self.files);
        let mut declarations = Vec::new();
        let mut time = start;
        for item in items {
            let id = fresh_ids.claim(&item.name);
            let mut def = Element::new(&id).with("scopes", &lane.name);
            if lane.is_lowest {
                // The clip then holds its last frame, where the engine would drop to the rest pose.
                def.set("flags", "Persistent");
            }
            let listing = Element::new(&id).holding([item.fragment.with("Tags", &lane.tags)]);
            declarations.push(Declaration { def, listing });

            let mut request = Element::new("Item")
                .with("Time", rounded(time))
                .with("ScopeMask", &lane.name)
                .with("FragmentID", id)
                .with("OptionIdx", 0);
            if item.is_trump {
                request.set("Trump", 1);
            }
            self.history.children.push(request);
            time += item.duration;
        }
        fragment_ids::add(&mut self.files, declarations, lane);
        self.extend_to(time);
        if self.has_item(first_item) {
            Some(first_item)
        } else {
            None
        }
    }

    /// Lengthens the sequence until a new request has played through, which a loop would not do.
    fn make_room_for(&mut self, item: usize, origin: f64, compiled: &Compiled) {
        self.keep_origin(origin);
        if let Ok(schedule) = self.replay(&compiled.clip_finder)
            && let Some(bar) = schedule.bar_of(item)
        {
            self.extend_to(origin + schedule.end_of_new(bar));
        }
    }

    fn move_to_lane(&mut self, item: usize, lane: usize, schedule: &Schedule) {
        if schedule.bar_of(item).is_some_and(|bar| bar.scope != lane)
            && let Some(new_lane) = schedule.lanes.get(lane)
            && let Some(mut redefinition) = Redefinition::of(item, schedule)
        {
            redefinition.new_lane = Some(new_lane);
            redefinition.write(self);
        }
    }

    fn trim(&mut self, item: usize, trim: Trim, origin: f64, compiled: &Compiled) -> Applied {
        let mut retiming = Retiming::new(&compiled.schedule, origin);
        if let Some(bar) = compiled.schedule.bar_of(item) {
            self.plan_trim(bar, trim, &mut retiming);
        }
        let removed = retiming.write(self);
        self.shorten_to_items(origin, compiled, None);
        Applied::to(item, removed)
    }

    /// Removes an item. What comes after it takes the `shift`, if there is one.
    fn delete(
        &mut self,
        item: usize,
        shift: Option<Shift>,
        origin: f64,
        compiled: &Compiled,
    ) -> Applied {
        let came_last = self.items().last().is_some_and(|last| last.index == item);
        let mut retiming = Retiming::new(&compiled.schedule, origin);
        retiming.remove(item);
        if let Some(bar) = compiled.schedule.bar_of(item)
            && let Some(shift) = shift
        {
            retiming.shift_after(bar, shift);
        }
        let removed = retiming.write(self);
        self.shorten_to_items(origin, compiled, Some(Deleted { item, came_last }));
        Applied {
            selected: None,
            removed,
        }
    }
}

impl Applied {
    /// The outcome of an edit of the item that was at position `item`, which is still there.
    fn to(item: usize, removed: Vec<usize>) -> Self {
        let removed_before = removed.partition_point(|position| *position < item);
        Self {
            selected: Some(item - removed_before),
            removed,
        }
    }

    fn selecting(selected: Option<usize>) -> Self {
        Self {
            selected,
            removed: Vec::new(),
        }
    }
}

fn items_of_clips(clips: &[Arc<ClipEntry>], library: &Library) -> Vec<NewItem> {
    let are_siblings = are_siblings(clips, library);
    let mut items = Vec::new();
    for (index, clip) in clips.iter().enumerate() {
        let fade = if are_siblings && index > 0 {
            SIBLING_FADE
        } else {
            DEFAULT_FADE
        };
        items.push(NewItem {
            name: library.name(clip).into(),
            fragment: fragment::of_clip(library, clip, fade),
            duration: shown_duration(clip),
            is_trump: false,
        });
    }
    items
}

/// The timeline shows only an item's name, so that is where a step is marked.
fn item_of_step(step: &TimedStep, library: &Library) -> NewItem {
    let mut name = step.label.clone();
    if step.is_mirrored {
        name += "_mirrored";
    }
    if !step.is_listed {
        name += "_not_in_graph";
    }
    NewItem {
        name,
        fragment: fragment::of_step(library, step),
        duration: step.duration.into(),
        is_trump: true,
    }
}

/// Whether the clips are the start, loop and stop of one movement, in that order.
fn are_siblings(clips: &[Arc<ClipEntry>], library: &Library) -> bool {
    let Some(first) = clips.first() else {
        return false;
    };
    let chain = siblings(library, first);
    let chain_ids = chain.iter().map(|clip| clip.id);
    chain_ids.eq(clips.iter().map(|clip| clip.id))
}

/// The seconds that a clip gets on the timeline when it is added.
fn shown_duration(clip: &ClipEntry) -> f64 {
    match &clip.timing {
        Ok(timing) if timing.loops => f64::from(timing.duration) * SHOWN_LOOPS,
        Ok(timing) => f64::from(timing.duration),
        Err(_) => 0.0,
    }
}

/// The shift that takes out the time from the item's start to that of the next on its lane, or
/// else to its own end.
fn shift_to_close(item: usize, schedule: &Schedule) -> Option<Shift> {
    let bar = schedule.bar_of(item)?;
    let from = match schedule.next_on_lane(bar) {
        Some(next) => next.start,
        None => bar.moves_until(),
    };
    Some(Shift {
        from,
        seconds: bar.start - from,
    })
}

fn last_clip_duration(item: usize, schedule: &Schedule) -> f64 {
    match schedule.bar_of(item).and_then(|bar| bar.last_clip) {
        Some(clip) => clip.duration,
        None => 0.0,
    }
}
