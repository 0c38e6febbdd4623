//! The edits that a sequence takes.

use std::sync::Arc;

use crate::analysis::TimedStep;
use crate::catalog::ClipEntry;
use crate::formats::mannequin::history::ParameterValue;
use crate::sequence::outline::FragmentRequest;
use crate::sequence::replay::schedule::Schedule;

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
    /// Makes the item play this clip. If it played nothing, so do all requests for its FragmentID.
    Assign { item: usize, clip: Arc<ClipEntry> },
    /// Moves the item in time, and to another lane if one is given.
    Move {
        item: usize,
        time: f64,
        lane: Option<usize>,
    },
    /// Moves the item's start, and skips as much more or less of its clip.
    TrimStart { item: usize, time: f64 },
    /// Moves the item's end. If an item follows on from it, what comes after moves along.
    TrimEnd { item: usize, time: f64 },
    /// Sets how fast the item plays the same part of its clip, which moves its end.
    Speed { item: usize, speed: f64 },
    /// Sets the item's strength over the lanes below it.
    Weight { item: usize, weight: f64 },
    /// Removes the item, and leaves the others at their times.
    Delete { item: usize },
    /// Removes the item, and brings what comes after it forward to where it started.
    DeleteWithGap { item: usize },
    /// Brings the item and what comes after it forward, to the end of the one before.
    CloseGap { item: usize },
    /// Sets whether the item starts on time, without waiting for what plays.
    Trump { item: usize, on: bool },
    /// Sets whether the item's last clip loops.
    Loop { item: usize, on: bool },
    /// Sets how long the item takes to fade in.
    Blend { item: usize, seconds: f64 },
    /// Sets when the sequence ends, as far as its items allow.
    End { time: f64 },
    /// Sets the rig mask that a lane plays through. An empty name is the whole body.
    Mask { lane: usize, mask: String },
    /// Adds a lane that plays through this mask.
    AddLane { mask: String },
}

impl Edit {
    /// The item that it changes, if it changes one that is there already.
    pub fn item_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::Assign { item, .. }
            | Self::Move { item, .. }
            | Self::TrimStart { item, .. }
            | Self::TrimEnd { item, .. }
            | Self::Speed { item, .. }
            | Self::Weight { item, .. }
            | Self::Delete { item }
            | Self::DeleteWithGap { item }
            | Self::CloseGap { item }
            | Self::Trump { item, .. }
            | Self::Loop { item, .. }
            | Self::Value { item, .. }
            | Self::Blend { item, .. } => Some(item),
            Self::Add { .. }
            | Self::AddWalk { .. }
            | Self::Request { .. }
            | Self::Tags { .. }
            | Self::Parameter { .. }
            | Self::End { .. }
            | Self::Mask { .. }
            | Self::AddLane { .. } => None,
        }
    }

    /// Whether it changes something that Mannequin keeps in the setup, and not in the sequence.
    /// On a project's setup, the end of an item is trimmed in the sequence alone.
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
            | Self::End { .. }
            | Self::TrimEnd { .. }
            | Self::Delete { .. }
            | Self::DeleteWithGap { .. }
            | Self::CloseGap { .. }
            | Self::Trump { .. } => false,
            Self::Add { .. }
            | Self::AddWalk { .. }
            | Self::Assign { .. }
            | Self::TrimStart { .. }
            | Self::Speed { .. }
            | Self::Weight { .. }
            | Self::Loop { .. }
            | Self::Blend { .. }
            | Self::Mask { .. }
            | Self::AddLane { .. } => true,
        }
    }
}
