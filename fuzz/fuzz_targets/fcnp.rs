//! Reads the input as a model's connect points.

#![no_main]

use ganiview::internals::exercise_connect_points;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_connect_points(data);
});
