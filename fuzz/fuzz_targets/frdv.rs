//! Opens the input as help bone drivers and their model.

#![no_main]

use ganiview::internals::exercise_files;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [drivers, model] = ganiview_fuzz::split(data);
    exercise_files(&[("a.frdv", drivers), ("a.fmdl", model)]);
});
