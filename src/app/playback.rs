//! The clock: time, speed, looping, and the stretch of time that is in view.

use crate::anim::Timing;

pub const SPEEDS: [f32; 8] = [0.05, 0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0];
/// After a stall the clock moves on by no more than this.
const LONGEST_STEP: f32 = 0.25;
/// Walking on for ever would run out of precision.
const MOST_LAPS: u32 = 500;
const FEWEST_FRAMES_IN_VIEW: f32 = 4.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Playback {
    pub timing: Timing,
    pub time: f32,
    pub playing: bool,
    pub looping: bool,
    pub speed: f32,
    pub range: Option<[f32; 2]>,
    /// Whole loops walked since the last seek.
    pub laps: u32,
    /// The times at the left and right edge of the timeline and the plot.
    pub window: [f32; 2],
    scrubbing: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            timing: Timing::default(),
            time: 0.0,
            playing: true,
            looping: true,
            speed: 1.0,
            range: None,
            laps: 0,
            window: [0.0, 1.0],
            scrubbing: false,
        }
    }
}

impl Playback {
    pub fn start(&mut self, timing: Timing) {
        *self = Self {
            timing,
            looping: self.looping,
            speed: self.speed,
            ..Self::default()
        };
        self.fit();
    }

    /// For the same motion in a new version: time and view stay as far as they can.
    pub fn retime(&mut self, timing: Timing) {
        let was_fitted = self.window == [0.0, self.length()];
        self.timing = timing;
        self.time = self.time.min(timing.duration);
        self.range = self.range.filter(|[_, end]| *end <= timing.duration);
        if was_fitted {
            self.fit()
        } else {
            self.pan(0.0)
        }
    }

    pub fn is_running(&self) -> bool {
        self.playing && !self.scrubbing && !self.timing.is_pose()
    }

    pub fn is_scrubbing(&self) -> bool {
        self.scrubbing
    }

    pub fn span(&self) -> [f32; 2] {
        self.range.unwrap_or([0.0, self.timing.duration])
    }

    pub fn frame(&self) -> f32 {
        self.time * self.timing.rate()
    }

    pub fn advance(&mut self, seconds: f32) {
        if !self.is_running() {
            return;
        }
        let [start, end] = self.span();
        self.time = self.time.max(start) + seconds.min(LONGEST_STEP) * self.speed;
        if self.time >= end && self.looping {
            let laps = if self.timing.loops && self.range.is_none() {
                ((self.time - start) / (end - start)) as u32
            } else {
                0
            };
            (self.time, self.laps) = (
                start + (self.time - start) % (end - start),
                (self.laps + laps) % MOST_LAPS,
            );
        } else if self.time >= end {
            (self.time, self.playing) = (end, false);
        }
        self.reveal();
    }

    pub fn toggle(&mut self) {
        self.playing = !self.playing;
        if self.playing && self.time >= self.span()[1] {
            self.seek(self.span()[0]);
        }
    }

    pub fn seek(&mut self, time: f32) {
        self.time = time.clamp(0.0, self.timing.duration);
    }

    /// Holds the clock until `release`.
    pub fn scrub(&mut self, time: f32) {
        self.scrubbing = true;
        self.seek(time);
    }

    pub fn release(&mut self) {
        self.scrubbing = false;
    }

    /// Pauses on a whole frame.
    pub fn step(&mut self, frames: i32) {
        let from = if frames > 0 {
            (self.frame() + 0.01).floor()
        } else {
            (self.frame() - 0.01).ceil()
        };
        self.jump(self.timing.time_of(from + frames as f32));
    }

    pub fn jump(&mut self, time: f32) {
        self.playing = false;
        self.seek(time);
        self.reveal();
    }

    pub fn change_speed(&mut self, faster: bool) {
        let next = if faster {
            SPEEDS.iter().find(|speed| **speed > self.speed)
        } else {
            SPEEDS.iter().rfind(|speed| **speed < self.speed)
        };
        self.speed = next.copied().unwrap_or(self.speed);
    }

    /// The ends may come in either order, and snap to frames. Less than a frame is no range.
    pub fn set_range(&mut self, [a, b]: [f32; 2]) {
        let [start, end] = [a.min(b), a.max(b)].map(|time| {
            self.timing
                .time_of((time * self.timing.rate()).round())
                .clamp(0.0, self.timing.duration)
        });
        self.range = (end > start).then_some([start, end]);
    }

    fn length(&self) -> f32 {
        self.timing.duration.max(self.timing.time_of(1.0))
    }

    pub fn fit(&mut self) {
        self.window = [0.0, self.length()];
    }

    /// Keeps the time `about` where it is on screen.
    pub fn zoom(&mut self, factor: f32, about: f32) {
        let [start, end] = self.window;
        let width = ((end - start) / factor).max(self.timing.time_of(FEWEST_FRAMES_IN_VIEW));
        let start = about - (about - start) / (end - start) * width;
        self.window = [start, start + width];
        self.pan(0.0);
    }

    pub fn pan(&mut self, seconds: f32) {
        let width = (self.window[1] - self.window[0]).min(self.length());
        let start = (self.window[0] + seconds).clamp(0.0, self.length() - width);
        self.window = [start, start + width];
    }

    /// Turns the page when the playhead leaves the view.
    fn reveal(&mut self) {
        if !(self.window[0]..=self.window[1]).contains(&self.time) {
            self.pan(self.time - self.window[0]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn playing(loops: bool) -> Playback {
        let mut playback = Playback::default();
        playback.start(Timing::of_frames(10, 20.0, loops));
        playback
    }

    #[test]
    fn a_loop_wraps_and_counts_its_laps() {
        let mut playback = playing(true);
        (0..3).for_each(|_| playback.advance(0.2));
        assert!((playback.time - 0.1).abs() < 1e-6 && playback.laps == 1);
    }

    #[test]
    fn without_looping_it_stops_at_the_end_and_starts_again_from_the_top() {
        let mut playback = Playback {
            looping: false,
            ..playing(false)
        };
        (0..3).for_each(|_| playback.advance(0.2));
        assert_eq!((playback.time, playback.playing), (0.5, false));
        playback.toggle();
        assert_eq!((playback.time, playback.playing), (0.0, true));
    }

    #[test]
    fn slow_motion_falls_between_frames_and_steps_land_on_them() {
        let mut playback = Playback {
            speed: 0.25,
            ..playing(true)
        };
        playback.advance(0.1);
        assert_eq!(playback.frame(), 0.5);
        playback.step(1);
        assert_eq!((playback.frame(), playback.playing), (1.0, false));
    }

    #[test]
    fn scrubbing_holds_the_clock_and_playback_resumes() {
        let mut playback = playing(true);
        playback.scrub(0.25);
        playback.advance(0.1);
        assert_eq!(playback.time, 0.25);
        playback.release();
        assert!(playback.is_running());
    }

    #[test]
    fn a_range_confines_playback() {
        let mut playback = playing(true);
        playback.set_range([0.31, 0.19]);
        assert_eq!(playback.range, Some([0.2, 0.3]));
        for _ in 0..20 {
            playback.advance(0.07);
            assert!((0.2..=0.3).contains(&playback.time));
        }
    }

    #[test]
    fn zooming_keeps_its_centre_and_stays_inside_the_clip() {
        let mut playback = playing(true);
        playback.zoom(2.0, 0.5);
        assert_eq!(playback.window, [0.25, 0.5]);
        playback.zoom(0.01, 0.3);
        assert_eq!(playback.window, [0.0, 0.5]);
    }
}
