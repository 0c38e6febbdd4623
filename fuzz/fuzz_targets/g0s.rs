//! Opens the input as a game's `.g0s`.

#![no_main]

use ganiview::internals::exercise_container;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_container("a.g0s", data);
});
