//! What starts and stops on one animation layer, and the weights that this gives at any time.

use super::blending::MotionParameters;
use super::effort::Effort;
use super::instant::INSTANT;
use super::plan::Cue;
use super::play::{Phase, Play};
use crate::anim::blend_space::{Steering, Weighting};
use crate::formats::mannequin::database::Flags;

/// The engine blends no more clips than this on one layer.
const MOST_BLENDED: usize = 8;
/// A clip with the flag `SAMPLE_30_HZ` is sampled this many times a second.
const COARSE_SAMPLE_RATE: f64 = 30.0;

/// Everything that plays on one of a character's layers, in order of time.
#[derive(Debug, Clone, Default)]
pub struct Layer {
    pub number: u32,
    plays: Vec<Play>,
    fades: Vec<Fade>,
}

/// A moment at which a play starts, or at which the layer starts to fade out.
#[derive(Debug, Clone, Copy)]
struct Fade {
    start: f64,
    duration: f64,
    starts_play: bool,
    /// The layer's strength at that moment.
    strength: f64,
    /// How many plays have started by then, counting its own.
    play_count: usize,
}

/// A play that has some weight at some time.
#[derive(Debug, Clone, Copy)]
pub struct Active<'a> {
    pub play: &'a Play,
    /// Its position among the layer's plays.
    pub index: usize,
    /// Its share of the layer, times the layer's strength.
    pub weight: f64,
}

/// A blend space as it plays at some time.
#[derive(Debug, Clone, Copy)]
pub struct BlendState<'a> {
    pub weighting: &'a Weighting,
    /// It is counted through every round.
    pub phase: f64,
}

/// When a fade happens, in seconds.
#[derive(Debug, Clone, Copy)]
pub struct FadeTime {
    pub start: f64,
    pub duration: f64,
}

impl Layer {
    pub fn new(number: u32) -> Self {
        Self {
            number,
            ..Self::default()
        }
    }

    /// Plays the cue's clip from `start`. A cue that has none fades the layer out.
    ///
    /// If the clip is a blend space, it starts with `weighting`.
    pub(super) fn add_cue(
        &mut self,
        start: f64,
        cue: &Cue,
        scope: usize,
        weighting: Option<Weighting>,
    ) {
        let fade = cue.fade();
        let (Some(animation), Some(clip)) = (&cue.animation, cue.clip) else {
            self.fade_out(start, fade);
            return;
        };
        let flags = cue.flags();
        let strength = self.strength(start);
        let opens_layer = strength <= 0.0;
        let warps_from = if flags.has(Flags::TIME_WARPING) && !opens_layer {
            self.phase(start)
        } else {
            None
        };
        let speed = if flags.has(Flags::MANUAL_UPDATE) {
            0.0
        } else {
            cue.speed()
        };
        let steering = weighting.map(|weighting| {
            let phase = match warps_from {
                Some(old) => old.fraction * weighting.segments_per_round() as f64,
                None => weighting.phase_at(cue.offset()),
            };
            Steering::new(weighting, start, phase, speed.max(0.0))
        });
        self.plays.push(Play {
            start,
            fade,
            scope,
            animation: animation.clone(),
            clip: clip.index,
            duration: cue.duration(),
            steering,
            flags,
            offset: cue.offset(),
            span: cue.span(),
            speed,
            opens_layer,
            warps_from,
        });
        self.fades.push(Fade {
            start,
            duration: fade,
            starts_play: true,
            strength,
            play_count: self.plays.len(),
        });
    }

    /// Fades the layer out from `start`, unless it is silent by then.
    pub(super) fn fade_out(&mut self, start: f64, duration: f64) {
        let Some(last) = self.fades.last() else {
            return;
        };
        let strength = self.strength(start);
        if last.starts_play || strength > 0.0 {
            self.fades.push(Fade {
                start,
                duration,
                starts_play: false,
                strength,
                play_count: self.plays.len(),
            });
        }
    }

    /// Gives `parameters` to the newest play at `time`, unless it is fading out, and to those that
    /// have yet to start.
    pub(super) fn steer(&mut self, time: f64, parameters: &MotionParameters, effort: &Effort) {
        let first = match self.latest_fade(time) {
            Some(fade) => fade.play_count - usize::from(fade.starts_play),
            None => 0,
        };
        effort.add_comparisons(self.plays.len() - first);
        for play in &mut self.plays[first..] {
            if let Some(steering) = &mut play.steering {
                effort.add_weighting(steering.space());
                let values = parameters.values_for(steering.space());
                steering.steer(time, values, play.flags.has(Flags::LOOP));
            }
        }
    }

    /// Forgets what has not started before `time`.
    pub(super) fn discard_from(&mut self, time: f64) {
        let kept = self
            .fades
            .partition_point(|fade| fade.start < time - INSTANT);
        self.fades.truncate(kept);
        match self.fades.last() {
            Some(last) => self.plays.truncate(last.play_count),
            None => self.plays.clear(),
        }
    }

    pub fn plays(&self) -> &[Play] {
        &self.plays
    }

    /// When its last clip has played out; if that loops, when it starts.
    pub fn end(&self) -> f64 {
        match self.plays.last() {
            Some(last) => last.start + last.span,
            None => 0.0,
        }
    }

    /// Like `end`, but a loop that starts at `stated_end` or later is given time for one round.
    pub fn end_after(&self, stated_end: f64) -> f64 {
        if let Some(last) = self.plays.last()
            && last.flags.has(Flags::LOOP)
            && last.speed > 0.0
            && last.start + INSTANT >= stated_end
        {
            return last.start + last.duration / last.speed;
        }
        self.end()
    }

    /// For each play in turn, the time at which the layer moves on from it.
    pub fn play_ends(&self) -> impl Iterator<Item = f64> {
        let starts_of_plays = (0..self.fades.len()).filter(|index| self.fades[*index].starts_play);
        starts_of_plays.map(|index| match self.fades.get(index + 1) {
            Some(next) => next.start,
            None => f64::INFINITY,
        })
    }

    /// Lists when each fade happens, in or out.
    pub fn change_times(&self) -> impl Iterator<Item = FadeTime> {
        self.fades.iter().map(|fade| FadeTime {
            start: fade.start,
            duration: fade.duration,
        })
    }

    /// The phase of the newest clip at `time`.
    pub(super) fn phase(&self, time: f64) -> Option<Phase> {
        self.started_by(time).last()?.phase(time)
    }

    /// The clip seconds that play `index` has advanced, counted through every round. A newer clip
    /// that warps time takes it along.
    pub fn advance(&self, index: usize, time: f64) -> f64 {
        let play = &self.plays[index];
        if let Some(next) = self.plays.get(index + 1)
            && next.warps_from.is_some()
            && next.duration > 0.0
            && time > next.start
        {
            let rounds = (next.advance(time) - next.advance(next.start)) / next.duration;
            return play.advance(next.start) + rounds * play.duration;
        }
        play.advance_steered(time, self.steered_until(index))
    }

    /// A value that comes together with the next play is meant for that one.
    fn steered_until(&self, index: usize) -> f64 {
        match self.plays.get(index + 1) {
            Some(next) => next.start - INSTANT,
            None => f64::INFINITY,
        }
    }

    /// The weights and the phase of play `index`, if it is a blend space.
    pub fn blend_state(&self, index: usize, time: f64) -> Option<BlendState<'_>> {
        let play = &self.plays[index];
        let steered = (time + INSTANT).min(self.steered_until(index));
        let weighting = play.steering.as_ref()?.weighting_at(steered);
        let mut rounds = self.advance(index, time) / play.duration;
        if !play.flags.has(Flags::LOOP) {
            rounds = rounds.min(1.0);
        }
        Some(BlendState {
            weighting,
            phase: rounds * weighting.segments_per_round() as f64,
        })
    }

    /// The time at which to sample the clip of `active`.
    pub fn clip_time(&self, active: &Active, time: f64) -> f64 {
        let play = active.play;
        let clip_time = play.wrap(self.advance(active.index, time)).time;
        if play.flags.has(Flags::SAMPLE_30_HZ) {
            let sample = (clip_time * COARSE_SAMPLE_RATE).round();
            (sample / COARSE_SAMPLE_RATE).min(play.duration)
        } else {
            clip_time
        }
    }

    /// The plays with any weight, the newest first. This allocates nothing, and its cost does not
    /// depend on how much came before.
    pub fn active(&self, time: f64) -> impl Iterator<Item = Active<'_>> + Clone {
        ActivePlays {
            plays: self.started_by(time),
            time,
            weight_left: self.strength(time),
            blended: 0,
        }
    }

    fn started_by(&self, time: f64) -> &[Play] {
        match self.latest_fade(time) {
            Some(fade) => &self.plays[..fade.play_count],
            None => &[],
        }
    }

    fn latest_fade(&self, time: f64) -> Option<&Fade> {
        let started = self
            .fades
            .partition_point(|fade| fade.start <= time + INSTANT);
        self.fades[..started].last()
    }

    /// How much the layer counts, from 0 to 1. Layer 0 is either full or empty; the others fade.
    fn strength(&self, time: f64) -> f64 {
        let Some(fade) = self.latest_fade(time) else {
            return 0.0;
        };
        let change = if self.number == 0 {
            1.0
        } else {
            progress(time - fade.start, fade.duration)
        };
        if fade.starts_play {
            (fade.strength + change).min(1.0)
        } else {
            (fade.strength - change).max(0.0)
        }
    }
}

/// Shares out a layer's strength. Each play, from the newest, takes as much of what is left as it
/// has faded in.
#[derive(Clone)]
struct ActivePlays<'a> {
    /// The plays that have not had their share yet.
    plays: &'a [Play],
    time: f64,
    weight_left: f64,
    blended: usize,
}

impl<'a> Iterator for ActivePlays<'a> {
    type Item = Active<'a>;

    fn next(&mut self) -> Option<Active<'a>> {
        while self.weight_left > 0.0 {
            let (play, older) = self.plays.split_last()?;
            self.plays = older;
            self.blended += 1;
            let share = if play.opens_layer || self.blended == MOST_BLENDED {
                1.0
            } else {
                progress(self.time - play.start, play.fade)
            };
            let weight = self.weight_left * share;
            self.weight_left *= 1.0 - share;
            if weight > INSTANT {
                return Some(Active {
                    play,
                    index: older.len(),
                    weight,
                });
            }
        }
        None
    }
}

/// How far a fade has come, from 0 to 1.
fn progress(elapsed: f64, duration: f64) -> f64 {
    if elapsed + INSTANT >= duration {
        1.0
    } else {
        elapsed.max(0.0) / duration
    }
}
