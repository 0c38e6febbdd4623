//! Bars, which are what the timeline shows of each request.

use std::sync::Arc;

use super::excerpt::Excerpt;
use super::instant::INSTANT;
use super::plan::{Cue, start_times};
use crate::formats::mannequin::database::Layers;
use crate::formats::xml::Element;

/// A loop has no end, so the timeline makes room for this many rounds of it.
pub const SHOWN_LOOPS: f64 = 2.0;

/// An item is not trimmed to less than this many seconds.
pub const SHORTEST_ITEM: f64 = 0.02;

/// The time for which a request holds one scope. A request that never starts has a bar of no
/// length.
#[derive(Debug, Clone, Default)]
pub struct Bar {
    /// The item's position in the file.
    pub item: usize,
    pub scope: usize,
    /// What the user calls it: the name that its FragmentID was made from, or else that itself.
    pub label: String,
    pub(in crate::sequence) fragment_id: String,
    /// When it was asked for. It starts later if it has to wait.
    pub requested: f64,
    pub start: f64,
    pub end: f64,
    /// Why it starts when it does, or why it plays nothing, in the user's words.
    pub reason: String,
    /// How its fragment was chosen, in the engine's words. This is there only if it had a choice.
    pub details: Option<String>,
    /// Whether it has a fragment on this scope, and found all the clips of that.
    pub plays: bool,
    /// The named clips on the scope's first layer.
    pub clips: Vec<BarClip>,
    pub procedurals: Vec<Procedural>,
    /// The last clip on the scope's first layer.
    pub last_clip: Option<LastClip>,
    /// What it plays of its clip, if it is one clip and nothing more.
    pub excerpt: Option<Excerpt>,
    /// When the last clip ends; if it loops, when it starts.
    pub(in crate::sequence) played_out: f64,
    /// Its fragment as it is stored, for edits to start from.
    pub(in crate::sequence) fragment: Option<Arc<Element>>,
}

/// A clip that starts within a bar.
#[derive(Debug, Clone)]
pub struct BarClip {
    pub start: f64,
    /// The seconds over which it fades in.
    pub fade: f64,
    pub name: String,
}

/// The clip with which a bar ends.
#[derive(Debug, Clone, Copy)]
pub struct LastClip {
    /// The seconds that it takes on the timeline; if it loops, for one round.
    pub duration: f64,
    /// Whether it goes round for as long as the bar lasts. A loop that is cut does not.
    pub loops: bool,
}

/// A procedural clip within a bar. It is shown, but does not pose the figure.
#[derive(Debug, Clone)]
pub struct Procedural {
    pub start: f64,
    pub end: f64,
    pub label: String,
}

impl LastClip {
    fn of(cue: &Cue) -> Self {
        let loops = cue.loops() && cue.cut_after.is_none();
        let duration = if cue.speed() <= 0.0 {
            cue.duration()
        } else if loops {
            cue.duration() / cue.speed()
        } else {
            cue.span()
        };
        Self { duration, loops }
    }
}

impl Bar {
    /// When its last clip has played through; twice, if that loops.
    pub fn natural_end(&self) -> f64 {
        let Some(last) = self.last_clip else {
            return self.start;
        };
        if !last.loops {
            return self.played_out;
        }
        let loop_start = match self.clips.last() {
            Some(clip) => clip.start,
            None => self.start,
        };
        loop_start + SHOWN_LOOPS * last.duration
    }

    /// Whether it plays one clip, and goes by that clip's name.
    pub fn is_named_after_clip(&self) -> bool {
        matches!(self.clips.as_slice(), [clip] if clip.name == self.label)
    }

    /// Whether it ends in a loop that plays until something else takes the lane.
    pub fn is_endless(&self) -> bool {
        self.last_clip.is_some_and(|clip| clip.loops)
    }

    /// When it stops moving. A loop plays for as long as the bar lasts, and any other clip holds
    /// its last frame once it has played through.
    pub fn moves_until(&self) -> f64 {
        if self.is_endless() {
            self.end
        } else {
            self.natural_end().min(self.end)
        }
    }

    /// Adds the procedural clips of a fragment that starts at `start`. The bar lasts as long as the
    /// first layer of them, unless it gets clips too.
    pub(super) fn add_procedurals(&mut self, fragment: &Layers, start: f64) {
        if let Some(first_layer) = fragment.procedural.first() {
            let length: f64 = first_layer.iter().map(|slot| slot.delay).sum();
            self.played_out = start + length;
        }
        for slots in &fragment.procedural {
            let mut time = start;
            for (index, slot) in slots.iter().enumerate() {
                time += slot.delay;
                let end = match slots.get(index + 1) {
                    Some(next) => time + next.delay,
                    None => f64::INFINITY,
                };
                if !slot.kind.is_empty() {
                    self.procedurals.push(Procedural {
                        start: time,
                        end,
                        label: slot.kind.clone(),
                    });
                }
            }
        }
    }

    /// Adds the cues of the scope's first layer, which decide when the bar has played out.
    pub(super) fn add_clips(&mut self, cues: &[Cue]) {
        for (cue, delay) in cues.iter().zip(start_times(cues)) {
            let start = self.start + delay;
            if let Some(name) = cue.name() {
                self.clips.push(BarClip {
                    start,
                    fade: cue.fade(),
                    name: name.into(),
                });
            }
            self.played_out = start + cue.span();
            self.last_clip = Some(LastClip::of(cue));
            // Only the frame that it is held on comes after a cut.
            if cue.cut_after.is_some() {
                break;
            }
        }
        if let Some(fragment) = &self.fragment {
            self.excerpt = Excerpt::of(fragment, cues);
        }
    }

    /// Ends the bar by `latest_end`, and drops what would have come after its end.
    pub(super) fn trim(&mut self, latest_end: f64) {
        self.end = self.end.min(latest_end);
        self.clips.retain(|clip| clip.start < self.end - INSTANT);
        for procedural in &mut self.procedurals {
            procedural.end = procedural.end.min(self.end);
        }
        self.procedurals
            .retain(|procedural| procedural.start < procedural.end);
    }
}
