//! The course of a blend space whose values change while it plays.

use super::space::BlendSpace;
use super::weighting::Weighting;

/// A phase this near to a whole number counts as having just wrapped.
const PHASE_TOLERANCE: f64 = 1e-6;

/// One playing of a blend space. Its phase is the integral of its rate, and is stored at each
/// change, so any moment is as quick to find as the first.
#[derive(Debug, Clone)]
pub struct Steering {
    /// They are in order of time, and there is at least one.
    stretches: Vec<Stretch>,
    /// The seconds of the blend space that pass in one second.
    speed: f64,
}

/// A time from which one weighting holds.
#[derive(Debug, Clone)]
struct Stretch {
    start: f64,
    phase: f64,
    weighting: Weighting,
}

impl Steering {
    /// Starts to play at the time `start`, from `phase`.
    pub fn new(weighting: Weighting, start: f64, phase: f64, speed: f64) -> Self {
        let first = Stretch {
            start,
            phase,
            weighting,
        };
        Self {
            stretches: vec![first],
            speed,
        }
    }

    pub fn space(&self) -> &BlendSpace {
        &self.stretches[0].weighting.space
    }

    /// Changes to `values` at `time`, which is no earlier than the last change.
    ///
    /// A locked dimension waits until the phase wraps. Unless it `loops`, that may never happen.
    pub fn steer(&mut self, time: f64, values: Vec<f32>, loops: bool) {
        let space = self.stretches[0].weighting.space.clone();
        if time <= self.stretches[0].start {
            self.stretches.truncate(1);
            self.stretches[0].weighting = Weighting::new(space, values);
            return;
        }
        // This drops what a locked dimension was still waiting for.
        let begun = self.stretches.partition_point(|one| one.start < time);
        self.stretches.truncate(begun);

        let phase = self.phase_at(time, time);
        let wrap = (phase - PHASE_TOLERANCE).ceil();
        let wraps = loops || wrap < space.segments_per_round() as f64;
        let mut until_wrap = values.clone();
        for (index, dimension) in space.dimensions.iter().enumerate() {
            if dimension.is_locked {
                until_wrap[index] = self.weighting_at(time).values[index];
            }
        }
        self.change(time, phase, until_wrap);
        if wraps && self.speed > 0.0 {
            let wrap_time = self.stretch_at(time).time_of(wrap, self.speed);
            self.change(wrap_time.max(time), wrap, values);
        }
    }

    fn change(&mut self, start: f64, phase: f64, values: Vec<f32>) {
        let before = self.weighting_at(start);
        if before.values != values {
            let weighting = Weighting::new(before.space.clone(), values);
            self.stretches.push(Stretch {
                start,
                phase,
                weighting,
            });
        }
    }

    pub fn weighting_at(&self, time: f64) -> &Weighting {
        &self.stretch_at(time).weighting
    }

    /// The phase at `time`, through every round. Changes after `steered_until` are ignored.
    pub fn phase_at(&self, time: f64, steered_until: f64) -> f64 {
        let stretch = self.stretch_at(time.min(steered_until));
        let weighting = &stretch.weighting;
        let elapsed = (time - stretch.start).max(0.0) * self.speed;
        weighting.phase_at(weighting.seconds_to(stretch.phase) + elapsed)
    }

    /// The rounds per second at `time`.
    pub fn rate_at(&self, time: f64) -> f64 {
        self.speed / self.weighting_at(time).duration()
    }

    /// The times at which the weights change.
    pub fn change_times(&self) -> impl Iterator<Item = f64> {
        self.stretches.iter().skip(1).map(|stretch| stretch.start)
    }

    fn stretch_at(&self, time: f64) -> &Stretch {
        let begun = self.stretches.partition_point(|one| one.start <= time);
        &self.stretches[begun.saturating_sub(1)]
    }
}

impl Stretch {
    /// When it would reach `phase`.
    fn time_of(&self, phase: f64, speed: f64) -> f64 {
        let seconds = self.weighting.seconds_to(phase) - self.weighting.seconds_to(self.phase);
        self.start + seconds / speed
    }
}
