//! Opens the input as the skeleton of a PES mesh.

#![no_main]

use ganiview::internals::exercise_files;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_files(&[("a.skl", data)]);
});
