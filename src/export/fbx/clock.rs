//! Frame rates and times as FBX states them.

const TICKS_PER_SECOND: f64 = 46_186_158_000.0;
const CUSTOM_MODE: i32 = 14;
/// A rate this close to a standard one is that one.
const RATE_TOLERANCE: f64 = 1e-3;
/// The rates that the format has a mode for.
const STANDARD_RATES: [Clock; 12] = [
    Clock::new(120.0, 1),
    Clock::new(100.0, 2),
    Clock::new(60.0, 3),
    Clock::new(50.0, 4),
    Clock::new(48.0, 5),
    Clock::DEFAULT,
    Clock::new(30.0 / 1.001, 9),
    Clock::new(25.0, 10),
    Clock::new(24.0, 11),
    Clock::new(24.0 / 1.001, 13),
    Clock::new(96.0, 15),
    Clock::new(60.0 / 1.001, 17),
];

/// A frame rate, exact enough for every key to fall on a frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Clock {
    pub rate: f64,
    /// The format's number for the rate.
    pub mode: i32,
}

impl Clock {
    /// The clock of a file that has no take.
    pub const DEFAULT: Self = Self::new(30.0, 6);

    const fn new(rate: f64, mode: i32) -> Self {
        Self { rate, mode }
    }

    pub fn at(rate: f32) -> Self {
        let rate = f64::from(rate);
        let mut standard = STANDARD_RATES.into_iter();
        let found = standard.find(|clock| (clock.rate - rate).abs() < RATE_TOLERANCE);
        found.unwrap_or(Self::new(rate, CUSTOM_MODE))
    }

    pub fn ticks(self, frame: usize) -> i64 {
        (frame as f64 * TICKS_PER_SECOND / self.rate).round() as i64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_of_fox_engine_has_a_mode_and_an_odd_rate_has_none() {
        let fox = Clock::at(59.94);
        assert_eq!(fox.mode, 17);
        assert_eq!(fox.ticks(60_000), 46_186_158_000 * 1001);
        assert_eq!(Clock::at(12.5), Clock::new(12.5, CUSTOM_MODE));
    }
}
