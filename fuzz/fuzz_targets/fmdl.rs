//! Opens the input as a Fox model.

#![no_main]

use ganiview::internals::exercise_files;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_files(&[("a.fmdl", data)]);
});
