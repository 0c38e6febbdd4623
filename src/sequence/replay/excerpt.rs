//! The part of one clip that an item plays, and how.

use super::plan::Cue;
use crate::formats::xml::Element;

/// How an item plays its one clip.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Excerpt {
    /// The length of the whole clip, in its own seconds.
    pub duration: f64,
    /// The clip seconds that are skipped at its start.
    pub offset: f64,
    pub speed: f64,
    /// Its strength over the lanes below. It does not count on a lane that moves the whole body.
    pub weight: f64,
    pub loops: bool,
    /// The seconds of the timeline after which it stops, if it does not run its course.
    pub cut_after: Option<f64>,
}

impl Excerpt {
    /// The excerpt that `cues` play, if they are all of `fragment`: one open clip, from the start.
    pub(super) fn of(fragment: &Element, cues: &[Cue]) -> Option<Self> {
        let cue = match cues {
            [only] => only,
            [moving, _held] if moving.cut_after.is_some() => moving,
            _ => return None,
        };
        let [layer] = fragment.children.as_slice() else {
            return None;
        };
        let stored_clips = layer.children.iter().filter(|child| child.is("Animation"));
        if stored_clips.count() != cues.len() || cue.blend.exit_time > 0.0 || cue.clip.is_none() {
            return None;
        }
        Some(Self {
            duration: cue.duration(),
            offset: cue.offset(),
            speed: cue.speed(),
            weight: cue.animation.as_ref()?.weight,
            loops: cue.loops(),
            cut_after: cue.cut_after,
        })
    }

    /// Whether time passes in it, which it does not in a single pose or at a speed of 0.
    pub fn moves(&self) -> bool {
        self.speed > 0.0 && self.duration > 0.0
    }

    /// The seconds of the timeline until the clip runs out, which a loop never does.
    pub fn longest(&self) -> f64 {
        if self.loops || self.speed <= 0.0 {
            f64::INFINITY
        } else {
            (self.duration - self.offset) / self.speed
        }
    }

    /// The time within the clip, `seconds` of the timeline after the item starts, or before it.
    pub fn clip_time(&self, seconds: f64) -> f64 {
        let advanced = self.offset + seconds * self.speed;
        if self.loops && self.duration > 0.0 {
            advanced.rem_euclid(self.duration)
        } else {
            advanced.clamp(0.0, self.duration)
        }
    }

    /// How many times the clip goes round in `seconds` of the timeline.
    pub fn rounds_in(&self, seconds: f64) -> f64 {
        seconds * self.speed / self.duration
    }
}
