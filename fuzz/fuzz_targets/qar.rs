//! Opens the input as a game's `.dat`.

#![no_main]

use ganiview::internals::exercise_container;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_container("a.dat", data);
});
