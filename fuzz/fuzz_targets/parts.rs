//! Reads the input as a `.parts` file, and as PES's list of downloads.

#![no_main]

use ganiview::internals::exercise_game_lists;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_game_lists(data);
});
