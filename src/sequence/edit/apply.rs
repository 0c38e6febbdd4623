//! The edits that a sequence takes, and how each one changes its items.

use std::sync::Arc;

use super::fragment_ids::{self, Declaration};
use super::fresh_ids::FreshIds;
use super::items::{ItemWriter, rounded, set_value};
use super::redefine::Redefinition;
use super::siblings::siblings;
use super::{fragment, lanes};
use crate::analysis::TimedStep;
use crate::catalog::ClipEntry;
use crate::formats::mannequin::database::DEFAULT_FADE;
use crate::formats::mannequin::history::{History, ParameterValue};
use crate::formats::xml::Element;
use crate::library::Library;
use crate::sequence::document::{Compiled, Sequence};
use crate::sequence::outline::FragmentRequest;
use crate::sequence::replay::bar::SHOWN_LOOPS;
use crate::sequence::replay::schedule::{Lane, Schedule};

/// Start, loop and stop clips are made to meet, and need hardly any fade.
const SIBLING_FADE: f64 = 0.05;

/// A change to a sequence. Items are positions in the file, lanes are scopes, and times count from
/// the origin.
#[derive(Debug, Clone)]
pub enum Edit {
    /// Adds the clips one after another.
    Add {
        clips: Vec<Arc<ClipEntry>>,
        lane: usize,
        time: f64,
    },
    /// Adds the steps of a walk through a motion graph, each to start on time.
    AddWalk {
        steps: Vec<TimedStep>,
        lane: usize,
        time: f64,
    },
    /// Adds a request for a fragment of the setup, and sets the tags that select it.
    Request { request: FragmentRequest, time: f64 },
    /// Sets the global tags from that time on.
    Tags { tags: Vec<String>, time: f64 },
    /// Sets a parameter from that time on.
    Parameter {
        name: String,
        value: ParameterValue,
        time: f64,
    },
    /// Gives a parameter's item another value.
    Value { item: usize, value: ParameterValue },
    /// Makes the item's FragmentID play this clip.
    Assign { item: usize, clip: Arc<ClipEntry> },
    /// Moves the item in time, and to another lane if one is given.
    Move {
        item: usize,
        time: f64,
        lane: Option<usize>,
    },
    /// Removes the item. This is the one edit that changes the positions of other items.
    Delete { item: usize },
    /// Sets whether the item starts on time, without waiting for what plays.
    Trump { item: usize, on: bool },
    /// Sets whether the item's last clip loops.
    Loop { item: usize, on: bool },
    /// Sets how long the item takes to fade in.
    Blend { item: usize, seconds: f64 },
    /// Sets the rig mask that a lane plays through. An empty name is the whole body.
    Mask { lane: usize, mask: String },
    /// Adds a lane that plays through this mask.
    AddLane { mask: String },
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

impl Edit {
    /// The item that it changes, if it changes one that is there already.
    fn item(&self) -> Option<usize> {
        match self {
            Self::Assign { item, .. }
            | Self::Move { item, .. }
            | Self::Delete { item }
            | Self::Trump { item, .. }
            | Self::Loop { item, .. }
            | Self::Value { item, .. }
            | Self::Blend { item, .. } => Some(*item),
            Self::Add { .. }
            | Self::AddWalk { .. }
            | Self::Request { .. }
            | Self::Tags { .. }
            | Self::Parameter { .. }
            | Self::Mask { .. }
            | Self::AddLane { .. } => None,
        }
    }

    /// Whether it changes something that Mannequin keeps in the setup, and not in the sequence.
    pub fn changes_setup(&self, schedule: &Schedule) -> bool {
        match self {
            Self::Move { item, lane, .. } => match (schedule.bar_of(*item), lane) {
                (Some(bar), Some(lane)) => bar.scope != *lane,
                _ => false,
            },
            Self::Request { .. }
            | Self::Tags { .. }
            | Self::Parameter { .. }
            | Self::Value { .. }
            | Self::Delete { .. }
            | Self::Trump { .. } => false,
            Self::Add { .. }
            | Self::AddWalk { .. }
            | Self::Assign { .. }
            | Self::Loop { .. }
            | Self::Blend { .. }
            | Self::Mask { .. }
            | Self::AddLane { .. } => true,
        }
    }
}

impl Sequence {
    /// Makes an edit, and returns the item to select after it. `compiled` is the sequence as it was
    /// before the edit.
    pub fn apply(&mut self, edit: Edit, compiled: &Compiled, library: &Library) -> Option<usize> {
        // A drag can outlast its item, which an undo may remove meanwhile.
        if edit.item().is_some_and(|item| !self.has_item(item)) {
            return None;
        }
        let schedule = &compiled.schedule;
        let origin = History::read(&self.history).origin;
        if edit.changes_setup(schedule) {
            self.shares_setup = false;
        }
        let selected = match edit {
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
                redefinition.is_for_all_requests = true;
                fragment::set_clip(&mut redefinition.fragment, library, &clip);
                redefinition.write(self);
                Some(item)
            }
            Edit::Move { item, time, lane } => {
                if let Some(lane) = lane {
                    self.move_to_lane(item, lane, schedule);
                }
                self.extend_to(origin + time + last_clip_duration(item, schedule));
                self.history.children[item].set("Time", rounded(origin + time.max(0.0)));
                Some(item)
            }
            Edit::Delete { item } => {
                self.delete(item, origin, compiled);
                None
            }
            Edit::Trump { item, on } => {
                self.history.children[item].set("Trump", u8::from(on));
                Some(item)
            }
            Edit::Loop { item, on } => {
                let mut redefinition = Redefinition::of(item, schedule)?;
                fragment::set_looping(&mut redefinition.fragment, on);
                redefinition.write(self);
                Some(item)
            }
            Edit::Blend { item, seconds } => {
                let mut redefinition = Redefinition::of(item, schedule)?;
                fragment::set_fade(&mut redefinition.fragment, rounded(seconds));
                redefinition.write(self);
                Some(item)
            }
            Edit::Mask { lane, mask } => {
                lanes::set_mask(&mut self.files, lane, &mask);
                None
            }
            Edit::AddLane { mask } => {
                lanes::add(&mut self.files, &mask);
                None
            }
        };
        self.keep_origin(origin);
        selected
    }

    /// Gives each item a FragmentID and a request, the first of them at the stored time `start`.
    /// Returns the first new item.
    fn add_items(&mut self, items: Vec<NewItem>, lane: &Lane, start: f64) -> Option<usize> {
        let first_item = self.history.children.len();
        let mut fresh_ids = FreshIds::new(&self.files);
        let mut declarations = Vec::new();
        let mut time = start;
        for item in items {
            let id = fresh_ids.claim(&item.name);
            let mut def = Element::new(&id).with("scopes", &lane.name);
            if lane.is_base {
                // The clip then holds its last frame, where the engine would drop to the rest pose.
                def.set("flags", "Persistent");
            }
            let listing = Element::new(&id).holding([item.fragment]);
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
        fragment_ids::add(&mut self.files, declarations);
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
            self.extend_to(origin + bar.natural_end());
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

    /// Removes an item. If the sequence was built here and that item was the last to come or to
    /// end, `EndTime` comes back to the end of what remains.
    fn delete(&mut self, item: usize, origin: f64, compiled: &Compiled) {
        let came_last = self.items().last().is_some_and(|last| last.index == item);
        self.history.remove_child(item);
        self.keep_origin(origin);

        // A replay that fails is reported when the edited sequence is compiled.
        if self.was_built_here()
            && let Ok(remaining) = self.replay(&compiled.clip_finder)
        {
            let end = remaining.end_of_items();
            if came_last || end < compiled.schedule.end_of_items() {
                self.shorten_to(origin + end);
            }
        }
    }

    /// Whether Ganiview made the sequence and its setup. Any other has its author's `EndTime`.
    fn was_built_here(&self) -> bool {
        let is_new_or_ours = self.home.path.is_none() || self.home.is_ours;
        is_new_or_ours && self.files.controller().masks_replace_scopes
    }

    fn extend_to(&mut self, stored_time: f64) {
        if stored_time > self.history.number("EndTime", 0.0) {
            self.history.set("EndTime", rounded(stored_time));
        }
    }

    fn shorten_to(&mut self, stored_time: f64) {
        if stored_time < self.history.number("EndTime", 0.0) {
            self.history.set("EndTime", rounded(stored_time));
        }
    }

    /// Replay starts at the earliest item. If that is now later than `origin`, this adds an item
    /// there that does nothing, so that the others stay where they are.
    fn keep_origin(&mut self, origin: f64) {
        if History::read(&self.history).origin > origin {
            let inert = Element::new("Item").with("Time", origin);
            self.history.children.push(inert);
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

fn last_clip_duration(item: usize, schedule: &Schedule) -> f64 {
    match schedule.bar_of(item).and_then(|bar| bar.last_clip) {
        Some(clip) => clip.duration,
        None => 0.0,
    }
}
