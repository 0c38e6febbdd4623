//! One playing of a clip, and how its time runs.

use std::sync::Arc;

use crate::anim::blend_space::Steering;
use crate::formats::mannequin::database::{Animation, Flags};

/// One playing of a clip on a layer.
#[derive(Debug, Clone)]
pub struct Play {
    pub start: f64,
    /// The seconds over which it fades in.
    pub fade: f64,
    pub scope: usize,
    pub animation: Arc<Animation>,
    /// The clip's position in `ClipFinder::entries`.
    pub clip: usize,
    /// The length of the clip, in its own seconds. For a blend space it is one round at the values
    /// that it was installed with, and clip time is its phase scaled to that.
    pub duration: f64,
    /// The course that it takes, if it is a blend space.
    pub steering: Option<Steering>,
    pub flags: Flags,
    /// The clip time at which it starts.
    pub(super) offset: f64,
    /// The seconds until it has played out, which are none for a loop.
    pub(super) span: f64,
    pub(super) speed: f64,
    /// Whether the layer was empty when it started, so that there is nothing to fade from.
    pub(super) opens_layer: bool,
    /// With time warping, this is the phase that it takes over from the clip before.
    pub(super) warps_from: Option<Phase>,
}

/// How far a clip is through one round.
#[derive(Debug, Clone, Copy, Default)]
pub struct Phase {
    /// This runs from 0 to 1.
    pub fraction: f64,
    /// The rounds per second.
    pub rate: f64,
}

/// Where a play has got to in its clip.
#[derive(Debug, Clone, Copy)]
pub struct ClipPosition {
    /// How many times it has looped.
    pub rounds: u32,
    /// The seconds from the start of the clip.
    pub time: f64,
}

impl Play {
    /// The clip seconds that it has advanced by its own clock, counted through every round.
    pub(super) fn advance(&self, time: f64) -> f64 {
        self.advance_steered(time, f64::INFINITY)
    }

    /// Like `advance`, but a blend space keeps the values that it has at `steered_until`.
    pub(super) fn advance_steered(&self, time: f64, steered_until: f64) -> f64 {
        if let Some(steering) = &self.steering {
            let segments = steering.weighting_at(time).segments_per_round() as f64;
            return steering.phase_at(time, steered_until) / segments * self.duration;
        }
        let elapsed = (time - self.start).max(0.0);
        let Some(old) = self.warps_from else {
            return self.offset + self.speed * elapsed;
        };
        // The rate moves evenly from the old clip's to its own as it fades in. That comes to the
        // same as running for `at_old_rate` seconds at the old rate, and for the rest at its own.
        let fading = elapsed.min(self.fade);
        let at_old_rate = if self.fade > 0.0 {
            fading - fading * fading / (2.0 * self.fade)
        } else {
            0.0
        };
        let at_own_rate = elapsed - at_old_rate;
        (old.fraction + self.phase_rate() * at_own_rate + old.rate * at_old_rate) * self.duration
    }

    /// Splits the clip seconds `advanced` into whole rounds and a time within the clip.
    pub fn wrap(&self, advanced: f64) -> ClipPosition {
        if self.flags.has(Flags::LOOP) && self.duration > 0.0 {
            ClipPosition {
                rounds: (advanced / self.duration) as u32,
                time: advanced % self.duration,
            }
        } else {
            ClipPosition {
                rounds: 0,
                time: advanced.min(self.duration),
            }
        }
    }

    /// Its phase at `time`. A clip of no length has none, and one that has ended stands still.
    pub(super) fn phase(&self, time: f64) -> Option<Phase> {
        if self.duration <= 0.0 {
            return None;
        }
        let clip_time = self.wrap(self.advance(time)).time;
        let fraction = clip_time / self.duration;
        let rate = match &self.steering {
            _ if fraction >= 1.0 => 0.0,
            Some(steering) => steering.rate_at(time),
            None => self.phase_rate(),
        };
        Some(Phase { fraction, rate })
    }

    fn phase_rate(&self) -> f64 {
        if self.duration > 0.0 {
            self.speed / self.duration
        } else {
            0.0
        }
    }
}
