//! Smooth starts and stops.

/// How many strides it takes to get up to speed, or to stop.
const RAMP: f32 = 0.8;

/// A value that eases from 0 to 1 while `at` goes from `from` to `to`.
pub fn smooth(from: f32, to: f32, at: f32) -> f32 {
    let t = ((at - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The distance covered by `at`, at a speed that eases from 0 to 1 over a ramp that starts at
/// `from`.
pub fn ramped(from: f32, at: f32) -> f32 {
    let t = ((at - from) / RAMP).clamp(0.0, 1.0);
    RAMP * t * t * t * (1.0 - t / 2.0) + (at - from - RAMP).max(0.0)
}
