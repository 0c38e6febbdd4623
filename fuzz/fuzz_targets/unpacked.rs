#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| ganiview::internals::exercise_unpacked(
    ganiview_fuzz::split(data)
));
