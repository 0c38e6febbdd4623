//! Reads the input as a mod's metadata and a package, and writes a mod of them.

#![no_main]

use ganiview::internals::exercise_mod;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [metadata, package] = ganiview_fuzz::split(data);
    exercise_mod(metadata, package);
});
