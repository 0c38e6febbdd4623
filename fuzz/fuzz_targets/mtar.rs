//! Opens the input as a Fox motion archive.

#![no_main]

use ganiview::internals::exercise_files;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_files(&[("a.mtar", data)]);
});
