#![no_main]

const DEMO: &[u8] = include_bytes!("../../assets/demo.mtar");

libfuzzer_sys::fuzz_target!(|data: &[u8]| ganiview::internals::exercise_files(&[
    ("a.frig", data),
    ("a.mtar", DEMO)
]));
