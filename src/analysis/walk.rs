//! Times a walk through a motion graph: when each state's clip starts, and from where in it.
//!
//! The result is a likeness. What an edge's numbers mean is inferred, and the game adds foot
//! planting, aiming and overlays.

use std::sync::Arc;

use crate::anim::graph::{ClipUse, Edge, FrameUse, Leave, Moment};
use crate::anim::{BoundClip, Pose, PoseOptions, Timing};
use crate::catalog::ClipEntry;
use crate::library::{Library, OpenGraph, UseId};
use crate::problem::Problem;

/// A step that follows no edge blends for this many frames, as most edges do.
const USUAL_BLEND_FRAMES: u32 = 8;
/// A state that holds one pose is given this long.
const HELD_SECONDS: f32 = 1.0;
/// An event this soon after the clip's entry is the one that it was entered at.
const SAME_MOMENT: f32 = 1e-4;
/// Of an event that a clip fires again and again, so many times are compared.
const MOST_ENTRIES_TRIED: usize = 16;

/// Some states of one graph in turn, each with the one of its clips that is to play.
#[derive(Debug, Clone)]
pub struct Walk {
    pub graph: Arc<OpenGraph>,
    pub steps: Vec<UseId>,
}

/// One state of a walk, as it plays. All times are in seconds.
#[derive(Debug, Clone)]
pub struct TimedStep {
    pub label: String,
    pub entry: Arc<ClipEntry>,
    pub is_mirrored: bool,
    /// The factor on the clip's speed, which is zero for a held pose.
    pub speed: f32,
    /// The time in the clip at which it starts.
    pub offset: f32,
    pub fade: f32,
    /// How long it is until the next step starts.
    pub duration: f32,
    /// Whether it is the first step, or an edge leads to it from the step before.
    pub is_listed: bool,
}

/// A step with its clip ready to be posed.
struct Step {
    state: usize,
    used: ClipUse,
    entry: Arc<ClipEntry>,
    bound: Arc<BoundClip>,
}

/// How one step is left for the next.
struct Transition {
    /// The time in the clip that is left, counted through every round of a loop.
    exit: f32,
    /// The time in the next clip.
    entry: f32,
    blend_frames: u32,
    is_listed: bool,
}

impl Walk {
    /// Tells whether the step at `position` is the first, or follows the one before by an edge.
    pub fn is_listed(&self, position: usize) -> bool {
        let Some(before) = position.checked_sub(1) else {
            return true;
        };
        let from = self.steps[before].state.state;
        let to = self.steps[position].state.state;
        self.graph.graph.edges_between(from, to).next().is_some()
    }

    /// Times the steps. It fails if one of their clips is not open, or cannot be read.
    pub fn timed(&self, library: &Library) -> Result<Vec<TimedStep>, Problem> {
        let steps = self.steps.iter().map(|id| self.resolve(*id, library));
        let steps = steps.collect::<Result<Vec<Step>, Problem>>()?;
        let mut timed = Vec::new();
        let mut arrival = Transition {
            exit: 0.0,
            entry: 0.0,
            blend_frames: USUAL_BLEND_FRAMES,
            is_listed: true,
        };
        for (position, step) in steps.iter().enumerate() {
            let departure = self.transition(step, arrival.entry, steps.get(position + 1));
            let mut timed_step = TimedStep {
                label: self.graph.labels[step.state].clone(),
                entry: step.entry.clone(),
                is_mirrored: step.used.is_mirrored,
                speed: step.used.speed,
                offset: arrival.entry,
                fade: step.timing().time_of(arrival.blend_frames as f32),
                duration: (departure.exit - arrival.entry) / step.used.speed,
                is_listed: arrival.is_listed,
            };
            if let Some(time) = step.held_time() {
                timed_step.speed = 0.0;
                timed_step.offset = time;
                timed_step.duration = HELD_SECONDS;
            }
            timed.push(timed_step);
            arrival = departure;
        }
        Ok(timed)
    }

    fn resolve(&self, id: UseId, library: &Library) -> Result<Step, Problem> {
        let state = id.state.state;
        let used = self.graph.graph.clips_of(state)[id.clip];
        let Some(entry) = library.catalog().entry_with_key(used.key) else {
            let message = format!(
                "the state {} plays {}, which no open archive holds. Drop that clip's archive",
                self.graph.labels[state],
                self.graph.clip_name(library.names(), &used)
            );
            return Err(Problem::error(&self.graph.source, message));
        };
        Ok(Step {
            state,
            used,
            entry: entry.clone(),
            bound: library.resolve(entry)?.bound,
        })
    }

    /// Takes the first edge to `next` that applies to a `step` which was entered at `entered`.
    fn transition(&self, step: &Step, entered: f32, next: Option<&Step>) -> Transition {
        let mut transition = Transition {
            exit: step.end_after(entered),
            entry: 0.0,
            blend_frames: USUAL_BLEND_FRAMES,
            is_listed: false,
        };
        let Some(next) = next else {
            return transition;
        };
        for edge in self.graph.graph.edges_between(step.state, next.state) {
            transition.is_listed = true;
            transition.blend_frames = edge.blend_frames;
            // Of a pair of edges for the two feet, the clip fires the event of only one.
            if let Some(exit) = step.exit_by(edge, entered) {
                transition.exit = exit;
                transition.entry = next.entry_by(edge, &step.pose_at(exit));
                break;
            }
        }
        transition
    }
}

impl Step {
    fn timing(&self) -> Timing {
        self.bound.clip.timing
    }

    /// Returns the time of the one pose that the step shows, if it shows only one.
    fn held_time(&self) -> Option<f32> {
        let timing = self.timing();
        match self.used.frames {
            FrameUse::Held(frame) => Some(timing.time_of(frame as f32).min(timing.duration)),
            _ if timing.is_pose() => Some(0.0),
            _ => None,
        }
    }

    /// Returns when the clip has played out. A loop plays at least one whole round.
    fn end_after(&self, entered: f32) -> f32 {
        let timing = self.timing();
        if timing.loops && entered > SAME_MOMENT {
            2.0 * timing.duration
        } else {
            timing.duration
        }
    }

    /// Lists the times in the clip that `moment` stands for, in rising order.
    fn times_of(&self, moment: &Moment) -> Vec<f32> {
        let timing = self.timing();
        let hash = match moment {
            Moment::Frame(frame) => {
                return vec![timing.time_of(*frame as f32).min(timing.duration)];
            }
            Moment::Event(event) => event.hash_in(&self.used),
        };
        let events = self.bound.clip.events.iter();
        let spans = events
            .filter(|event| event.hash == hash)
            .flat_map(|event| &event.spans);
        let mut times: Vec<f32> = spans.map(|span| span.start()).collect();
        times.sort_by(f32::total_cmp);
        times
    }

    /// Returns when `edge` leaves the clip, unless its moment never comes.
    fn exit_by(&self, edge: &Edge, entered: f32) -> Option<f32> {
        let Leave::At(moment) = &edge.leave else {
            return Some(self.end_after(entered));
        };
        let times = self.times_of(moment);
        match times.iter().find(|time| **time > entered + SAME_MOMENT) {
            Some(time) => Some(*time),
            None if self.timing().loops => Some(times.first()? + self.timing().duration),
            None => None,
        }
    }

    /// Returns where `edge` enters the clip. A loop of two strides has each foot's event twice, and
    /// then it is the one whose pose is nearer to the pose that is `left`.
    fn entry_by(&self, edge: &Edge, left: &Pose) -> f32 {
        let mut nearest = 0.0;
        let mut least_gap = f32::INFINITY;
        for time in self
            .times_of(&edge.enter)
            .into_iter()
            .take(MOST_ENTRIES_TRIED)
        {
            let pose = self.pose_at(time);
            let pairs = pose.bones.iter().zip(&left.bones);
            let gaps = pairs.map(|(own, other)| own.translation.distance(other.translation));
            let gap: f32 = gaps.sum();
            if gap < least_gap {
                nearest = time;
                least_gap = gap;
            }
        }
        nearest
    }

    fn pose_at(&self, time: f32) -> Pose {
        let duration = self.timing().duration;
        let time_in_round = if time > duration {
            time - duration
        } else {
            time
        };
        let options = PoseOptions {
            mirror: self.used.is_mirrored,
            ..PoseOptions::default()
        };
        Pose::of(
            &*self.bound,
            self.held_time().unwrap_or(time_in_round),
            &options,
        )
    }
}
