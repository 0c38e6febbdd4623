//! Opens the input as a notes file or a dictionary.

#![no_main]

use ganiview::internals::exercise_files;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_files(&[("a.txt", data)]);
});
