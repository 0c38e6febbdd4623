//! Opens the input as a glTF file of either form.

#![no_main]

use ganiview::internals::exercise_files;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_files(&[("a.gltf", data)]);
});
