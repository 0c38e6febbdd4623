//! What starts and stops on one animation layer, and the weights that gives at any time.

use std::sync::Arc;

use super::instant::INSTANT;
use super::plan::Cue;
use crate::formats::mannequin::database::{Animation, Flags};

/// The engine blends no more on one layer.
const MOST_BLENDED: usize = 8;

/// One playing of a clip.
#[derive(Debug, Clone)]
pub struct Play {
    pub start: f64,
    pub fade: f64,
    pub scope: usize,
    pub animation: Arc<Animation>,
    pub clip: usize,
    pub duration: f64,
    pub flags: Flags,
    offset: f64,
    span: f64,
    speed: f64,
    /// Whether the layer was empty when it started, so that there is nothing to fade from.
    opens: bool,
    /// With time warping: the outgoing clip's phase at the start, and its phase rate.
    warp: Option<(f64, f64)>,
}

/// A moment at which the layer starts fading in or out.
#[derive(Debug, Clone, Copy)]
struct Change {
    start: f64,
    fade: f64,
    rising: bool,
    /// The layer's strength at that moment.
    level: f64,
    /// How many plays have started by then.
    plays: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Layer {
    pub number: u32,
    plays: Vec<Play>,
    changes: Vec<Change>,
}

/// A play at some time.
#[derive(Debug, Clone, Copy)]
pub struct Active<'a> {
    pub play: &'a Play,
    /// Its position among the layer's plays.
    pub index: usize,
    /// Its share of the layer, times the layer's strength.
    pub weight: f64,
}

fn progress(elapsed: f64, fade: f64) -> f64 {
    if elapsed + INSTANT >= fade {
        1.0
    } else {
        elapsed.max(0.0) / fade
    }
}

impl Play {
    pub fn phase_rate(&self) -> f64 {
        if self.duration > 0.0 {
            self.speed / self.duration
        } else {
            0.0
        }
    }

    /// How far it has advanced by its own clock, in clip seconds, without wrapping.
    fn advance(&self, time: f64) -> f64 {
        let elapsed = (time - self.start).max(0.0);
        let Some((phase, old_rate)) = self.warp else {
            return self.offset + self.speed * elapsed;
        };
        // The rate moves evenly from the old clip's to its own as it fades in.
        let fading = elapsed.min(self.fade);
        let lag = if self.fade > 0.0 {
            fading - fading * fading / (2.0 * self.fade)
        } else {
            0.0
        };
        (phase + self.phase_rate() * (elapsed - lag) + old_rate * lag) * self.duration
    }

    /// `advanced` as whole loops and a time within the clip.
    pub fn wrap(&self, advanced: f64) -> (u32, f64) {
        if self.flags.has(Flags::LOOP) && self.duration > 0.0 {
            ((advanced / self.duration) as u32, advanced % self.duration)
        } else {
            (0, advanced.min(self.duration))
        }
    }
}

impl Layer {
    pub fn new(number: u32) -> Self {
        Self {
            number,
            ..Self::default()
        }
    }

    pub fn plays(&self) -> &[Play] {
        &self.plays
    }

    /// When its last clip has played out.
    pub fn end(&self) -> f64 {
        self.plays.last().map_or(0.0, |play| play.start + play.span)
    }

    /// Like `end`, but a loop that starts at `stated_end` or later is given time for one round.
    pub fn end_after(&self, stated_end: f64) -> f64 {
        match self.plays.last() {
            Some(play)
                if play.flags.has(Flags::LOOP)
                    && play.speed > 0.0
                    && play.start + INSTANT >= stated_end =>
            {
                play.start + play.duration / play.speed
            }
            _ => self.end(),
        }
    }

    /// For each play in turn, when the layer moves on from it.
    pub fn play_ends(&self) -> impl Iterator<Item = f64> {
        let next_starts = self
            .changes
            .iter()
            .skip(1)
            .map(|next| next.start)
            .chain([f64::INFINITY]);
        self.changes
            .iter()
            .zip(next_starts)
            .filter(|(change, _)| change.rising)
            .map(|(_, end)| end)
    }

    pub fn change_times(&self) -> impl Iterator<Item = (f64, f64)> {
        self.changes
            .iter()
            .map(|change| (change.start, change.fade))
    }

    /// Forgets what has not started before `time`.
    pub fn discard_from(&mut self, time: f64) {
        self.changes.truncate(
            self.changes
                .partition_point(|change| change.start < time - INSTANT),
        );
        self.plays
            .truncate(self.changes.last().map_or(0, |change| change.plays));
    }

    pub fn stop(&mut self, start: f64, fade: f64) {
        let level = self.level(start);
        if self
            .changes
            .last()
            .is_some_and(|last| last.rising || level > 0.0)
        {
            self.changes.push(Change {
                start,
                fade,
                rising: false,
                level,
                plays: self.plays.len(),
            });
        }
    }

    pub fn cue(&mut self, start: f64, cue: &Cue, scope: usize) {
        let fade = cue.blend.duration.max(0.0);
        let (Some(animation), Some(clip)) = (&cue.animation, cue.clip) else {
            return self.stop(start, fade);
        };
        let (level, flags) = (self.level(start), cue.flags());
        let opens = level <= 0.0;
        let warp = self
            .phase(start)
            .filter(|_| !opens && flags.has(Flags::TIME_WARPING));
        let speed = if flags.has(Flags::MANUAL_UPDATE) {
            0.0
        } else {
            cue.speed()
        };
        self.plays.push(Play {
            start,
            fade,
            scope,
            animation: animation.clone(),
            clip: clip.index,
            duration: cue.duration(),
            flags,
            offset: cue.offset(),
            span: cue.span(),
            speed,
            opens,
            warp,
        });
        self.changes.push(Change {
            start,
            fade,
            rising: true,
            level,
            plays: self.plays.len(),
        });
    }

    fn change_at(&self, time: f64) -> Option<&Change> {
        self.changes.get(
            self.changes
                .partition_point(|change| change.start <= time + INSTANT)
                .checked_sub(1)?,
        )
    }

    /// Layer 0 is either full or empty; the others fade.
    fn level(&self, time: f64) -> f64 {
        self.change_at(time).map_or(0.0, |change| {
            let moved = if self.number == 0 {
                1.0
            } else {
                progress(time - change.start, change.fade)
            };
            if change.rising {
                (change.level + moved).min(1.0)
            } else {
                (change.level - moved).max(0.0)
            }
        })
    }

    /// The phase of the newest clip, and its rate.
    pub fn phase(&self, time: f64) -> Option<(f64, f64)> {
        let play = self
            .plays
            .get(self.change_at(time)?.plays.checked_sub(1)?)
            .filter(|play| play.duration > 0.0)?;
        let phase = play.wrap(play.advance(time)).1 / play.duration;
        Some((phase, if phase < 1.0 { play.phase_rate() } else { 0.0 }))
    }

    /// Clip seconds that play `index` has advanced, without wrapping. A newer clip that warps time takes it along.
    pub fn advance(&self, index: usize, time: f64) -> f64 {
        match self.plays.get(index..) {
            Some([play, next, ..])
                if next.warp.is_some() && time > next.start && next.duration > 0.0 =>
            {
                play.advance(next.start)
                    + (next.advance(time) - next.advance(next.start)) / next.duration
                        * play.duration
            }
            Some([play, ..]) => play.advance(time),
            _ => 0.0,
        }
    }

    pub fn clip_time(&self, active: &Active, time: f64) -> f64 {
        let time = active.play.wrap(self.advance(active.index, time)).1;
        if active.play.flags.has(Flags::SAMPLE_30_HZ) {
            ((time * 30.0).round() / 30.0).min(active.play.duration)
        } else {
            time
        }
    }

    /// The plays with any weight, newest first. The cost does not depend on how much came before.
    pub fn active(&self, time: f64) -> impl Iterator<Item = Active<'_>> + Clone {
        let started = self
            .change_at(time)
            .and_then(|change| self.plays.get(..change.plays))
            .unwrap_or_default();
        let newest_first = started
            .iter()
            .enumerate()
            .rev()
            .take(MOST_BLENDED)
            .enumerate();
        let weighted = newest_first.scan(self.level(time), move |left, (age, (index, play))| {
            let share = if play.opens || age + 1 == MOST_BLENDED {
                1.0
            } else {
                progress(time - play.start, play.fade)
            };
            let active = (*left > 0.0).then_some(Active {
                play,
                index,
                weight: *left * share,
            });
            *left *= 1.0 - share;
            active
        });
        weighted.filter(|active| active.weight > INSTANT)
    }
}
