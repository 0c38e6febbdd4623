//! Opens the input as a rig, beside the demo's clips.

#![no_main]

use ganiview::internals::exercise_files;

const DEMO: &[u8] = include_bytes!("../../assets/demo.mtar");

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_files(&[("a.frig", data), ("a.mtar", DEMO)]);
});
