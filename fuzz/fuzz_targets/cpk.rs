//! Opens the input as a game's `.cpk`.

#![no_main]

use ganiview::internals::exercise_container;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_container("a.cpk", data);
});
