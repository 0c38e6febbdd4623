//! The tolerance with which a replay compares times.

/// Times this close, in seconds, are the same instant. Files hold 32-bit floats, so 0.3 is written
/// as 0.30000001.
pub const INSTANT: f64 = 1e-5;
