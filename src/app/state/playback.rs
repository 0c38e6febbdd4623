//! The clock: time, speed, looping, and the stretch of time that is in view.

use crate::anim::{PoseOptions, Timing};

/// The speeds that the user can choose from.
pub const SPEEDS: [f32; 8] = [0.05, 0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0];
/// After a stall the clock moves on by no more than this, in seconds.
pub(super) const LONGEST_STEP: f32 = 0.25;
const FEWEST_FRAMES_IN_VIEW: f32 = 4.0;
/// The view follows the playhead again this many seconds after the user last worked in it.
const WAIT_BEFORE_FOLLOWING: f32 = 1.5;
/// The view of a motion whose content ends early reaches this many times as far as that.
const CONTENT_MARGIN: f32 = 1.15;
/// A time this near to a whole frame, in frames, counts as on it.
const FRAME_TOLERANCE: f32 = 0.01;

/// The clock of the viewport. All times are in seconds.
#[derive(Debug, Clone, PartialEq)]
pub struct Playback {
    pub timing: Timing,
    pub time: f32,
    pub playing: bool,
    pub looping: bool,
    pub speed: f32,
    /// The start and end of the part that the user has confined playback to.
    pub range: Option<[f32; 2]>,
    /// How many times a looping clip has come round, which carries its root onwards.
    pub laps: u32,
    /// The times at the left and right edge of the timeline and the plot.
    pub window: [f32; 2],
    /// The timeline reaches this far, even if the motion ends sooner.
    room: f32,
    scrubbing: bool,
    /// The end of the part that is shown at first, if that is not the whole motion.
    content_end: Option<f32>,
    held_view: Option<HeldView>,
    /// The seconds of playing that are to pass before the view follows the playhead.
    until_following: f32,
}

/// A view that keeps its scale whatever becomes of the motion, so that it does not shift under an
/// item that is being dragged.
#[derive(Debug, Clone, Copy, PartialEq)]
struct HeldView {
    showed_all: bool,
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
            room: 0.0,
            scrubbing: false,
            content_end: None,
            held_view: None,
            until_following: 0.0,
        }
    }
}

impl Playback {
    /// Plays a new motion from its start. The speed, and whether to loop, stay as they are.
    pub fn start(&mut self, timing: Timing) {
        *self = Self {
            timing,
            looping: self.looping,
            speed: self.speed,
            ..Self::default()
        };
        self.show_all();
    }

    /// Changes to a new version of the same motion. The time and the view stay as far as they can.
    pub fn retime(&mut self, timing: Timing) {
        self.time = self.time.min(timing.duration);
        self.range.take_if(|[_, end]| *end > timing.duration);
        let run_out = (self.room - self.timing.duration).max(0.0);
        self.resize(timing, timing.duration + run_out);
    }

    /// Lets the timeline run on past the end of the motion, so that there is room to add to it.
    pub fn set_room(&mut self, room: f32) {
        self.resize(self.timing, room);
    }

    fn resize(&mut self, timing: Timing, room: f32) {
        let showed_all = self.shows_all() && !self.is_view_held();
        self.timing = timing;
        self.room = room;
        if showed_all {
            self.show_all();
        } else {
            self.set_window(self.window[0], self.window_width());
        }
    }

    /// Says by when all has happened, if that is long before the motion ends. The view shows that
    /// part and playback keeps to it, unless the user has chosen otherwise.
    pub fn set_content_end(&mut self, end: Option<f32>) {
        if self.is_view_held() {
            return;
        }
        let is_untouched = match self.content_end {
            Some(old_end) => self.window == [0.0, old_end.min(self.length())],
            None => self.shows_all(),
        };
        let has_users_range = self.range != self.content_range();
        self.content_end = end.map(|end| end * CONTENT_MARGIN);
        if !has_users_range {
            self.range = self.content_range();
        }
        if is_untouched {
            self.set_window(0.0, self.content_end.unwrap_or(self.length()));
        }
    }

    fn content_range(&self) -> Option<[f32; 2]> {
        Some([0.0, self.content_end?.min(self.timing.duration)])
    }

    fn shows_all(&self) -> bool {
        self.window == [0.0, self.length()]
    }

    /// Keeps the view from following the playhead for a moment, as the user is working in it.
    pub fn put_off_following(&mut self) {
        self.until_following = WAIT_BEFORE_FOLLOWING;
    }

    /// Keeps the view as it is until `release_view`, but lets it be panned past the end.
    pub fn hold_view(&mut self) {
        let showed_all = self.shows_all();
        self.held_view.get_or_insert(HeldView { showed_all });
    }

    pub fn release_view(&mut self) {
        match self.held_view.take() {
            Some(held) if held.showed_all => self.show_all(),
            Some(_) => self.set_window(self.window[0], self.window_width()),
            None => {}
        }
    }

    pub fn is_view_held(&self) -> bool {
        self.held_view.is_some()
    }

    /// Whether time is passing.
    pub fn is_running(&self) -> bool {
        self.playing && !self.scrubbing && !self.timing.is_pose()
    }

    pub fn is_scrubbing(&self) -> bool {
        self.scrubbing
    }

    /// The start and end of what is played: the range, or else the whole motion.
    pub fn span(&self) -> [f32; 2] {
        self.range.unwrap_or([0.0, self.timing.duration])
    }

    /// The time in frames. It falls between whole frames in slow motion.
    pub fn frame(&self) -> f32 {
        self.time * self.timing.rate()
    }

    /// Lets `seconds` of real time pass.
    pub fn advance(&mut self, seconds: f32) {
        if !self.is_running() {
            return;
        }
        let [start, end] = self.span();
        self.time = self.time.max(start) + seconds.min(LONGEST_STEP) * self.speed;
        if self.time >= end {
            if self.looping {
                self.wrap_around();
            } else {
                self.time = end;
                self.playing = false;
            }
        }
        self.until_following = (self.until_following - seconds).max(0.0);
        if self.until_following == 0.0 && !self.is_view_held() {
            self.keep_playhead_in_view();
        }
    }

    fn wrap_around(&mut self) {
        let [start, end] = self.span();
        let played = self.time - start;
        let length = end - start;
        self.time = start + played % length;
        if self.timing.loops && self.range.is_none() {
            self.laps = (self.laps + (played / length) as u32) % PoseOptions::MOST_LAPS;
        }
    }

    /// Plays or pauses. Playing from the end starts again.
    pub fn toggle(&mut self) {
        let [start, end] = self.span();
        self.playing = !self.playing;
        self.until_following = 0.0;
        if self.playing && self.time >= end {
            self.seek(start);
        }
    }

    fn seek(&mut self, time: f32) {
        self.time = time.clamp(0.0, self.timing.duration);
    }

    /// Goes to `time`, and holds the clock there until `end_scrub`.
    pub fn scrub(&mut self, time: f32) {
        self.scrubbing = true;
        self.seek(time);
    }

    pub fn end_scrub(&mut self) {
        self.scrubbing = false;
    }

    /// Pauses on the whole frame that is `frames` on, or back if that is negative.
    pub fn step(&mut self, frames: i32) {
        let from = if frames > 0 {
            (self.frame() + FRAME_TOLERANCE).floor()
        } else {
            (self.frame() - FRAME_TOLERANCE).ceil()
        };
        self.pause_at(self.timing.time_of(from + frames as f32));
    }

    pub fn pause_at_start(&mut self) {
        let [start, _] = self.span();
        self.pause_at(start);
    }

    pub fn pause_at_end(&mut self) {
        let [_, end] = self.span();
        self.pause_at(end);
    }

    fn pause_at(&mut self, time: f32) {
        self.playing = false;
        self.seek(time);
        self.keep_playhead_in_view();
    }

    pub fn speed_up(&mut self) {
        if let Some(speed) = SPEEDS.into_iter().find(|speed| *speed > self.speed) {
            self.speed = speed;
        }
    }

    pub fn slow_down(&mut self) {
        if let Some(speed) = SPEEDS.into_iter().rfind(|speed| *speed < self.speed) {
            self.speed = speed;
        }
    }

    /// The ends may come in either order, and snap to frames. Less than a frame is no range.
    pub fn set_range(&mut self, [a, b]: [f32; 2]) {
        let start = self.nearest_frame_time(a.min(b));
        let end = self.nearest_frame_time(a.max(b));
        self.range = if end > start {
            Some([start, end])
        } else {
            None
        };
    }

    /// Starts the range at the playhead. It keeps its end, if that is still ahead.
    pub fn start_range_here(&mut self) {
        let [_, mut end] = self.span();
        if end <= self.time {
            end = f32::MAX;
        }
        self.set_range([self.time, end]);
    }

    /// Ends the range at the playhead. It keeps its start, if that is still behind.
    pub fn end_range_here(&mut self) {
        let [mut start, _] = self.span();
        if start >= self.time {
            start = 0.0;
        }
        self.set_range([start, self.time]);
    }

    fn nearest_frame_time(&self, time: f32) -> f32 {
        let frame = (time * self.timing.rate()).round();
        self.timing.time_of(frame).clamp(0.0, self.timing.duration)
    }

    /// The length of the timeline, on which even a single pose takes up one frame.
    fn length(&self) -> f32 {
        let played = self.timing.duration.max(self.timing.time_of(1.0));
        played.max(self.room)
    }

    fn window_width(&self) -> f32 {
        self.window[1] - self.window[0]
    }

    /// Shows `width` seconds from `start`, or the nearest to that which lies inside the motion.
    fn set_window(&mut self, start: f32, width: f32) {
        if self.is_view_held() {
            self.window = [start.max(0.0), start.max(0.0) + width];
            return;
        }
        let width = width.min(self.length());
        let start = start.clamp(0.0, self.length() - width);
        self.window = [start, start + width];
    }

    fn show_all(&mut self) {
        self.set_window(0.0, self.length());
    }

    /// Magnifies the timeline by `factor`, keeping the time `about` where it is on screen.
    pub fn zoom(&mut self, factor: f32, about: f32) {
        let narrowest = self.timing.time_of(FEWEST_FRAMES_IN_VIEW);
        let width = (self.window_width() / factor).max(narrowest);
        let share_to_the_left = (about - self.window[0]) / self.window_width();
        self.set_window(about - share_to_the_left * width, width);
        self.put_off_following();
    }

    pub fn pan(&mut self, seconds: f32) {
        self.set_window(self.window[0] + seconds, self.window_width());
        self.put_off_following();
    }

    /// Moves a view that the playhead has left: to the start of what is played if that brings it
    /// into sight, and otherwise to the playhead.
    fn keep_playhead_in_view(&mut self) {
        let [left, right] = self.window;
        if (left..=right).contains(&self.time) {
            return;
        }
        let [start, _] = self.span();
        let width = self.window_width();
        if (start..=start + width).contains(&self.time) {
            self.set_window(start, width);
        } else {
            self.set_window(self.time, width);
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
        for _ in 0..3 {
            playback.advance(0.2);
        }
        assert!((playback.time - 0.1).abs() < 1e-6 && playback.laps == 1);
    }

    #[test]
    fn without_looping_it_stops_at_the_end_and_starts_again_from_the_top() {
        let mut playback = Playback {
            looping: false,
            ..playing(false)
        };
        for _ in 0..3 {
            playback.advance(0.2);
        }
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
        playback.end_scrub();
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

    /// A motion of 20 s, of which the view shows the first 2.3 s.
    fn zoomed_to_content() -> Playback {
        let mut playback = Playback::default();
        playback.start(Timing::of_frames(400, 20.0, false));
        playback.set_content_end(Some(2.0));
        playback
    }

    fn play_for(playback: &mut Playback, seconds: f32) {
        for _ in 0..(seconds / LONGEST_STEP) as u32 {
            playback.advance(LONGEST_STEP);
        }
    }

    #[test]
    fn playback_keeps_to_early_content_until_the_user_clears_the_range() {
        let mut playback = zoomed_to_content();
        play_for(&mut playback, 5.0);
        assert!(playback.time < 2.3 && playback.window[0] == 0.0);
        playback.set_content_end(Some(4.0));
        assert_eq!(playback.range, Some([0.0, 4.0 * CONTENT_MARGIN]));

        playback.range = None;
        playback.set_content_end(Some(3.0));
        assert_eq!(playback.range, None);
    }

    #[test]
    fn a_zoomed_view_follows_the_playhead_and_comes_back_with_it() {
        let mut playback = zoomed_to_content();
        playback.range = None;
        play_for(&mut playback, 3.0);
        assert_eq!(playback.window, [2.5, 4.8]);
        play_for(&mut playback, 16.75);
        playback.advance(0.1);
        playback.advance(0.2);
        assert!(playback.time > 0.0 && playback.time < 0.1);
        assert_eq!(playback.window[0], 0.0);
    }

    #[test]
    fn the_view_stays_where_the_user_scrolls_or_drags_and_follows_afterwards() {
        let mut playback = zoomed_to_content();
        playback.range = None;
        playback.pan(10.0);
        play_for(&mut playback, 1.0);
        assert_eq!(playback.window[0], 10.0);
        playback.hold_view();
        play_for(&mut playback, 4.0);
        assert_eq!(playback.window[0], 10.0);
        playback.release_view();
        play_for(&mut playback, 1.0);
        assert_eq!(playback.window[0], 5.25);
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
