//! Opens the input as a Fox package, and writes it again.

#![no_main]

use ganiview::internals::{exercise_files, exercise_repacking};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_files(&[("a.fpk", data)]);
    exercise_repacking(data);
});
